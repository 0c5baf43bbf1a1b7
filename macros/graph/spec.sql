{# The plan's pre-hook. It leaves the config in the session, since Python models cannot see `meta` themselves. #}
{% macro spec(name, has_source=true) %}
    {% if not execute %}
        {# While dbt parses, it needs only the refs. #}
        {% do understudy.current_spec(name, has_source) %}
        {{ return("") }}
    {% endif %}
    {{ understudy.require_whole_rows() }}
    {{ understudy.require_private_schema() }}
    {# The tables that hold synthetic rows or could restore them, for `understudy revoke` to drop. #}
    {% set tables = [] %}
    {% for table in ["synthetic_" ~ name, name ~ "__candidate", name ~ "__audit", name ~ "__export"] %}
        {% set found = understudy.graph_node(table) %}
        {% do tables.append([found.database, found.schema, found.alias]) %}
    {% endfor %}
    {# These can differ from one moment to the next, so they stay out of the fingerprint. #}
    {% set rendered = {"coarsenings": []} %}
    {% do rendered.update(understudy.settled_tests(understudy.graph_node(name), is_rendered=true)) %}
    {% set treatments = understudy.synced(name).treatments %}
    {% for column in understudy.contract_columns(name) if column.name in treatments and column.data_type != "VARCHAR" %}
        {% set last = treatments[column.name] | rejectattr("name", "in", ["top_code", "bottom_code", "max_age"]) | list %}
        {% if last and last[-1].name in ("band", "grid", "date_part", "prefix") %}
            {% do rendered.coarsenings.append([column.name, understudy.treated_value(column, last[-1])]) %}
        {% endif %}
    {% endfor %}
    set variable understudy_spec = (
        select struct_pack(
            model := {{ understudy.text_literal(name) }},
            target := {{ understudy.text_literal(target.name) }},
            tables := {{ understudy.text_literal(tojson(tables)) }},
            rendered := {{ understudy.text_literal(toyaml(rendered)) }},
            spec := spec,
            spec_fingerprint := sha256(spec),
            source_relation := {{ understudy.text_literal(understudy.source_relation(name) if has_source else "") }}
        )
        from (select {{ understudy.current_spec(name, has_source) }} as spec)
    )
{% endmacro %}
