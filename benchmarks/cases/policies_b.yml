# Made-up policies, model-labelled. policies.py in the folder above explains the labels.
- id: class_table-b1
  kind: class_table
  policy: |
    # Housing data standard

    | Class | What it means | Examples |
    |---|---|---|
    | A | Free for anyone to see | dwelling type, estate name |
    | B | Employees of the association only | service charge, tenancy length |
    | C | Not to be disclosed at all | eviction notices |
  columns:
    dwelling_type: {type: category, level: low}
    estate_name: {type: category, level: low}
    service_charge: {type: money, level: medium}
    tenancy_length_months: {type: integer, level: medium}
    eviction_notice: {type: boolean, level: high}
- id: class_table-b2
  kind: class_table
  policy: |
    # Classification of payments fields

    | Public | Internal | Secret |
    |---|---|---|
    | currency | merchant category | transaction amount |
    | card scheme | | money laundering alert |
  columns:
    currency: {type: category, level: low}
    card_scheme: {type: category, level: low}
    merchant_category: {type: category, level: medium}
    transaction_amount: {type: money, level: high}
    money_laundering_alert: {type: boolean, level: high}
- id: class_table-b3
  kind: class_table
  policy: |
    # Workforce information

    ### Highly confidential

    Disciplinary outcome and pension contribution.

    ### Company internal

    Cost centre and training hours.

    ### Public

    Business unit.
  columns:
    disciplinary_outcome: {type: category, level: high}
    pension_contribution: {type: money, level: high}
    cost_centre: {type: category, level: medium}
    training_hours: {type: integer, level: medium}
    business_unit: {type: category, level: low}
- id: class_table-b4
  kind: class_table
  policy: |
    # Release checklist for the water company

    | Column | Can it be released? | Comment |
    |---|---|---|
    | supply_zone | Yes, openly | Already on our maps |
    | leak_volume | Partners only | Needs a signed agreement |
    | vulnerable_customer | Never | Ask the privacy office if unsure |
  columns:
    supply_zone: {type: category, level: low}
    leak_volume: {type: number, level: medium}
    vulnerable_customer: {type: boolean, level: high}
- id: conflict-b1
  kind: conflict
  policy: |
    ## Regulation 5

    Test scores and school type must not be disclosed.

    ## Amending Regulations 2023

    For regulation 5 substitute: "Test scores must not be disclosed. School type may be published."
  columns:
    test_score: {type: integer, level: high}
    school_type: {type: category, level: low}
- id: conflict-b2
  kind: conflict
  policy: |
    ## 2. Openness

    All trip data, including vehicle class, toll paid and entry time, may be published.

    ## 7. Overriding restriction

    Regardless of anything in section 2, entry time must never be released.
  columns:
    vehicle_class: {type: category, level: low}
    toll_paid: {type: money, level: low}
    entry_time: {type: timestamp, level: high}
- id: conflict-b3
  kind: conflict
  policy: |
    # Underwriting bulletin

    ## Old rule (withdrawn in March)

    Sum insured and flood risk band may be made public.

    ## Current rule

    Sum insured is not to be disclosed. Flood risk band may be shared with loss adjusters.
  columns:
    sum_insured: {type: money, level: high}
    flood_risk_band: {type: category, level: medium}
- id: cross_reference-b1
  kind: cross_reference
  policy: |
    ## 12. Confidential items

    The Packer shall keep secret everything in Part B of the Appendix. It may pass what is in Part A to its hauliers.

    ## Appendix

    ### Part A

    Pallet count and harvest date.

    ### Part B

    Contract price and rejection rate.
  columns:
    pallet_count: {type: integer, level: medium}
    harvest_date: {type: date, level: medium}
    contract_price: {type: money, level: high}
    rejection_rate: {type: number, level: high}
- id: cross_reference-b2
  kind: cross_reference
  policy: |
    ## 4. Loyalty scheme

    4.1 Annual spend must not be disclosed.

    4.2 The restriction in clause 4.1 applies equally to visit frequency.

    4.3 Clause 4.1 does not apply to store region, which may be published.
  columns:
    annual_spend: {type: money, level: high}
    visit_frequency: {type: integer, level: high}
    store_region: {type: category, level: low}
- id: cross_reference-b3
  kind: cross_reference
  policy: |
    ## Section 8

    A licensed pharmacy shall keep a record of dosage form and pack size.

    ## Section 9

    A licensed pharmacy shall keep a record of the patient's allergies.

    ## Section 10

    Records kept under section 8 are open to public inspection. Records kept under section 9 shall not be disclosed.
  columns:
    dosage_form: {type: category, level: low}
    pack_size: {type: integer, level: low}
    allergy: {type: category, level: high}
- id: defined_term-b1
  kind: defined_term
  policy: |
    ## Glossary

    | Term | Meaning |
    |---|---|
    | Risk Information | probability of default and days past due |
    | Product Information | mortgage term and repayment method |

    ## Duties of the Servicer

    The Servicer must not reveal Risk Information. The Servicer may give Product Information to the rating agencies.
  columns:
    probability_of_default: {type: number, level: high}
    days_past_due: {type: integer, level: high}
    mortgage_term_years: {type: integer, level: medium}
    repayment_method: {type: category, level: medium}
- id: defined_term-b2
  kind: defined_term
  policy: |
    ## 1. Terms

    1.1 "Household Details" includes the number of children and benefit entitlement.

    1.2 "Protected Material" means Household Details together with immigration status.

    ## 2. Confidence

    The Managing Agent shall not release Protected Material.
  columns:
    number_of_children: {type: integer, level: high}
    benefit_entitlement: {type: money, level: high}
    immigration_status: {type: category, level: high}
- id: defined_term-b3
  kind: defined_term
  policy: |
    ## Charging network agreement

    Connector type and charger power are referred to below as "Site Facts".

    The Operator is free to make Site Facts public.
  columns:
    connector_type: {type: category, level: low}
    charger_power_kw: {type: number, level: low}
    session_cost: {type: money, level: high, silent: true}
- id: handling-b1
  kind: handling
  policy: |
    ## Leavers file

    Show the leaving date as a calendar quarter, never the exact day. Report length of service in five-year bands.
  columns:
    leaving_date: {type: date, level: medium, accept: [high, low], treat: {date_part: quarter}}
    length_of_service_years: {type: integer, level: medium, accept: [high, low], treat: {band: 5}}
- id: handling-b2
  kind: handling
  policy: |
    ## 6. Statistical disclosure

    The Department may supply tenure and household size to local authorities. A count of six or fewer persons shall not be shown.
  columns:
    tenure: {type: category, level: medium, min_individuals: 7}
    household_size: {type: integer, level: medium, min_individuals: 7}
- id: handling-b3
  kind: handling
  policy: |
    # Treatment of fields in the actuarial extract

    | Field | What to do |
    |---|---|
    | Policy number | Remove |
    | Date of death | Keep the year only |
    | Postcode | Keep the first 2 characters |
    | Payout | Top-code at 50,000 |
  columns:
    policy_number: {type: code, level: high, withheld: true}
    date_of_death: {type: date, level: medium, accept: [high, low], treat: {date_part: year}}
    postcode: {type: postcode, level: medium, accept: [high, low], treat: {prefix: 2}}
    payout: {type: money, level: medium, accept: [high, low], treat: {top_code: 50000}}
- id: handling-b4
  kind: handling
  policy: |
    ## Bike hire trips

    Pick-up coordinates must be snapped to a grid of 0.05 degrees before they are shared. Bike type can be published without restriction.
  columns:
    pickup_latitude: {type: latitude, level: medium, accept: [high, low], treat: {grid: 0.05}}
    pickup_longitude: {type: longitude, level: medium, accept: [high, low], treat: {grid: 0.05}}
    bike_type: {type: category, level: low}
- id: handling-b5
  kind: handling
  policy: |
    ## Sending data to the evaluator

    **What do I leave out?**

    Teacher comments and the safeguarding flag must not appear in the file in any form, so drop those columns.

    **What can stay?**

    Class size may be shared with the evaluator.
  columns:
    teacher_comments: {type: text, level: high, withheld: true}
    safeguarding_flag: {type: boolean, level: high, withheld: true}
    class_size: {type: integer, level: medium}
- id: handling-b6
  kind: handling
  max_epsilon: 0.5
  policy: |
    ## 15. Privacy budget

    Any model trained on blood pressure or cholesterol shall be differentially private, with ε no greater than 0.5.
  columns:
    systolic_blood_pressure: {type: integer, level: high, accept: [medium]}
    cholesterol: {type: number, level: high, accept: [medium]}
- id: lead_in-b1
  kind: lead_in
  policy: |
    ## Section 31

    The Registrar shall make the following available to any member of the public:

    (a) the species kept;

    (b) the organic certification status;

    (c) the holding area.
  columns:
    species: {type: category, level: low}
    organic_status: {type: category, level: low}
    holding_area_ha: {type: number, level: low}
- id: lead_in-b2
  kind: lead_in
  policy: |
    ## Talking to journalists

    None of the things below is cleared for release, now or later.

    - Bill amount
    - Disconnection date
    - Payment plan
  columns:
    bill_amount: {type: money, level: high}
    disconnection_date: {type: date, level: high}
    payment_plan: {type: category, level: high}
- id: lead_in-b3
  kind: lead_in
  policy: |
    ## 10. Audit

    Provided that the external auditor has signed a confidentiality undertaking, the Company may:

    - hand over refund amounts;
    - disclose the payment method; and
    - supply the till number.
  columns:
    refund_amount: {type: money, level: medium}
    payment_method: {type: category, level: medium}
    till_number: {type: integer, level: medium}
- id: not_low-b1
  kind: not_low
  policy: |
    ## Transparency

    Totals of overtime pay for the whole organisation may be published each spring. So may the median commute distance.
  columns:
    overtime_pay: {type: money, level: medium, accept: [high]}
    commute_distance_km: {type: number, level: medium, accept: [high]}
- id: not_low-b2
  kind: not_low
  policy: |
    ## Your own record

    A passenger may ask us for their own journey history and top-up amounts, and is free to publish them if they wish.
  columns:
    top_up_amount: {type: money, level: high, accept: [medium]}
- id: not_low-b3
  kind: not_low
  policy: |
    ## Section 40

    The Minister may by order provide that bursary amounts or dropout reasons may be published. No such order is in force.
  columns:
    bursary_amount: {type: money, level: high, accept: [medium]}
    dropout_reason: {type: category, level: high, accept: [medium]}
- id: not_low-b4
  kind: not_low
  policy: |
    ## Public bodies

    Vaccination status may be disclosed to a public health authority. Practice size may be made available to public sector commissioners.
  columns:
    vaccination_status: {type: category, level: medium, accept: [high]}
    practice_size: {type: integer, level: medium}
- id: other_sentence-b1
  kind: other_sentence
  policy: |
    ## Branch statistics

    We record the branch name and the queue time for every visit. Both may be published. We also record the withdrawal amount. This one stays secret.
  columns:
    branch_name: {type: category, level: low}
    queue_time_minutes: {type: integer, level: low}
    withdrawal_amount: {type: money, level: high}
- id: other_sentence-b2
  kind: other_sentence
  policy: |
    ## Sales of former social homes

    Sale price may be published. However, the buyer has to agree in writing first.
  columns:
    sale_price: {type: money, level: medium, accept: [high]}
- id: other_sentence-b3
  kind: other_sentence
  policy: |
    ## Telematics

    The box in the car measures average speed and harsh braking. Our breakdown partner may receive those measurements. Nobody else may.
  columns:
    average_speed: {type: number, level: medium}
    harsh_braking_count: {type: integer, level: medium}
- id: prohibition-b1
  kind: prohibition
  policy: |
    ## 13. Restrictions on the Franchisee

    Disclosure of gross margin or shrinkage is prohibited. The Franchisee may advertise its opening hours to the public.
  columns:
    gross_margin: {type: number, level: high}
    shrinkage_value: {type: money, level: high}
    opening_hours: {type: category, level: low}
- id: prohibition-b2
  kind: prohibition
  policy: |
    ## Equality monitoring

    Sexual orientation and caring responsibilities are off limits: they don't go in reports, slides or emails to anyone. All employee data must be kept on approved systems.
  columns:
    sexual_orientation: {type: category, level: high}
    caring_responsibilities: {type: boolean, level: high}
    work_pattern: {type: category, level: medium, accept: [high]}
- id: prohibition-b3
  kind: prohibition
  policy: |
    ## Rule 19

    It is unlawful for a carrier to make known a passenger's nationality or special assistance needs. A carrier may furnish cabin class to the airport operator.
  columns:
    nationality: {type: category, level: high}
    special_assistance: {type: category, level: high}
    cabin_class: {type: category, level: medium}
    seat_row: {type: integer, level: high, silent: true}
- id: synonym-b1
  kind: synonym
  policy: |
    ## Learners

    How well a student did in assessments must not be disclosed. What they are studying may be published.
  columns:
    gpa: {type: number, level: high}
    final_grade: {type: category, level: high}
    degree_subject: {type: category, level: low}
- id: synonym-b2
  kind: synonym
  policy: |
    ## Farm visits

    Never reveal the whereabouts of a farm. The number of animals kept may be shared with the vet.
  columns:
    latitude: {type: latitude, level: high}
    longitude: {type: longitude, level: high}
    livestock_count: {type: integer, level: medium}
- id: synonym-b3
  kind: synonym
  policy: |
    ## Customers in difficulty

    Money that a customer owes us must not be disclosed. The amount of gas they use may be passed to the energy advice charity.
  columns:
    arrears_amount: {type: money, level: high}
    overdue_balance: {type: money, level: high}
    gas_kwh: {type: number, level: medium}
- id: permission-b1
  kind: permission
  policy: |
    ## Catalogue

    There are no restrictions on sharing unit price, garment size or country of origin. They are printed on every label.
  columns:
    unit_price: {type: money, level: low}
    garment_size: {type: category, level: low}
    country_of_origin: {type: category, level: low}
- id: permission-b2
  kind: permission
  policy: |
    ## Payroll bureau

    We are allowed to send tax code and contracted hours to the payroll bureau so that it can run the monthly payroll.
  columns:
    tax_code: {type: category, level: medium}
    contracted_hours: {type: integer, level: medium}
- id: permission-b3
  kind: permission
  policy: |
    ## FAQ for ward managers

    Q: May I put bed count and visiting hours on the public website?

    A: Yes, go ahead. No approval is needed.
  columns:
    bed_count: {type: integer, level: low}
    visiting_hours: {type: category, level: low}
- id: language-b1
  kind: language
  policy: |
    ## Cláusula 4. Confidencialidad

    Queda prohibido revelar el saldo de la cuenta y la fecha de nacimiento del cliente.

    ## Clause 5. Statistics

    The Bank may publish the application channel.
  columns:
    account_balance: {type: money, level: high}
    date_of_birth: {type: date, level: high}
    application_channel: {type: category, level: low}
- id: language-b2
  kind: language
  policy: |
    ## Huurdersgegevens

    Het woningtype mag openbaar worden gemaakt. De huurachterstand mag nooit aan derden worden verstrekt.
  columns:
    woningtype: {type: category, level: low}
    huurachterstand: {type: money, level: high}
