{# Every class of `quasi_identifiers` has at least `k` rows, or `k` values of `individual`. No failing row shows a value. #}
{% test k_anonymity(model, quasi_identifiers, k, individual=none) %}
    select {{ "count(*)" if individual is none else "count(distinct value)" }} as k
    from ({{ understudy.class_values("k_anonymity", model, quasi_identifiers, individual, {"k": k}) }})
    group by class
    having k < {{ k }}
{% endtest %}
