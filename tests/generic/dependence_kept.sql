{# Columns still depend on one another. #}
{% test dependence_kept(model) %}
    {{ understudy.failing_findings(model, "dependence_kept") }}
{% endtest %}
