{# A SQL string for a path in the user's project, whichever folder dbt was started from, or else in `root`. #}
{% macro project_path(path, root=none) %}
    {# DuckDB reads these characters as a glob unless they are bracketed. #}
    {% set escaped = modules.re.sub("([*?[])", "[\\1]", (root or invocation_args_dict.project_dir) | string) %}
    {{ return(understudy.text_literal(escaped ~ "/" ~ path)) }}
{% endmacro %}
