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
    {# dbt reports only how many rows a test found, so say what they are. A build's summary does so itself. #}
    {% if execute and flags.WHICH == "test" %}
        {% set found = run_query("select concat_ws(', ', \"check\", message) from (" ~ failing ~ ") order by value - threshold desc") %}
        {% for row in found.rows[:10] %}
            {% do log("understudy: " ~ audit.identifier ~ " fails " ~ row[0], info=true) %}
        {% endfor %}
        {% if found.rows | length > 10 %}
            {% do log("understudy: the other " ~ (found.rows | length - 10) ~ " are in " ~ audit, info=true) %}
        {% endif %}
    {% endif %}
    {{ failing }}
{% endmacro %}
