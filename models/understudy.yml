version: 2

models:
  - name: understudy_column_policy
    description: >
      The decision in force for each column of each marked model: its role, category and level,
      the rule behind them, its thresholds and its treatment.
