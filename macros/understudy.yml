version: 2

macros:
  - name: test_k_anonymity
    description: Every class of `quasi_identifiers` has at least `k` rows or, with `individual`, `k` individuals.
  - name: test_l_diversity
    description: Every class of `quasi_identifiers` has at least `l` distinct values in this column.
  - name: test_t_closeness
    description: >
      In every class of `quasi_identifiers` with `min_class_rows` values or more, this column is within `t` of its
      overall distribution.
