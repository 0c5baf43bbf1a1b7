{{ config(materialized="view", schema="understudy_private", contract={"enforced": false}) }}

-- A view, so that it shows the build in progress too. The files outlive the warehouse.
select
    timezone('UTC', (content ->> 'at')::timestamptz) as recorded_at,
    content ->> 'model' as model,
    content ->> 'target' as target,
    content ->> 'outcome' as outcome,
    nullif(content ->> 'reason', '') as reason,
    content ->> 'release' as release,
    content ->> 'policy' as policy_hash,
    content ->> 'rows_fingerprint' as rows_fingerprint,
    content ->> 'id' as invocation_id
from read_text({{ understudy.project_path("ledger/*.json", understudy.state_folder()) }})
