{# The candidate's rows as a contracted table. The second gate runs inside the transaction, so a refusal rolls back. #}
{% macro mart(name, relatives=[], has_source=true) %}
    {% set rest = tojson(relatives) ~ ", " ~ tojson(has_source) %}
    {{ config(
        materialized="gated_table",
        contract={"enforced": true},
        tags=["understudy"],
        pre_hook="{{ understudy.gate('" ~ name ~ "', ref('" ~ name ~ "__candidate'), " ~ rest ~ ") }}",
        post_hook="{{ understudy.gate('" ~ name ~ "', this, " ~ rest ~ ") }}",
    ) }}
    {{ understudy.require_whole_rows() }}
    {% if execute and config.get("materialized") != "gated_table" %}
        {{ exceptions.raise_compiler_error(
            "understudy: synthetic_" ~ name ~ " must be a table, since anything else could show rows that were "
            ~ "never audited. Run `understudy sync` to restore it."
        ) }}
    {% endif %}
    {% do ref(name ~ "__plan") %}
    select {{ understudy.contract_columns(name) | map(attribute="quoted") | join(", ") }}
    from {{ ref(name ~ "__candidate") }}
{% endmacro %}
