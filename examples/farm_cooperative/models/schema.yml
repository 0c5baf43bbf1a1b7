version: 2

models:
  - name: made_up_register
    description: Made-up data, generated from a fixed seed. No row describes a real person or place.

  - name: farmers
    description: The cooperative's members (made up), treated here as if they were personal data.
    config:
      meta:
        understudy:
          individual: farmer_id
          purpose: To let partners build and test their tools without the members' records.
          target: main_crop
    columns:
      - name: farmer_id
        data_tests: [unique, not_null]
      - name: district
        description: Where the member farms.
        config:
          meta:
            understudy: {sensitivity: low, reason: Each district has hundreds of members}
      - name: chronic_condition
        config:
          meta:
            understudy: {max_attack_accuracy: 0.8}
