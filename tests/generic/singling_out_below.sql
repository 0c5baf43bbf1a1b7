{# Synthetic rows do not help to describe one member alone. #}
{% test singling_out_below(model) %}
    {{ understudy.failing_findings(model, "singling_out_below") }}
{% endtest %}
