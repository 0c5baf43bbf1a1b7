{# Synthetic rows lie no nearer to members than to held-out people. #}
{% test not_nearer_to_members(model) %}
    {{ understudy.failing_findings(model, "not_nearer_to_members") }}
{% endtest %}
