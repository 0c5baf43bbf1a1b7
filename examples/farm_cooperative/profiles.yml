farm_cooperative:
  target: local
  outputs:
    local:
      type: duckdb
      path: warehouse.duckdb
      threads: 4
      config_options:
        autoinstall_known_extensions: false
