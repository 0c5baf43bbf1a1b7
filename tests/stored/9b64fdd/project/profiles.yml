clinic:
  target: dev
  outputs:
    dev: {type: duckdb, path: warehouse.duckdb, threads: 4}
    ci: {type: duckdb, path: warehouse.duckdb, schema: ci, threads: 4}
