{#
    dbt's own table between two gates. The second runs inside the transaction, so a refusal rolls back.
    A tall mart is not copied again while it holds the very rows that were audited.
#}
{% materialization gated_table, adapter="duckdb" %}
    {% set existing = load_cached_relation(this) %}
    {% set name = model.name["synthetic_" | length:] %}
    {% set relatives = understudy.synced(name).family.members | reject("equalto", name) | list %}
    {% set rest = tojson(relatives) ~ ", " ~ tojson(understudy.graph_node(name).unique_id in model.depends_on.nodes) %}
    {% for hooks, rows in [(pre_hooks, "ref('" ~ name ~ "__candidate')"), (post_hooks, "this")] %}
        {% do hooks.append({"sql": "{{ understudy.gate('" ~ name ~ "', " ~ rows ~ ", " ~ rest ~ ") }}", "transaction": true}) %}
    {% endfor %}

    {% set is_current = false %}
    {% if existing and existing.is_table and not should_full_refresh() %}
        {% set is_current = run_query(
            "select (select stamp != '' from " ~ ref(name ~ "__plan") ~ ")"
            ~ " and (select list(row(column_name, column_type)) from (describe " ~ this ~ "))"
            ~ " = (select list(row(column_name, column_type)) from (describe " ~ ref(name ~ "__candidate") ~ "))"
        ).rows[0][0] and run_query(
            "select (select any_value(rows_checksum) from " ~ ref(name ~ "__audit") ~ ")"
            ~ " = (select " ~ understudy.rows_checksum() ~ " from " ~ this ~ ")"
        ).rows[0][0] %}
    {% endif %}
    {% if not is_current %}
        {{ return(dbt.materialization_table_duckdb()) }}
    {% endif %}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {{ run_hooks(pre_hooks, inside_transaction=true) }}
    {% call noop_statement("main", "unchanged") %}{% endcall %}
    {{ run_hooks(post_hooks, inside_transaction=true) }}
    {% do persist_docs(existing, model) %}
    {{ adapter.commit() }}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({"relations": [existing]}) }}
{% endmaterialization %}
