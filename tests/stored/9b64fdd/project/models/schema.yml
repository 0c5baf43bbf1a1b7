version: 2
models:
  - name: people  # Shared with the research team.
    config:
      meta:
        understudy: {}
    columns:
      - name: person_id
        description: The clinic's own number.
        data_tests: [unique]
  - name: panel
    config: {meta: {understudy: {engine: dp_gan, epsilon: 3, epsilon_budget: 4}}}
  - name: leavers
    config: {meta: {understudy: {}}}
