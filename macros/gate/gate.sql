{#
    A hook that raises unless a whole, passing audit carries the checksum of `rows`, and the fingerprint of this policy and of this config.
    dbt tests alone do not gate a mart: they can be skipped, deselected, downgraded or left stale.
    Each of the `relatives` needs a passing audit too, of rows that join with these.
#}
{% macro gate(name, rows, relatives=[], has_source=true) %}
    {% set audit = ref(name ~ "__audit") %}
    {% if not execute %}
        {# While dbt parses, it needs only the refs. #}
        {% do ref(name ~ "__plan") %}
        {% do understudy.current_spec(name, has_source) %}
        {% for relative in relatives %}{% do ref(relative ~ "__audit") %}{% endfor %}
        {{ return("") }}
    {% endif %}
    {{ understudy.require_whole_rows() }}

    set variable understudy_cleared = (
        with
        -- Start from the checks that are required, not from those that ran.
        required as (
            select "check", nullif("column", '') as "column"
            from (select unnest(required_findings, recursive := true) from {{ ref(name ~ "__plan") }})
        ),

        family as (
            {% for member in [name] + relatives %}
                {{ "union all" if not loop.first }}
                select '{{ member }}' as model, status, rows_fingerprint, parent_fingerprints from {{ ref(member ~ "__audit") }}
            {% endfor %}
        ),
        problems as (
            select 1 as rank, 'These are not the rows that were audited. Run `dbt build`.' as problem
            from {{ audit }}
            where rows_checksum is distinct from (
                select {{ understudy.rows_checksum(understudy.contract_columns(name) | map(attribute="quoted") | join(", ")) }}
                from {{ rows }}
            )
            union
            select 2, 'The policy, the config or the columns changed after the audit. Run `understudy sync`, then `dbt build`.'
            from {{ audit }}
            where spec_fingerprint is distinct from sha256({{ understudy.current_spec(name, has_source) }})
            union
            select 3, concat("check", ', ', message) from {{ audit }} where status is distinct from 'pass'
            union
            select 3, concat('The related model ', model, ' is blocked, and related marts are released together.')
            from family
            where status is distinct from 'pass' and model != '{{ name }}'
            union
            select 3, concat(model, ' was audited beside other rows of its parent. Run `dbt build`.')
            from (select model, unnest(parent_fingerprints) as parent from family)
            where parent not in (select rows_fingerprint from family)
            union
            select 4, 'The plan is empty. Run `dbt build`.' where not exists (from required)
            union
            select 4, concat('The audit has no result for ', required."check", '. Run `dbt build`.')
            from required
            anti join {{ audit }} as found
                on found."check" = required."check" and found."column" is not distinct from required."column"
        )
        select case
            when count(*) = 0 then {{ understudy.text_literal(name) }}
            else error(concat_ws(
                chr(10),
                {{ understudy.text_literal("understudy refuses to publish synthetic_" ~ name ~ ". The last release is untouched.") }},
                array_to_string(list(problem order by rank, problem)[:10], chr(10))
            ))
        end
        from problems
    )
{% endmacro %}
