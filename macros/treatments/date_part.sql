{# The first instant of a date's year, quarter, month, week, day or hour. A value that is no date becomes NULL. #}
{% macro date_part(column, part) -%}
    {%- set cut = "date_trunc(" ~ understudy.text_literal(part) ~ ", " ~ understudy.instant(column) ~ ")" -%}
    {%- set value = understudy.year_start(column) if part == "year" else cut if part == "hour" else cut ~ "::date" -%}
    {{ understudy.instant_like(value, column) }}
{%- endmacro %}
