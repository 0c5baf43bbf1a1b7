{# An attacker learns no more about members than the column's ceiling allows. #}
{% test attack_accuracy_below(model) %}
    {{ understudy.failing_findings(model, "\"check\" = 'attack_accuracy_below'") }}
{% endtest %}
