{# One row of counts for each column. It holds no value, not even a minimum or a maximum. #}
{% macro profile(name) %}
    {{ understudy.require_whole_rows() }}
    with
    as_text as (
        select
            {% for column in understudy.contract_columns(name) %}{{ column.quoted }}::varchar as {{ column.quoted }},
            {% endfor %}
            _understudy_individual
        from {{ ref(name ~ "__prepared") }}
    ),

    by_value as (
        select
            _understudy_column as "column",
            _understudy_cell is not null as is_present,
            count(*) as row_count,
            count(distinct _understudy_individual) as individuals
        from as_text
        unpivot include nulls (_understudy_cell for _understudy_column in (* exclude (_understudy_individual)))
        group by _understudy_column, _understudy_cell
    )

    select
        "column",
        sum(row_count)::bigint as row_count,
        sum(row_count * is_present::int)::bigint as present_count,
        count(*) filter (is_present) as distinct_count,
        sum(row_count * (is_present and individuals < decided.min_individuals::int)::int)::bigint as rare_row_count
    from by_value
    join {{ ref("understudy_column_policy") }} as decided using ("column")
    where decided.model = {{ understudy.text_literal(name) }}
    group by "column"
{% endmacro %}
