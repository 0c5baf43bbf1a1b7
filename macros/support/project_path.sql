{# A SQL string for a path in the user's project, whichever folder dbt was started from. #}
{% macro project_path(path) %}
    {% set root = invocation_args_dict.project_dir | string %}
    {# DuckDB reads these characters as a glob unless they are bracketed. #}
    {% set escaped = modules.re.sub("([*?[])", "[\\1]", root) %}
    {{ return(understudy.text_literal(escaped ~ "/" ~ path)) }}
{% endmacro %}
