{# The mart's columns as the last sync wrote them: each one's name, quoted name and its type. #}
{% macro contract_columns(name) %}
    {% set columns = [] %}
    {% if execute %}
        {% for column in understudy.graph_node("synthetic_" ~ name).columns.values() %}
            {% do columns.append({"name": column.name, "quoted": adapter.quote(column.name), "data_type": column.data_type}) %}
        {% endfor %}
    {% endif %}
    {{ return(columns) }}
{% endmacro %}
