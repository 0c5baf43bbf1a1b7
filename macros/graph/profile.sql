{# The counts of each column of the prepared rows. #}
{% macro profile(name, is_repeated=false) %}
    {{ understudy.private_node("kept_table") }}
    {% do ref(name ~ "__plan") %}
    {% set prepared, policy = ref(name ~ "__prepared"), ref("understudy_column_policy") %}
    {% if execute %}
        {% set decided = "(from " ~ policy ~ " where model = " ~ understudy.text_literal(name) ~ ")" %}
        {{ understudy.profile_rows(prepared, understudy.contract_columns(name), decided, is_repeated) }}
    {% endif %}
{% endmacro %}
