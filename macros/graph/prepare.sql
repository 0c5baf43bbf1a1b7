{#
    The source's rows, split by individual and treated. The key is read from the plan table, so it never appears in
    compiled SQL. `owner` names the model whose individuals these rows belong to. See `split_rows` for the rest.
#}
{% macro prepare(name, individual=none, owner=none, is_key=false, block=none, groups=[]) %}
    {{ understudy.private_node("kept_table") }}
    {% set plan, source = ref(name ~ "__plan"), understudy.source_relation(name) %}
    {% set parent = ref(owner ~ "__prepared") if owner else none %}
    {% do ref("understudy_salt") %}
    {% if execute %}
        {{ understudy.require_private_schema() }}
        {% set references = understudy.synced(name).family.references | selectattr("child", "equalto", name) %}

        with
        understudy_split as (
            {{ understudy.split_rows(
                source,
                understudy.contract_columns(name),
                key="(select split_key from " ~ plan ~ ")",
                min_individuals="(select min_individuals from " ~ plan ~ ")",
                holdout_one_in="(select holdout_one_in from " ~ plan ~ ")",
                individual=individual, is_key=is_key, block=block, groups=groups, parent=parent,
                reference=references | selectattr("kind", "equalto", "owner") | first | default(none),
            ) }}
        ),

        {{ understudy.treated(name, "understudy_split") }}

        select *, (select left(spec_fingerprint, 12) from {{ plan }}) as _understudy_spec from understudy_treated
    {% endif %}
{% endmacro %}
