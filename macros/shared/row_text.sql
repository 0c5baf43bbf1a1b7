{# One string for a row's values in these columns. Length prefixes keep NULL, '' and neighbouring cells apart. #}
{% macro row_text(columns) %}
    {% set cells = [] %}
    {% for column in columns %}
        {% set zoned = column.data_type == "TIMESTAMP WITH TIME ZONE" %}
        {% set value = "timezone('UTC', " ~ column.quoted ~ ")" if zoned else column.quoted %}
        {% do cells.append("strlen(" ~ value ~ "::varchar), " ~ "':', " ~ value ~ "::varchar") %}
    {% endfor %}
    {{ return("concat(" ~ cells | join(", '|', ") ~ ")") }}
{% endmacro %}
