{#
    A table that is left as it is while its code, its plan's stamp, its generator, the prepared rows that it reads and its
    own rows are unchanged. Only a tall or related model's plan has a stamp. The table's comment records what it was built from.
#}
{% materialization kept_table, adapter="duckdb", supported_languages=["sql", "python"] %}
    {% set existing = load_cached_relation(this) %}
    {% set table = this.incorporate(type="table") %}
    {% set name = model.name.rpartition("__")[0] %}
    {% set inputs = "(select stamp from " ~ ref(name ~ "__plan") ~ ") || '" ~ local_md5(compiled_code) ~ "'" %}
    {% if model.name.endswith("__candidate") and model.language == "python" %}
        {% set inputs = inputs ~ " || (select md5(key || spec) from " ~ ref(name ~ "__generator") ~ ")" %}
    {% endif %}
    {% set comments = [] %}
    {% for read in model.refs if read.name.endswith("__prepared") %}
        {% do comments.append("(select coalesce(max(comment), uuid()::varchar) " ~ understudy.catalogue_row(ref(read.name)) ~ ")") %}
    {% endfor %}
    {% set inputs = ([inputs] + comments) | join(" || ") %}
    {% set stamp = "select md5(" ~ inputs ~ " || " ~ understudy.rows_checksum() ~ ") from " ~ table %}
    {% set is_tall = run_query("select stamp != '' from " ~ ref(name ~ "__plan")).rows[0][0] %}

    {% set is_current = false %}
    {% if is_tall and existing and existing.is_table and not should_full_refresh() %}
        {% set is_current = run_query("select count(*) " ~ understudy.catalogue_row(this) ~ " and comment = (" ~ stamp ~ ")").rows[0][0] %}
    {% endif %}

    {{ run_hooks(pre_hooks, inside_transaction=false) }}
    {% if is_current %}
        {% call noop_statement("main", "unchanged") %}{% endcall %}
    {% else %}
        {% do drop_relation_if_exists(existing) %}
        {{ run_hooks(pre_hooks, inside_transaction=true) }}
        {% call statement("main", language=model.language) %}
            {{- create_table_as(false, table, compiled_code, model.language) }}
        {%- endcall %}
        {% if is_tall %}
            {% do run_query("comment on table " ~ table ~ " is '" ~ run_query(stamp).rows[0][0] ~ "'") %}
        {% endif %}
        {{ run_hooks(post_hooks, inside_transaction=true) }}
        {{ adapter.commit() }}
    {% endif %}
    {{ run_hooks(post_hooks, inside_transaction=false) }}
    {{ return({"relations": [table]}) }}
{% endmaterialization %}
