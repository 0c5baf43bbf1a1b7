{# An aggregate that identifies a table's rows, in any order. The library's `rows_fingerprint` gives the same. #}
{% macro rows_fingerprint(name) %}
    {% set row = understudy.row_text(understudy.contract_columns(name)) %}
    {{ return("sha256(coalesce(array_to_string(list_sort(list(sha256(" ~ row ~ "))), ''), ''))") }}
{% endmacro %}
