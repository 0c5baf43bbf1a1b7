{# The node of the user's project with this name; for a versioned model, its latest version. #}
{% macro graph_node(name) %}
    {% set id = "model." ~ project_name ~ "." ~ name %}
    {% if id in graph.nodes %}
        {{ return(graph.nodes[id]) }}
    {% endif %}
    {% for found in graph.nodes.values() | selectattr("name", "equalto", name) %}
        {% if found.package_name == project_name and found.get("version") | string == found.get("latest_version") | string %}
            {{ return(found) }}
        {% endif %}
    {% endfor %}
    {{ exceptions.raise_compiler_error("understudy: the project has no node named " ~ name ~ ". Run `understudy sync`.") }}
{% endmacro %}
