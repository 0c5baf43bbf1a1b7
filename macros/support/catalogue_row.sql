{# The `from` and `where` that find a table in DuckDB's catalogue. #}
{% macro catalogue_row(table) %}
    {{ return(
        "from duckdb_tables() where database_name = " ~ understudy.text_literal(table.database)
        ~ " and schema_name = " ~ understudy.text_literal(table.schema)
        ~ " and table_name = " ~ understudy.text_literal(table.identifier)
    ) }}
{% endmacro %}
