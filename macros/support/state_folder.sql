{# The folder of the ledger and the secret, as the library finds it. #}
{% macro state_folder() %}
    {% set given = env_var("UNDERSTUDY_STATE", "") or ".understudy" %}
    {{ return(given if given.startswith("/") else invocation_args_dict.project_dir ~ "/" ~ given) }}
{% endmacro %}
