{# An aggregate that tells whether a table's rows changed, in any order. #}
{% macro rows_checksum(columns="*columns(*)") %}
    {{ return("concat(count(*), ':', sum(hash(hash(" ~ columns ~ "))))") }}
{% endmacro %}
