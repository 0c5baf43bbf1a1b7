{# Models trained on the synthetic rows predict the `target` at least as well as `min_utility` asks. #}
{% test utility_above(model) %}
    {{ understudy.failing_findings(model, "utility_above") }}
{% endtest %}
