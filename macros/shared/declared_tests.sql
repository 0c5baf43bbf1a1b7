{# The parts of the manifest that say what a model's rows must be like. #}
{% macro declared_tests(marked, graph) %}
    {% set tests, on_columns = [], {} %}
    {% for test in graph.nodes.values() | selectattr("attached_node", "equalto", marked.unique_id) | sort(case_sensitive=true, attribute="unique_id") %}
        {% do tests.append(dict(
            test.test_metadata, where=test.config.where, severity=test.config.severity | lower, error_if=test.config.error_if
        )) %}
    {% endfor %}
    {% for column in marked.columns.values() if column.constraints %}
        {% do on_columns.update({column.name: column.constraints}) %}
    {% endfor %}
    {{ return({"tests": tests, "constraints": marked.get("constraints", []), "column_constraints": on_columns}) }}
{% endmacro %}
