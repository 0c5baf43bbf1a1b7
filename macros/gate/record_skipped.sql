{#
    Run at the end of a build. When something upstream fails, no node of ours runs to write the ledger, and the last
    release would go on looking current.
#}
{% macro record_skipped(results) %}
    {% for result in results if execute and result.status in ("skipped", "error") and "understudy" in result.node.tags and result.node.name.endswith("__plan") %}
        {% set name = result.node.name[:-6] %}
        {# With no entry there is no release to go stale, and perhaps no folder to write in. #}
        {% set entries = understudy.project_path("ledger/" ~ name ~ ".*.json", understudy.state_folder()) %}
        {% if run_query("select 1 from glob(" ~ entries ~ ") having not bool_or(contains(file, '" ~ invocation_id ~ "'))").rows %}
            {% set settings = understudy.graph_node(name).config.meta.get("understudy") %}
            {% set targets = settings.get("export_targets") if settings is mapping else none %}
            copy (
                select
                    2 as format,
                    '{{ invocation_id }}' as id,
                    {{ understudy.text_literal(name) }} as model,
                    '{{ run_started_at.isoformat() }}' as "at",
                    'failed' as outcome,
                    '{{ "a model or test upstream of it" if result.status == "skipped" else "its plan" }} failed.' as reason,
                    {{ understudy.text_literal(target.name) }} as target,
                    {{ targets is not sequence or target.name in targets }} as exports
            ) to {{ understudy.text_literal(understudy.state_folder() ~ "/ledger/" ~ name ~ "." ~ invocation_id ~ ".json") }}
            (format json, use_tmp_file true);
        {% endif %}
    {% endfor %}
{% endmacro %}
