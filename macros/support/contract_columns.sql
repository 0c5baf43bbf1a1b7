{# The mart's columns as the last sync wrote them: each one's name, quoted name and its type. #}
{% macro contract_columns(name) %}
    {% set columns = [] %}
    {% if execute %}
        {% for column in understudy.graph_node("synthetic_" ~ name).columns.values() %}
            {% set quoted = understudy.identifier(column.name) %}
            {# dbt writes the contract with its own quoting, and an older adapter would let the name run on as SQL. #}
            {% if adapter.quote(column.name) != quoted %}
                {{ exceptions.raise_compiler_error(
                    "understudy: " ~ name ~ " has the column " ~ quoted ~ ", whose name holds a double quote. "
                    ~ "Rename it, or upgrade dbt-core until dbt-adapters is 1.25 or later."
                ) }}
            {% endif %}
            {% do columns.append({"name": column.name, "quoted": quoted, "data_type": column.data_type}) %}
        {% endfor %}
    {% endif %}
    {{ return(columns) }}
{% endmacro %}
