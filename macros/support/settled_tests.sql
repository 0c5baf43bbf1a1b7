{# `declared_tests`, in a form that is the same from run to run. `is_rendered` fills in the arguments' Jinja. #}
{% macro settled_tests(marked, is_rendered=false) %}
    {% set declared = understudy.declared_tests(marked, graph) %}
    {% for test in declared.tests if is_rendered %}
        {% do test.update(kwargs=dict(test.kwargs)) %}
        {% for name, value in test.kwargs.items() | list if name != "model" and value is string %}
            {% if "{{" in value and not modules.re.search("(ref|source|this)\\b", value) %}
                {% do test.kwargs.update({name: render(value)}) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
    {% for name, constraints in declared.column_constraints.items() | list %}
        {% do declared.column_constraints.update({name: understudy.settled_constraints(constraints)}) %}
    {% endfor %}
    {{ return(dict(declared, constraints=understudy.settled_constraints(declared.constraints))) }}
{% endmacro %}

{# dbt rewrites a foreign key's `to` when it compiles the model. #}
{% macro settled_constraints(constraints) %}
    {% set settled = [] %}
    {% for constraint in constraints %}{% do settled.append(dict(constraint, to=none)) %}{% endfor %}
    {{ return(settled) }}
{% endmacro %}
