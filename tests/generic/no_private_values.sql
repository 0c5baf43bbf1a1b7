{# No real identifier, rare category or rare extreme appears. #}
{% test no_private_values(model) %}
    {{ understudy.failing_findings(model, "no_private_values") }}
{% endtest %}
