{# Every class of `quasi_identifiers` has at least `l` distinct values in this column. NULLs are left out. #}
{% test l_diversity(model, column_name, quasi_identifiers, l) %}
    select count(*) as class_rows, count(distinct value) as l
    from ({{ understudy.class_values("l_diversity", model, quasi_identifiers, column_name, {"l": l}) }})
    where value is not null
    group by class
    having l < {{ l }}
{% endtest %}
