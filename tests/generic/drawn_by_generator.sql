{# The candidate holds the rows that this source's generator drew, and no others. #}
{% test drawn_by_generator(model) %}
    {{ understudy.failing_findings(model, "drawn_by_generator") }}
{% endtest %}
