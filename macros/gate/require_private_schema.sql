{#
    Raises if a table of real rows or of the salt would share a schema with the project's own models or a mart. A project's
    `generate_schema_name` has the last word on schemas, and some ignore the one that a model asks for.
#}
{% macro require_private_schema() %}
    {% if execute %}
        {% set private, shared = {}, [] %}
        {% for node in graph.nodes.values() if node.resource_type in ("model", "seed", "snapshot") and node.config.materialized != "ephemeral" %}
            {% set place = (node.database ~ "." ~ node.schema) | lower %}
            {% if node.name == "understudy_salt" or ("understudy" in node.tags and node.name.endswith("__prepared")) %}
                {% do private.update({place: node.name}) %}
            {% elif node.package_name != "understudy" and node.config.schema != "understudy_private" %}
                {% do shared.append(place) %}
            {% endif %}
        {% endfor %}
        {% for place, name in private.items() if place in shared %}
            {{ exceptions.raise_compiler_error(
                "understudy: " ~ name ~ " is private, and would be built in " ~ place ~ ", beside models that others query. "
                ~ "Add these lines at the top of your `generate_schema_name` macro, and set no other `schema` on it:\n\n"
                ~ "    {% if custom_schema_name == 'understudy_private' %}\n"
                ~ "        {{ return(target.schema ~ '_understudy_private') }}\n"
                ~ "    {% endif %}\n\n"
                ~ "If an earlier build left understudy_salt, or tables that end in __prepared, __plan or __generator, in that "
                ~ "schema, drop them."
            ) }}
        {% endfor %}
    {% endif %}
{% endmacro %}
