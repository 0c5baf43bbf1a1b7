{# A JSON expression for the config, the policy and the source's columns as they are at this moment. #}
{% macro current_spec(name, has_source=true) %}
    {% set source = understudy.source_relation(name) if has_source else none %}
    {% set policy = ref("understudy_column_policy") %}
    {% if execute %}
        {% set marked = understudy.graph_node(name) %}
        {% set seed_path = understudy.graph_node("column_sensitivities").original_file_path %}
        {% set descriptions = {} %}
        {% for column in marked.columns.values() if column.description %}
            {% do descriptions.update({column.name: column.description}) %}
        {% endfor %}
        {% if not has_source %}
            {# An engine that reads no rows takes the columns from the YAML, and never names the model's table. #}
            {% set cells = [] %}
            {% for column in marked.columns.values() %}
                {% do cells.append("null::" ~ (column.data_type or "varchar") ~ " as " ~ understudy.quoted_name(column.name)) %}
            {% endfor %}
            {% set source = "(select " ~ cells | join(", ") ~ ")" %}
        {% endif %}
        {% set declared = {
            "model": name,
            "path": (marked.patch_path or marked.original_file_path).split("://")[-1],
            "description": marked.description,
            "descriptions": descriptions,
            "meta": marked.config.meta,
            "column_meta": understudy.column_meta(marked),
            "upstream": understudy.upstream_settings(marked, graph) if has_source else {},
            "tests": understudy.settled_tests(marked),
            "seed_path": seed_path,
            "synced": understudy.synced(name),
        } %}
        json_object(
            'declared', {{ understudy.text_literal(toyaml(declared, sort_keys=true)) }},
            'columns', (
                select list([column_name, column_type] order by place)
                from (select *, row_number() over () as place from (describe select * from {{ source }}))
            ),
            'policy', (
                select coalesce(list(decided order by "column"), []) from {{ policy }} as decided
                where model = {{ understudy.text_literal(name) }}
            ),
            'files', (
                select list_sort(list(sha256(content))) from (
                    select content from read_blob({{ understudy.project_path("policy_rules/**") }})
                    union all
                    select content from read_blob({{ understudy.project_path(seed_path) }})
                )
            )
        )::varchar
    {% endif %}
{% endmacro %}
