{# The marked model. `understudy sync` parses without this ref, so that it can tidy up after a renamed or deleted model. #}
{% macro source_relation(name) %}
    {% if not var("understudy_syncing", false) %}
        {{ return(ref(name)) }}
    {% elif execute %}
        {{ exceptions.raise_compiler_error("understudy: the var `understudy_syncing` is for `understudy sync` alone. Remove it.") }}
    {% endif %}
{% endmacro %}
