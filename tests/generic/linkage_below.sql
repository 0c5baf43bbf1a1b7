{# Synthetic rows do not help to join two records of a member. #}
{% test linkage_below(model) %}
    {{ understudy.failing_findings(model, "linkage_below") }}
{% endtest %}
