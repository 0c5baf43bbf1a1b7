version: 2

models:
  - name: understudy_column_policy
    description: >
      The decision in force for each column of each marked model: its role, category and level,
      the rule behind them, its thresholds and its treatment.

  - name: understudy_ledger
    description: Every attempt to release a mart, and every revocation and withdrawal.
    columns:
      - name: recorded_at
        description: When the attempt began, in UTC.
      - name: outcome
        description: >
          released; kept (the release stands); gated (it passed in a target that does not export); blocked (by the audit);
          failed; revoked; withdrawn (the model was unmarked); or started or passed, if the build went no further.

  - name: understudy_build
    description: The target and the seed's path, as one row of data.

  - name: understudy_withdrawals
    description: Withdraws the release of any model that is no longer marked.
    config:
      materialized: table
      schema: understudy_private
      tags: [understudy]
      contract: {enforced: false}
      docs: {show: false}

  - name: understudy_salt
    description: The key of the `pseudonym`, noise and `swap` macros, derived from the project secret. Keep it private.
    config:
      pre_hook: "{{ understudy.require_private_schema() }}"
      materialized: table
      schema: understudy_private
      contract: {enforced: false}
      docs: {show: false}
