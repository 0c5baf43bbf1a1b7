{#
    In every class of `quasi_identifiers` with `min_class_rows` values or more, this column is within `t` of its overall
    distribution (Li, Li and Venkatasubramanian 2007). The earth mover's distance is over evenly spaced ranks for numbers
    and times, and is total variation for labels. NULLs are left out.
#}
{% test t_closeness(model, column_name, quasi_identifiers, t, min_class_rows=1) %}
    {% set limits = {"t": t, "min_class_rows": min_class_rows} %}
    with
    understudy_cells as (
        select class, value, count(*) as copies, sum(copies) over (partition by class) as class_rows
        from ({{ understudy.class_values("t_closeness", model, quasi_identifiers, column_name, limits) }})
        where value is not null
        group by class, value
    ),

    understudy_shares as (
        select
            value,
            row_number() over (order by value) as place,
            sum(copies) / sum(sum(copies)) over () as share,
            sum(sum(copies)) over (order by value) / sum(sum(copies)) over () as reached
        from understudy_cells
        group by value
    ),

    -- `area` is the sum of the overall distribution function up to each place.
    understudy_overall as (
        select place, reached, sum(reached) over (order by place) as area from understudy_shares
        union all
        select 0, 0, 0
    ),

    -- A class's distribution function is flat, at `level`, from `low` (exclusive) to `high`.
    understudy_steps as (
        select
            class,
            class_rows,
            greatest(copies / class_rows - share, 0) as surplus,
            regexp_matches(typeof(value), '^(VARCHAR|BOOLEAN|UUID|ENUM|BLOB)') as is_label,
            sum(copies) over within_class / class_rows as level,
            place - 1 as low,
            lead(place - 1, 1, (select max(place) from understudy_shares)) over within_class as high
        from understudy_cells join understudy_shares using (value)
        window within_class as (partition by class order by place)
    ),

    -- The two functions cross at most once in a step, so its gap is two differences of areas, and never a row for each value.
    understudy_distances as (
        select
            any_value(class_rows) as class_rows,
            case
                when bool_or(is_label) then sum(surplus)
                else (
                    min(at_low.area)
                    + sum(level * (2 * at_turn.place - low - high) + at_low.area + at_high.area - 2 * at_turn.area)
                ) / greatest(max(high) - 1, 1)
            end as t
        from understudy_steps
        asof join understudy_overall as crossing on level >= crossing.reached
        join understudy_overall as at_low on at_low.place = low
        join understudy_overall as at_high on at_high.place = high
        join understudy_overall as at_turn on at_turn.place = least(greatest(crossing.place, low), high)
        group by class
    )

    select * from understudy_distances where class_rows >= {{ min_class_rows }} and t > {{ t }} + 1e-9
{% endtest %}
