{# Each row's class, as a number, beside its value in `column_name`. NULL is a quasi-identifier's value like any other. #}
{% macro class_values(test, model, quasi_identifiers, column_name, limits) %}
    {% if quasi_identifiers is string or not quasi_identifiers %}
        {{ exceptions.raise_compiler_error(
            "understudy." ~ test ~ ": `quasi_identifiers` must be a list of columns, as in [age, region]."
        ) }}
    {% endif %}
    {% for name, limit in limits.items() if limit is not number or limit is boolean or limit < 0 %}
        {{ exceptions.raise_compiler_error(
            "understudy." ~ test ~ ": `" ~ name ~ "` must be a number, and not negative."
        ) }}
    {% endfor %}
    {% set quoted = [] %}
    {% for name in quasi_identifiers %}
        {% do quoted.append(understudy.quoted_name(name)) %}
    {% endfor %}
    select
        dense_rank() over (order by {{ quoted | join(", ") }}) as class,
        {{ "1" if column_name is none else understudy.quoted_name(column_name) }} as value
    from {{ model }}
{% endmacro %}
