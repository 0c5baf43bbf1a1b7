{# Moves dates from before the year that began `years` years before this one up to its first day. #}
{% macro max_age(column, years) -%}
    {%- set first = "make_date(year(current_date) - " ~ understudy.positive("max_age", "years", years) ~ ", 1, 1)" -%}
    case
        when {{ understudy.year_start(column) }} < {{ first }} then {{ understudy.instant_like(first, column) }}
        when {{ understudy.year_start(column) }} is not null then {{ column }}
    end
{%- endmacro %}
