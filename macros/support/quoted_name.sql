{# A column's name as an identifier. dbt passes a test the name in quotes if the column has `quote: true`. #}
{% macro quoted_name(name) %}
    {% set text = name | string %}
    {% set bare = text[1:-1] if text | length > 2 and text[0] == '"' and text[-1] == '"' else text %}
    {{ return(understudy.identifier(bare)) }}
{% endmacro %}
