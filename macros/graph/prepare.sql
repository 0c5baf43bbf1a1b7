{#
    The source's rows, split by individual with a keyed hash: a fifth are held out for the audit.
    The key is read from the plan table, so it never appears in compiled SQL.
#}
{% macro prepare(name, individual=none) %}
    {{ understudy.require_whole_rows() }}
    {% set plan = ref(name ~ "__plan") %}
    {% set columns = understudy.contract_columns(name) %}
    {% set key = "(select split_key from " ~ plan ~ ")" %}
    {% set owner = columns | selectattr("name", "equalto", individual) | list %}

    with
    understudy_keyed as (
        select
            {% for column in columns %}cast({{ column.quoted }} as {{ column.data_type }}) as {{ column.quoted }},
            {% endfor %}
            sha256({{ key }} || {{ understudy.row_text(columns) }}) as _understudy_row
        from {{ understudy.source_relation(name) }}
    ),

    understudy_owned as (
        select
            *,
            ('0x' || left(sha256(
                {% if individual is not none %}
                    {{ key }} || {{ understudy.row_text(owner) }}
                {% else %}
                    -- Equal rows are different people, and must be free to fall on either side of the split.
                    _understudy_row || row_number() over (partition by _understudy_row)
                {% endif %}
            ), 16))::ubigint as _understudy_individual
        from understudy_keyed
    ),

    -- Having very many rows is itself an extreme, and would let one person dominate training.
    understudy_cap as (
        select min(row_count) as most_rows
        from (
            select count(*) as row_count from understudy_owned group by _understudy_individual
            order by row_count desc
            limit (select min_individuals from {{ plan }})
        )
    )

    select
        *,
        case
            when row_number() over (partition by _understudy_individual order by _understudy_row)
                > (select most_rows from understudy_cap) then 'surplus'
            when _understudy_individual % 5 = 0 then 'holdout'
            else 'training'
        end as _understudy_split,
        (select spec_fingerprint from {{ plan }}) as _understudy_spec
    from understudy_owned
{% endmacro %}
