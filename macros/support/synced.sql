{# What the last `understudy sync` decided about a model. #}
{% macro synced(name) %}
    {{ return(understudy.graph_node(name ~ "__plan").config.meta.get("synced") or exceptions.raise_compiler_error(
        "understudy: an earlier version wrote models/understudy/" ~ name ~ ". Run `understudy sync`."
    )) }}
{% endmacro %}
