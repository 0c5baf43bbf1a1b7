{{ config(materialized="view", schema="understudy_private", contract={"enforced": false}) }}

-- In the seed, a leading ' marks a cell that a spreadsheet or dbt would not otherwise read as text.
select regexp_replace(columns(*), '^''', '') from {{ ref(project_name, "column_sensitivities") }}
