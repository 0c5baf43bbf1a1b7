{#
    The body of each test of an audit: the findings that did not pass, or one row if there are none at all.
    `checks` is a SQL condition on "check".
#}
{% macro failing_findings(audit, checks) %}
    {{ config(store_failures=false) }}
    {% set failing %}
        select "check", "column", measure, value, threshold, status, message
        from {{ audit }}
        where ({{ checks }}) and status is distinct from 'pass'
        union all by name
        select 'the audit has no result for this test. Run `dbt build`.' as message
        where not exists (from {{ audit }} where {{ checks }})
    {% endset %}
    {# dbt reports only how many rows a test found, so say what the worst of each check are. #}
    {% if execute and flags.WHICH in ("build", "test", "retry") %}
        {% set worst %}
            select concat_ws(', ', "check", message) from ({{ failing }})
            qualify row_number() over (partition by "check" order by value - threshold desc) <= 3
            order by "check", value - threshold desc
        {% endset %}
        {% for row in run_query(worst).rows %}
            {% do log("understudy: " ~ audit.identifier ~ " fails " ~ row[0], info=true) %}
        {% endfor %}
    {% endif %}
    {{ failing }}
{% endmacro %}
