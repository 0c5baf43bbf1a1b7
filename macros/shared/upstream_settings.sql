{# The understudy settings on the columns of a model's ancestors, which its own columns can inherit. #}
{% macro upstream_settings(marked, graph) %}
    {% set found = {} %}
    {# The loop also visits the ids that it appends. #}
    {% set ancestors = marked.depends_on.get("nodes", []) | unique | list %}
    {% for id in ancestors %}
        {% set ancestor = graph.nodes.get(id) or graph.sources.get(id) %}
        {% if ancestor %}
            {% do ancestors.extend(ancestor.get("depends_on", {}).get("nodes", []) | unique | reject("in", ancestors) | list) %}
            {% for name, meta in understudy.column_meta(ancestor).items() if "understudy" in meta %}
                {% do found.setdefault(id, {}).update({name: meta.understudy}) %}
            {% endfor %}
        {% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}
