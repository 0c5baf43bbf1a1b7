{# One row that carries config to the Python models, which cannot see `meta` themselves. #}
{% macro spec(name) %}
    {{ understudy.require_whole_rows() }}
    select
        spec,
        sha256(spec) as spec_fingerprint,
        {{ understudy.text_literal(understudy.source_relation(name)) }} as source_relation
    from (select {{ understudy.current_spec(name) }} as spec)
{% endmacro %}
