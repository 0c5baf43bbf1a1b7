{{ understudy.private_node() }}

select
    {{ understudy.text_literal(target.name) }} as target,
    {{ understudy.text_literal(understudy.graph_node("column_sensitivities").original_file_path if execute else "") }} as seed_path
