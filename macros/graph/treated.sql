{# One of a column's treatments, as an expression. `__prepared` applies it to real rows, and the sampler to drawn ones. #}
{% macro treated_value(column, step) %}
    {% if step.name == "suppress" %}
        {{ return(understudy.suppress(column.quoted)) }}
    {% elif step.name == "prefix" %}
        {{ return(understudy.prefix(column.quoted, **step.argument)) }}
    {% elif step.name in ("top_code", "bottom_code") and column.data_type == "VARCHAR" %}
        {{ return(understudy.coded_text(column.quoted, step.argument, step.name == "top_code")) }}
    {% elif step.name == "add_noise" %}
        {% set is_date = column.data_type.startswith(("DATE", "TIMESTAMP")) %}
        {{ return(understudy.add_noise(column.quoted, step.argument, "_understudy_row", is_date)) }}
    {% elif step.name == "multiply_noise" %}
        {{ return(understudy.multiply_noise(column.quoted, step.argument, "_understudy_row")) }}
    {% endif %}
    {{ return(understudy[step.name](column.quoted, step.argument)) }}
{% endmacro %}

{# The steps of a `with` that lead from `rows` to `understudy_treated`. No value crosses between training and holdout. #}
{% macro treated(name, rows) %}
    {% set treatments = understudy.synced(name).treatments if execute else {} %}
    {% set chain = [rows] %}
    {% for depth in range(treatments.values() | map("length") | max if treatments else 0) %}
        {% set replaced = [] %}
        {% for column in understudy.contract_columns(name) if treatments.get(column.name, [])[depth:] %}
            {% set step = treatments[column.name][depth] %}
            {% if step.name in ("swap", "microaggregate") %}
                understudy_step_{{ chain | length }} as (
                    {% set extra = ["_understudy_row"] if step.name == "swap" else [] %}
                    {{ understudy[step.name](chain[-1], column.quoted, step.argument, *extra, within="_understudy_split") }}
                ),
                {% do chain.append("understudy_step_" ~ chain | length) %}
            {% else %}
                {% do replaced.append(understudy.treated_value(column, step) ~ " as " ~ column.quoted) %}
            {% endif %}
        {% endfor %}
        {% if replaced %}
            understudy_step_{{ chain | length }} as (select * replace ({{ replaced | join(", ") }}) from {{ chain[-1] }}),
            {% do chain.append("understudy_step_" ~ chain | length) %}
        {% endif %}
    {% endfor %}
    understudy_treated as (from {{ chain[-1] }})
{% endmacro %}
