{# What the last `understudy sync` decided about a model. #}
{% macro synced(name) %}
    {{ return(understudy.graph_node(name ~ "__spec").config.meta.get("synced")) }}
{% endmacro %}
