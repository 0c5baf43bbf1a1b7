{# The candidate's rows as a contracted table. Its materialization runs the gate. #}
{% macro mart(name, relatives=[], has_source=true) %}
    {{ config(materialized="gated_table", contract={"enforced": true}, tags=["understudy"]) }}
    {% if not execute %}
        {# While dbt parses, it needs only the config and the refs. #}
        {% do ref(name ~ "__candidate") %}
        {{ return(understudy.gate(name, none, relatives, has_source)) }}
    {% endif %}
    {{ understudy.require_whole_rows() }}
    {% if config.get("materialized") != "gated_table" %}
        {{ exceptions.raise_compiler_error(
            "understudy: synthetic_" ~ name ~ " must be a table, since anything else could show rows that were "
            ~ "never audited. Run `understudy sync` to restore it."
        ) }}
    {% endif %}
    select {{ understudy.contract_columns(name) | map(attribute="quoted") | join(", ") }}
    from {{ ref(name ~ "__candidate") }}
{% endmacro %}
