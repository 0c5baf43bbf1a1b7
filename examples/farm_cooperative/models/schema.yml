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
          controller: The cooperative
          recipients: [Partners who have signed the agreement]
          lawful_basis: Members' consent
          target: annual_income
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
      - name: gps_lat
        config:
          meta:
            understudy: {treat: {grid: 0.1}}
      - name: gps_lon
        config:
          meta:
            understudy: {treat: {grid: 0.1}}

  - name: plots
    description: The members' plots (made up).
    config:
      meta:
        understudy: {}
    columns:
      - name: plot_id
        data_tests: [unique, not_null]
      - name: farmer_id
        data_tests:
          - not_null
          - relationships:
              arguments: {to: ref('farmers'), field: farmer_id}
      - name: soil_type
        data_tests:
          - accepted_values:
              arguments: {values: [clay, loam, sand]}

  - name: deliveries
    description: What each plot brought to the store (made up).
    config:
      meta:
        understudy:
          checks: [settled_on >= delivered_on]
    columns:
      - name: delivery_id
        data_tests: [unique, not_null]
      - name: plot_id
        data_tests:
          - not_null
          - relationships:
              arguments: {to: ref('plots'), field: plot_id}
