{#
    The findings of a `<model>__audit` that did not pass: KS bounds, exact matches, attack ceilings and every other check,
    and a row for each check that is missing.
    A test for each check would double the time that dbt takes to parse a project.
#}
{% test audit_passes(model) %}
    {{ config(store_failures=false) }}
    {% set failing %}
        select "check", "column", measure, value, threshold, status, message
        from {{ model }}
        where status is distinct from 'pass'
        union all by name
        select "check", 'the audit has no result for this check. Run `dbt build`.' as message
        from (select unnest(coalesce(any_value(required_checks), ['any check'])) as "check" from {{ model }})
        anti join {{ model }} using ("check")
    {% endset %}
    {# dbt reports only how many rows a test found, so say what the worst of each check are. #}
    {% if execute and flags.WHICH in ("build", "test", "retry") %}
        {% set worst %}
            select concat_ws(', ', "check", message) from ({{ failing }})
            qualify row_number() over (partition by "check" order by value - threshold desc) <= 3
            order by "check", value - threshold desc
        {% endset %}
        {% for row in run_query(worst).rows %}
            {% do log("understudy: " ~ model.identifier ~ " fails " ~ row[0], info=true) %}
        {% endfor %}
    {% endif %}
    {{ failing }}
{% endtest %}
