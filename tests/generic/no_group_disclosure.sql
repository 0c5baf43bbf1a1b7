{# No class of quasi-identifiers gives its members away: k-anonymity, l-diversity and t-closeness. #}
{% test no_group_disclosure(model) %}
    {{ understudy.failing_findings(model, "no_group_disclosure") }}
{% endtest %}
