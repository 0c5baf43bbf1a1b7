{# Synthetic rows equal real ones no more than chance allows. #}
{% test no_exact_matches(model) %}
    {{ understudy.failing_findings(model, "\"check\" = 'no_exact_matches'") }}
{% endtest %}
