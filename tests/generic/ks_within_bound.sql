{# Each column is within its distance bound of the real one. #}
{% test ks_within_bound(model) %}
    {{ understudy.failing_findings(model, "\"check\" = 'ks_within_bound'") }}
{% endtest %}
