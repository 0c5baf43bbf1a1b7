{# The config of every SQL node but the mart. `sync` writes the same into each Python model. #}
{% macro private_node(materialized="table") %}
    {{ config(
        materialized=materialized,
        schema="understudy_private",
        tags=["understudy"],
        contract={"enforced": false},
        docs={"show": false},
    ) }}
    {{ understudy.require_whole_rows() if execute }}
{% endmacro %}
