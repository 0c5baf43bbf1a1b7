{# An attacker cannot tell who was in the training rows. #}
{% test membership_below(model) %}
    {{ understudy.failing_findings(model, "membership_below") }}
{% endtest %}
