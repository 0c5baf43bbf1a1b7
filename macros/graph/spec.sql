{# One row that carries config to the Python models, which cannot see `meta` themselves. #}
{% macro spec(name) %}
    {{ understudy.require_whole_rows() }}
    {# The tables that hold synthetic rows or could restore them, for `understudy revoke` to drop. #}
    {% set tables = [] %}
    {% for table in ["synthetic_" ~ name, name ~ "__candidate", name ~ "__audit", name ~ "__export"] if execute %}
        {% do tables.append([understudy.graph_node(table).schema, understudy.graph_node(table).alias]) %}
    {% endfor %}
    select
        {{ understudy.text_literal(name) }} as model,
        {{ understudy.text_literal(target.name) }} as target,
        {{ understudy.text_literal(tojson(tables)) }} as tables,
        spec,
        sha256(spec) as spec_fingerprint,
        {{ understudy.text_literal(understudy.source_relation(name)) }} as source_relation
    from (select {{ understudy.current_spec(name) }} as spec)
{% endmacro %}
