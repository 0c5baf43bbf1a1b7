{# The split does not cut through people, and synthetic rows repeat no real cluster's own values. #}
{% test people_separated(model) %}
    {{ understudy.failing_findings(model, "people_separated") }}
{% endtest %}
