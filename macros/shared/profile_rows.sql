{#
    One row of counts for each column. It holds no value, not even a minimum or a maximum.
    A narrow table is counted a column at a time, which suits a tall one. A wide one is unpivoted, in one pass.
    `policy` is SQL for each "column" and its min_individuals. `is_repeated` says that an individual may have several rows.
#}
{% macro profile_rows(prepared, columns, policy, is_repeated) %}
    {% set counts = "count(*) as row_count, count(" ~ ("distinct _understudy_individual" if is_repeated else "*") ~ ") as individuals" %}
    with
    by_value as (
        {% for column in columns if columns | length <= 100 %}
            {{ "union all" if not loop.first }}
            select {{ understudy.text_literal(column.name) }} as "column", {{ column.quoted }} is not null as is_present, {{ counts }}
            from {{ prepared }} as prepared
            group by prepared.{{ column.quoted }}
        {% else %}
            select _understudy_column as "column", _understudy_cell is not null as is_present, {{ counts }}
            from (
                select
                    {% for column in columns %}{{ column.quoted }}::varchar as {{ column.quoted }},
                    {% endfor %}
                    _understudy_individual
                from {{ prepared }}
            )
            unpivot include nulls (_understudy_cell for _understudy_column in (* exclude (_understudy_individual)))
            group by _understudy_column, _understudy_cell
        {% endfor %}
    )

    select
        "column",
        sum(row_count)::bigint as row_count,
        sum(row_count * is_present::int)::bigint as present_count,
        count(*) filter (is_present) as distinct_count,
        sum(row_count * (is_present and individuals < decided.min_individuals::int)::int)::bigint as rare_row_count
    from by_value
    join {{ policy }} as decided using ("column")
    group by "column"
{% endmacro %}
