{#
    The rows, with the individual and the side of the split that a keyed hash gives each. `key`, `min_individuals` and
    `holdout_one_in` are SQL, and a `holdout_one_in` of NULL holds nobody out. A child's individual is that of its row in
    the prepared `parent`. A `block` is SQL for the values that tell people apart where no column names them, and
    `groups` are select items.
#}
{% macro split_rows(
    rows, columns, key, min_individuals, holdout_one_in,
    individual=none, is_key=false, block=none, groups=[], parent=none, reference=none
) %}
    {% set id_column = columns | selectattr("name", "equalto", individual) | list %}
    {% set foreign_key, parent_keys = [], [] %}
    {% for name in (reference.columns if reference else []) %}
        {% set column = columns | selectattr("name", "equalto", name) | first %}
        {% do foreign_key.append(column) %}
        {% set parent_key = understudy.identifier(reference.parent_columns[loop.index0]) %}
        {% do parent_keys.append("try_cast(" ~ parent_key ~ " as " ~ column.data_type ~ ") as " ~ column.quoted) %}
    {% endfor %}

    with
    understudy_keyed as (
        select
            {% for column in columns %}cast({{ column.quoted }} as {{ column.data_type }}) as {{ column.quoted }},
            {% endfor %}
            sha256({{ key }} || {{ understudy.row_text(columns) }}) as _understudy_row
        from {{ rows }}
    ),

    understudy_owned as (
        select
            understudy_keyed.* exclude (_understudy_row),
            ('0x' || left(_understudy_row, 16))::ubigint as _understudy_row,
            coalesce({{ "parents._understudy_individual, " if parent }}('0x' || left(sha256(
                case
                    {% for known in [foreign_key, id_column] if known %}
                        when {{ known | map(attribute="quoted") | join(" is not null and ") }} is not null
                            then {{ key }} || {{ understudy.row_text(known) }}
                    {% endfor %}
                    {% if block %}
                        when {{ block }} is not null then {{ key }} || {{ block }}
                    {% elif id_column and not parent and not is_key %}
                        -- A few rows with no id may all be one person's. Many, as with guests, cannot be.
                        when (
                            select count(*) - count({{ id_column[0].quoted }}) <= least(100, count(*) / 20)
                            from {{ rows }}
                        ) then {{ key }}
                    {% endif %}
                    {% if parent or not id_column %}
                        -- Equal rows are different people, and must be free to fall on either side of the split.
                        when true then understudy_keyed._understudy_row || row_number() over (partition by understudy_keyed._understudy_row)
                    {% else %}
                        else understudy_keyed._understudy_row
                    {% endif %}
                end
            ), 16))::ubigint) as _understudy_individual,
            {{ "parents._understudy_cut" if parent else "false" }} as _understudy_cut
        from understudy_keyed
        {% if parent %}
            left join (
                select
                    {{ parent_keys | join(", ") }},
                    min(_understudy_individual) as _understudy_individual,
                    bool_or(_understudy_split = 'surplus') as _understudy_cut
                from {{ parent }}
                group by all
            ) as parents using ({{ foreign_key | map(attribute="quoted") | join(", ") }})
        {% endif %}
    ),

    -- Having very many rows is itself an extreme, and would let one person dominate training.
    understudy_cap as (
        select min(row_count) as most_rows
        from (
            select count(*) as row_count from understudy_owned group by _understudy_individual
            order by row_count desc
            limit {{ min_individuals }}
        )
    ),

    understudy_split as (
        select
            * exclude (_understudy_cut),
            {% for group in groups %}{{ group }},
            {% endfor %}
            coalesce(_understudy_individual % {{ holdout_one_in }} = 0, false) as _understudy_is_held_out,
            case
                when _understudy_cut then 'surplus'
                {% if parent or block or id_column and not is_key %}
                    when row_number() over (partition by _understudy_individual order by _understudy_row)
                        > (select most_rows from understudy_cap) then 'surplus'
                {% endif %}
                when _understudy_individual % {{ holdout_one_in }} = 0 then 'holdout'
                else 'training'
            end as _understudy_split
        from understudy_owned
    )

    from understudy_split
{% endmacro %}
