{# With `--empty` or `--sample`, dbt would replace the mart with part of the audited rows, or with none. #}
{% macro require_whole_rows() %}
    {% if flags.WHICH in ("build", "run", "retry") and (flags.EMPTY or invocation_args_dict.get("sample")) %}
        {{ exceptions.raise_compiler_error(
            "understudy: `--empty` and `--sample` cannot build a synthetic mart, and the last release is untouched. "
            ~ "Drop the flag, or add `--exclude tag:understudy`."
        ) }}
    {% endif %}
{% endmacro %}
