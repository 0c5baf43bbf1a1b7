{# A mart that is written by the export of the first of its family. #}
{% macro exported_with(name, first) %}
    {{ understudy.private_node() }}
    select * from {{ ref(first ~ "__export") }} where mart = 'synthetic_{{ name }}'
{% endmacro %}
