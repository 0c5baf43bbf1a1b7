{# The body of each generic test: the findings of one check that did not pass, or one row if the check is missing. #}
{% macro failing_findings(audit, check) %}
    {{ config(store_failures=false) }}
    {% set failing %}
        select found."column", found.measure, found.value, found.threshold, found.status,
            coalesce(found.message, 'the audit has no result for this check. Run `dbt build`.') as message
        from (select '{{ check }}' as "check") as required
        left join {{ audit }} as found using ("check")
        where found.status is distinct from 'pass'
    {% endset %}
    {# dbt reports only how many rows a test found, so say what they are. #}
    {% if execute and flags.WHICH in ("build", "test", "retry") %}
        {% set found = run_query("select message from (" ~ failing ~ ") order by value - threshold desc") %}
        {% for row in found.rows[:10] %}
            {% do log("understudy: " ~ audit.identifier ~ " fails " ~ check ~ ", " ~ row[0], info=true) %}
        {% endfor %}
        {% if found.rows | length > 10 %}
            {% do log("understudy: the other " ~ (found.rows | length - 10) ~ " are in " ~ audit, info=true) %}
        {% endif %}
    {% endif %}
    {{ failing }}
{% endmacro %}
