{{ config(materialized="table", schema="understudy_private", tags=["understudy"], contract={"enforced": false}) }}
{{ understudy.require_whole_rows() }}

select
    {{ understudy.text_literal(target.name) }} as target,
    {{ understudy.text_literal(understudy.graph_node("column_sensitivities").original_file_path if execute else "") }} as seed_path
