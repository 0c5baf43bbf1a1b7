{# The candidate of a table that is declared public: its own rows. The plan comes first, and checks the declaration. #}
{% macro public_rows(name) %}
    {{ understudy.private_node("kept_table") }}
    select {% for column in understudy.contract_columns(name) %}cast({{ column.quoted }} as {{ column.data_type }}) as {{ column.quoted }},
    {% endfor %}
    from {{ understudy.source_relation(name) }}
    where (select plan ->> '$.settings.public' from {{ ref(name ~ "__plan") }}) = 'true'
{% endmacro %}
