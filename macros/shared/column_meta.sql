{# The `meta` of each of a node's columns that has any, whether or not it is written under `config`. #}
{% macro column_meta(owner) %}
    {% set found = {} %}
    {% for column in owner.columns.values() %}
        {% set meta = dict(column.meta, **column.get("config", {}).get("meta", {})) %}
        {% if meta %}{% do found.update({column.name: meta}) %}{% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}
