{# Synthetic rows nearly equal members no more often than they do held-out people. #}
{% test no_near_matches(model) %}
    {{ understudy.failing_findings(model, "no_near_matches") }}
{% endtest %}
