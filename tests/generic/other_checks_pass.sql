{# Every check that has no test of its own. #}
{% test other_checks_pass(model) %}
    {{ understudy.failing_findings(model, "\"check\" not in ('ks_within_bound', 'no_exact_matches', 'attack_accuracy_below')") }}
{% endtest %}
