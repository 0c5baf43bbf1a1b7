{# Top or bottom coding of numbers held as text, such as "93" or "85-94 years". Text with no number becomes NULL. #}
{% macro coded_text(column, limit, is_top) -%}
    {%- set numbers = "regexp_extract_all(replace(" ~ column ~ ", ',', ''), '(^-)?[0-9]+([.][0-9]+)?')::double[]" -%}
    case
        when {{ "list_max(" ~ numbers ~ ") >" if is_top else "list_min(" ~ numbers ~ ") <" }} {{ understudy.constant(limit) }}
            then {{ understudy.text_literal(limit) }}
        when len({{ numbers }}) > 0 then {{ column }}
    end
{%- endmacro %}
