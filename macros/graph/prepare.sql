{#
    The source's rows, treated, and split by individual with a keyed hash: a fifth are held out for the audit.
    A child's individual is its owner's. The key is read from the plan table, so it never appears in compiled SQL.
    A `block` is SQL for the values that tell people apart where no column names them, and `groups` are select items.
#}
{% macro prepare(name, individual=none, owner=none, is_key=false, block=none, groups=[]) %}
    {{ understudy.require_whole_rows() }}
    {{ understudy.require_private_schema() }}
    {% set plan = ref(name ~ "__plan") %}
    {% set parent = ref(owner ~ "__prepared") if owner else none %}
    {% do ref("understudy_salt") %}
    {% set columns = understudy.contract_columns(name) %}
    {% set key = "(select split_key from " ~ plan ~ ")" %}
    {% set whose = columns | selectattr("name", "equalto", individual) | list %}

    {% set own_keys, parent_keys = [], [] %}
    {% for reference in (understudy.graph_node(name ~ "__spec").config.meta.synced.family.references if execute else []) %}
        {% for own in reference.columns if reference.child == name and reference.kind == "owner" %}
            {% do own_keys.append(columns | selectattr("name", "equalto", own) | first) %}
            {% set theirs = adapter.quote(reference.parent_columns[loop.index0]) %}
            {% do parent_keys.append("try_cast(" ~ theirs ~ " as " ~ own_keys[-1].data_type ~ ") as " ~ own_keys[-1].quoted) %}
        {% endfor %}
    {% endfor %}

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
            understudy_keyed.* exclude (_understudy_row),
            ('0x' || left(_understudy_row, 16))::ubigint as _understudy_row,
            coalesce({{ "parents._understudy_individual, " if owner }}('0x' || left(sha256(
                case
                    {% for known in [own_keys, whose] if known %}
                        when {{ known | map(attribute="quoted") | join(" is not null and ") }} is not null
                            then {{ key }} || {{ understudy.row_text(known) }}
                    {% endfor %}
                    {% if block %}
                        when {{ block }} is not null then {{ key }} || {{ block }}
                    {% elif whose and not owner and not is_key %}
                        -- A few rows with no id may all be one person's. Many, as with guests, cannot be.
                        when (
                            select count(*) - count({{ whose[0].quoted }}) <= least(100, count(*) / 20)
                            from {{ understudy.source_relation(name) }}
                        ) then {{ key }}
                    {% endif %}
                    {% if owner or not whose %}
                        -- Equal rows are different people, and must be free to fall on either side of the split.
                        when true then understudy_keyed._understudy_row || row_number() over (partition by understudy_keyed._understudy_row)
                    {% else %}
                        else understudy_keyed._understudy_row
                    {% endif %}
                end
            ), 16))::ubigint) as _understudy_individual,
            {{ "parents._understudy_cut" if owner else "false" }} as _understudy_cut
        from understudy_keyed
        {% if owner %}
            left join (
                select
                    {{ parent_keys | join(", ") }},
                    min(_understudy_individual) as _understudy_individual,
                    bool_or(_understudy_split = 'surplus') as _understudy_cut
                from {{ parent }}
                group by all
            ) as parents using ({{ own_keys | map(attribute="quoted") | join(", ") }})
        {% endif %}
    ),

    -- Having very many rows is itself an extreme, and would let one person dominate training.
    understudy_cap as (
        select min(row_count) as most_rows
        from (
            select count(*) as row_count from understudy_owned group by _understudy_individual
            order by row_count desc
            limit (select min_individuals from {{ plan }})
        )
    ),

    understudy_split as (
        select
            * exclude (_understudy_cut),
            {% for group in groups %}{{ group }},
            {% endfor %}
            case
                when _understudy_cut then 'surplus'
                {% if owner or block or whose and not is_key %}
                    when row_number() over (partition by _understudy_individual order by _understudy_row)
                        > (select most_rows from understudy_cap) then 'surplus'
                {% endif %}
                when _understudy_individual % 5 = 0 then 'holdout'
                else 'training'
            end as _understudy_split
        from understudy_owned
    ),

    {{ understudy.treated(name, "understudy_split") }}

    select *, (select left(spec_fingerprint, 12) from {{ plan }}) as _understudy_spec from understudy_treated
{% endmacro %}
