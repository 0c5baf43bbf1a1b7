{#
    The first `length` characters of a code. Digits shorter than `width`, or than the next of several, get their leading
    zeros back first, and the prefixes in `hide` become zeros. A number keeps its size: 94110 becomes 94100.
#}
{% macro prefix(column, length, width=0, hide=[]) -%}
    {%- set length = understudy.positive("prefix", "length", length) | int -%}
    {%- set text = understudy.digits(column) -%}
    {%- set whole -%}
        case
            {% for own in ([width] if width is number else width) | map("int") | sort if own %}
                when regexp_full_match({{ text }}, '[0-9]{1,{{ own }}}(-[0-9]+)?')
                    then repeat('0', {{ own }} - length(split_part({{ text }}, '-', 1))) || {{ text }}
            {% endfor %}
            when true then {{ text }}
        end
    {%- endset -%}
    {%- set head -%}
        case when list_contains([{% for own in hide %}{{ understudy.text_literal(own) }}, {% endfor %}]::varchar[], left({{ whole }}, {{ length }}))
            then repeat('0', {{ length }}) else left({{ whole }}, {{ length }}) end
    {%- endset -%}
    try(cast_to_type(
        case when typeof({{ column }}) = 'VARCHAR' then {{ head }} else rpad({{ head }}, length({{ whole }})::int, '0') end,
        {{ column }}
    ))
{%- endmacro %}
