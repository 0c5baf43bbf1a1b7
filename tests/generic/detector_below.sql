{# A model cannot tell nearly every synthetic row from a real one. #}
{% test detector_below(model) %}
    {{ understudy.failing_findings(model, "detector_below") }}
{% endtest %}
