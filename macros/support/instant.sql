{#
    A date or a timestamp as a plain timestamp. A zoned one is read in UTC, whatever the session's zone. So is ISO text, and
    digits that spell a year, a month, a day, a second or an epoch time.
#}
{% macro instant(column) -%}
    {%- set digits = understudy.digits(column) -%}
    (case {{ understudy.date_spelling(column) }}
        when 'zoned' then timezone('UTC', try_cast({{ column }} as timestamptz))
        when 'plain' then try_cast({{ column }} as timestamp)
        when 'compact' then try_strptime({{ digits }} || substr('00000101000000', length({{ digits }}) + 1), '%Y%m%d%H%M%S')
        when 'epoch' then try(make_timestamp(round({{ digits }}::double * {{ understudy.epoch_unit(digits) }})::bigint))
        when 'iso' then coalesce(try_cast({{ digits }} as timestamp), try_strptime({{ digits }}, '%Y-%m'))
    end)
{%- endmacro %}

{# The way back, to the type of `column` and to its way of spelling dates in digits. Other text becomes an ISO date. #}
{% macro instant_like(value, column) -%}
    {%- set digits = understudy.digits(column) -%}
    (case {{ understudy.date_spelling(column) }}
        when 'zoned' then cast_to_type(timezone('UTC', ({{ value }})::timestamp), {{ column }})
        when 'compact' then cast_to_type(left(strftime({{ value }}, '%Y%m%d%H%M%S'), length({{ digits }})), {{ column }})
        when 'epoch' then cast_to_type(round(epoch_us({{ value }}) / {{ understudy.epoch_unit(digits) }})::bigint::varchar, {{ column }})
        else try(cast_to_type({{ value }}, {{ column }}))
    end)
{%- endmacro %}

{% macro date_spelling(column) -%}
    case
        when typeof({{ column }}) = 'TIMESTAMP WITH TIME ZONE' then 'zoned'
        when typeof({{ column }}) = 'DATE' or starts_with(typeof({{ column }}), 'TIMESTAMP') then 'plain'
        when regexp_full_match({{ understudy.digits(column) }}, '(18|19|20)([0-9]{2}|[0-9]{4}|[0-9]{6}|[0-9]{12})') then 'compact'
        when regexp_full_match({{ understudy.digits(column) }}, '[0-9]{9,10}([0-9]{3}){0,3}') then 'epoch'
        when regexp_matches({{ understudy.digits(column) }}, '^[0-9]{4}[^0-9]') then 'iso'
    end
{%- endmacro %}

{# The microseconds in an epoch time's unit, which its length shows. #}
{% macro epoch_unit(digits) -%}
    power(1000, 5 - length({{ digits }}) // 3)
{%- endmacro %}

{# A value as text, without padding or the point that a whole number gains as a DOUBLE. #}
{% macro digits(column) -%}
    regexp_replace(trim({{ column }}::varchar), '[.]0*$', '')
{%- endmacro %}

{# The first day of a date's year. Text in any order will do, if it spells the year in full. #}
{% macro year_start(column) -%}
    make_date(coalesce(
        year({{ understudy.instant(column) }}),
        try_cast(regexp_extract({{ column }}::varchar, '(^|[^0-9])((18|19|20)[0-9]{2})', 2) as integer)
    ), 1, 1)
{%- endmacro %}
