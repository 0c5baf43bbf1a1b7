# Made-up policies, model-labelled. policies.py in the folder above explains the labels.
- id: class_table-d1
  kind: class_table
  policy: |
    # Ticketing fields and their sensitivity

    1. Ticket type: low
    2. Fare paid: moderate
    3. Travel card number: high
    4. Boarding stop: moderate

    The list is reviewed each spring.
  columns:
    ticket_type: {type: category, level: low}
    fare_paid: {type: money, level: medium}
    travel_card_number: {type: code, level: high}
    boarding_stop: {type: category, level: medium}
- id: class_table-d2
  kind: class_table
  policy: |
    # Release checklist for the people team

    | Attribute | May it be published? | Remarks |
    |---|---|---|
    | Office location | Yes | Already on the careers page |
    | Sick days | No | Not to be disclosed to anyone |
    | Pay grade | Only with the HR director's approval | Ask first |
  columns:
    office_location: {type: category, level: low}
    sick_days: {type: integer, level: high}
    pay_grade:
      type: category
      level: medium
      accept: [high]
- id: class_table-d3
  kind: class_table
  policy: |
    # Loyalty scheme data dictionary

    | No. | Column | Owner | Classification | Kept for |
    |---|---|---|---|---|
    | 1 | `customer_email` | Marketing | Highly confidential | 2 years |
    | 2 | `points_balance` | Marketing | Internal | 6 years |
    | 3 | `store_format` | Public Relations | Public | No limit |
  columns:
    customer_email: {type: email, level: high}
    points_balance: {type: integer, level: medium}
    store_format: {type: category, level: low}
- id: class_table-d4
  kind: class_table
  policy: |
    SCHEDULE 3: CATEGORIES OF BANKING INFORMATION

    Category A (not to be disclosed)
      (a) overdraft limit
      (b) missed payments

    Category B (may be disclosed to group companies)
      (a) account type

    Category C (may be made public)
      (a) branch name
  columns:
    overdraft_limit: {type: money, level: high}
    missed_payments: {type: integer, level: high}
    account_type: {type: category, level: medium}
    branch_name: {type: category, level: low}
- id: conflict-d1
  kind: conflict
  policy: |
    ## Section 12

    (1) A licensee may publish the meter type, payment method and supply region of any premises.

    (2) Despite subsection (1), a licensee shall not disclose the payment method.
  columns:
    meter_type: {type: category, level: low}
    payment_method: {type: category, level: high}
    supply_region: {type: category, level: low}
- id: conflict-d2
  kind: conflict
  policy: |
    ## Master terms

    The Retailer may share basket value and returns history with its analytics provider.

    ## Addendum 2

    This addendum overrides the master terms. Returns history shall not be shared with the analytics provider or with anyone else.
  columns:
    basket_value: {type: money, level: medium}
    returns_history: {type: category, level: high}
- id: conflict-d3
  kind: conflict
  policy: |
    # Hospital transparency code

    2. The Trust may publish specialty, discharge destination and test results.

    9. Regardless of anything said earlier in this code, test results are never to be released, and discharge destination may go only to the commissioning body.
  columns:
    specialty: {type: category, level: low}
    test_result: {type: category, level: high}
    discharge_destination:
      type: category
      level: medium
      accept: [high]
- id: cross_reference-d1
  kind: cross_reference
  policy: |
    ## 2. Register

    2.1 The register records the breed, the flock size and the keeper's phone number.

    ## 6. Inspection

    6.1 The entries described in paragraph 2.1, other than the keeper's phone number, are open to the public.

    6.2 The keeper's phone number is confidential.
  columns:
    breed: {type: category, level: low}
    flock_size: {type: integer, level: low}
    keeper_phone: {type: code, level: high}
- id: cross_reference-d2
  kind: cross_reference
  policy: |
    14.1 Overtime pay must not be disclosed.

    14.2 Office location may be published.

    14.3 Clause 14.1 applies to commission as it applies to overtime pay.
  columns:
    overtime_pay: {type: money, level: high}
    office_location: {type: category, level: low}
    commission: {type: money, level: high}
- id: cross_reference-d3
  kind: cross_reference
  policy: |
    ## 3. Disclosure

    3.1 The Bank may publish the fields set out in Exhibit D, which the parties will agree at a later date.

    3.2 The Bank may publish branch names.

    3.3 Card spend is subject to the duty in clause 11.

    ## 11. Secrecy

    Information to which this clause applies must not be revealed to any person.
  columns:
    branch_name: {type: category, level: low}
    card_spend: {type: money, level: high}
    overdraft_limit: {type: money, level: high, silent: true}
- id: defined_term-d1
  kind: defined_term
  policy: |
    # Glossary

    | Term | Meaning |
    |---|---|
    | Catalogue Facts | brand and pack size |
    | Shopper Facts | basket value and delivery postcode |

    # Rules

    Suppliers can put Catalogue Facts in the public domain. Suppliers must never pass on Shopper Facts.
  columns:
    brand: {type: category, level: low}
    pack_size: {type: category, level: low}
    delivery_postcode: {type: postcode, level: high}
- id: defined_term-d2
  kind: defined_term
  policy: |
    ## Section 1. Meaning of terms

    In this Act:

    "financial particulars" includes savings balance and monthly repayment;

    "protected particulars" means financial particulars and nationality.

    ## Section 2. Offence

    A person who discloses protected particulars commits an offence.
  columns:
    savings_balance: {type: money, level: high}
    monthly_repayment: {type: money, level: high}
    nationality: {type: category, level: high}
- id: defined_term-d3
  kind: defined_term
  policy: |
    For the purposes of this licence, "Public Asset Data" refers to pipe material and water pressure, and "Public Liaison Data" refers to the complainant's email address.

    Public Asset Data may be published without restriction. Public Liaison Data must not be disclosed.
  columns:
    pipe_material: {type: category, level: low}
    water_pressure_bar: {type: number, level: low}
    complainant_email: {type: email, level: high}
- id: handling-d1
  kind: handling
  policy: |
    ## School statistics

    Year group and home language may be shared with the inspectorate, provided that every figure rests on at least 10 pupils.
  columns:
    year_group:
      type: category
      level: medium
      accept: [high]
      min_individuals: 10
    home_language:
      type: category
      level: medium
      accept: [high]
      min_individuals: 10
- id: handling-d2
  kind: handling
  policy: |
    ## Rule 17

    The age of a policyholder shall be stated in five-year bands in any file furnished to the rating bureau. The cover type may be furnished to the bureau as it stands.
  columns:
    policyholder_age:
      type: integer
      level: medium
      accept: [high, low]
      treat: {band: 5}
    cover_type: {type: category, level: medium}
- id: handling-d3
  kind: handling
  policy: |
    ## Large claims

    Settlement amounts are capped at 75,000 in shared data, so that a large loss cannot be recognised. The date of loss is given to the nearest quarter. The adjuster's comments are not to be included.
  columns:
    settlement_amount:
      type: money
      level: medium
      accept: [high, low]
      treat: {top_code: 75000}
    date_of_loss:
      type: date
      level: medium
      accept: [high, low]
      treat: {date_part: quarter}
    adjuster_comments: {type: text, level: high, withheld: true}
- id: handling-d4
  kind: handling
  policy: |
    ## Waiting list figures

    Counts of applicants by priority band or by borough must not be shown where they are below 5. The reason for the application must be redacted in all cases.
  columns:
    priority_band:
      type: category
      level: medium
      accept: [high, low]
      min_individuals: 5
    borough:
      type: category
      level: medium
      accept: [high, low]
      min_individuals: 5
    application_reason: {type: text, level: high, withheld: true}
- id: handling-d5
  kind: handling
  policy: |
    ## Marketing extracts

    Only the first 3 characters of the delivery postcode may be supplied to agencies. Customer email addresses are to be stripped out. Store format may be published.
  columns:
    delivery_postcode:
      type: postcode
      level: medium
      accept: [high, low]
      treat: {prefix: 3}
    customer_email: {type: email, level: high, withheld: true}
    store_format: {type: category, level: low}
- id: handling-d6
  kind: handling
  policy: |
    ## Synthetic meter data

    Annual consumption and meter type may be given to innovation partners only as differentially private output, with epsilon no greater than 1.0.
  max_epsilon: 1.0
  columns:
    annual_consumption_kwh:
      type: number
      level: medium
      accept: [high]
    meter_type:
      type: category
      level: medium
      accept: [high]
- id: lead_in-d1
  kind: lead_in
  policy: |
    ## Common myths

    None of these statements is true:

    - Overdraft limits may be published.
    - Missed payments can be shared with a customer's employer.

    Customer information is confidential.
  columns:
    overdraft_limit: {type: money, level: high}
    missed_payments: {type: integer, level: high}
- id: lead_in-d2
  kind: lead_in
  policy: |
    ## Open network portal

    We make the items below freely available to everyone:

    1. Outage duration.
    2. Outage cause.
    3. Substation name.

    We keep this to ourselves and never disclose it:

    1. A customer's amount billed.
  columns:
    outage_duration_min: {type: integer, level: low}
    outage_cause: {type: category, level: low}
    substation_name: {type: category, level: low}
    amount_billed: {type: money, level: high}
- id: lead_in-d3
  kind: lead_in
  policy: |
    # Counter staff card

    ## OK to share with our delivery partner

    - Delivery slot
    - Parcel weight

    ## Not OK to share with anyone

    - Gift card balance
  columns:
    delivery_slot: {type: category, level: medium}
    parcel_weight_kg: {type: number, level: medium}
    gift_card_balance: {type: money, level: high}
- id: not_low-d1
  kind: not_low
  policy: |
    ## Labour market bulletin

    Overtime pay and sick days may appear in public reports so long as no worker can be identified from them.
  columns:
    overtime_pay:
      type: money
      level: medium
      accept: [high]
    sick_days:
      type: integer
      level: medium
      accept: [high]
- id: not_low-d2
  kind: not_low
  policy: |
    ## Intranet

    Hire dates and team names may be published on the staff intranet, which requires a company login.
  columns:
    hire_date:
      type: date
      level: medium
      accept: [high]
    team_name:
      type: category
      level: medium
      accept: [high]
- id: not_low-d3
  kind: not_low
  policy: |
    ## Your rights

    You may ask for a copy of your own blood pressure readings and medication, and you are free to make them public yourself. The practice does not disclose them.
  columns:
    blood_pressure:
      type: integer
      level: high
      accept: [medium]
    medication:
      type: category
      level: high
      accept: [medium]
- id: not_low-d4
  kind: not_low
  policy: |
    ## Public bodies

    Annual consumption and prepayment debt may be passed to the Public Utilities Commission on written request.
  columns:
    annual_consumption_kwh: {type: number, level: medium}
    prepayment_debt:
      type: money
      level: medium
      accept: [high]
- id: other_sentence-d1
  kind: other_sentence
  policy: |
    ## Pesticide records

    Spray dates and pesticide quantities may be released. Release is limited, however, to accredited assurance schemes.
  columns:
    spray_date:
      type: date
      level: medium
      accept: [high]
    pesticide_quantity:
      type: number
      level: medium
      accept: [high]
- id: other_sentence-d2
  kind: other_sentence
  policy: |
    ## Telematics

    The box in the car records braking score and night driving hours. It sends them to us once a day. We do not give them to anybody. Vehicle make is a different matter, and may be published.
  columns:
    braking_score: {type: number, level: high}
    night_driving_hours: {type: number, level: high}
    vehicle_make: {type: category, level: low}
- id: other_sentence-d3
  kind: other_sentence
  policy: |
    ## Questions from the press office

    Reporters often ask for delay minutes and the cause of a delay. You can give these out to anyone. They also ask for the driver's hours. Always refuse.
  columns:
    delay_minutes: {type: integer, level: low}
    delay_cause: {type: category, level: low}
    driver_hours: {type: number, level: high}
- id: prohibition-d1
  kind: prohibition
  policy: |
    ## Section 41

    No officer of the Department shall communicate to any person the farm income or the loan arrears of a producer. The Department may publish the irrigation method.
  columns:
    farm_income: {type: money, level: high}
    loan_arrears: {type: money, level: high}
    irrigation_method: {type: category, level: low}
- id: prohibition-d2
  kind: prohibition
  policy: |
    ## Parking permits

    It is unlawful to release the registration plate or the blue badge status of a permit holder. There is no restriction on publishing the parking zone.
  columns:
    registration_plate: {type: code, level: high}
    blue_badge: {type: boolean, level: high}
    parking_zone: {type: category, level: low}
- id: prohibition-d3
  kind: prohibition
  policy: |
    ## 16. Restrictions

    Neither party shall sell, license or otherwise make available the customer's date of birth or points balance. Either party may disclose the store format to the public.
  columns:
    date_of_birth: {type: date, level: high}
    points_balance: {type: integer, level: high}
    store_format: {type: category, level: low}
- id: synonym-d1
  kind: synonym
  policy: |
    ## Whereabouts

    The Operator shall not disclose a passenger's location. The price of a journey may be published. Passenger data shall be deleted after two years.
  columns:
    pickup_latitude: {type: latitude, level: high}
    pickup_longitude: {type: longitude, level: high}
    fare_paid: {type: money, level: low}
- id: synonym-d2
  kind: synonym
  policy: |
    ## Our homes

    The size of a dwelling and when it was constructed may be published. Money that a tenant owes us may not be disclosed.
  columns:
    floor_area_m2: {type: number, level: low}
    year_built: {type: integer, level: low}
    arrears_balance: {type: money, level: high}
- id: synonym-d3
  kind: synonym
  policy: |
    ## Creditworthiness

    Assessments of a customer's creditworthiness, and the customer's earnings, must not be disclosed. Customer data shall be held in the bank's own data centre.
  columns:
    bureau_score: {type: integer, level: high}
    declared_income: {type: money, level: high}
    account_type:
      type: category
      level: medium
      accept: [high]
- id: synonym-d4
  kind: synonym
  policy: |
    ## Livestock

    The number of animals a member keeps must not be revealed. What a member grows may be published. Member data is backed up each night.
  columns:
    flock_size: {type: integer, level: high}
    cattle_headcount: {type: integer, level: high}
    main_crop: {type: category, level: low}
- id: permission-d1
  kind: permission
  policy: |
    ## Timetable feed

    Route number, vehicle type and delay minutes are open data. Anyone may copy and reuse them for any purpose.
  columns:
    route_number: {type: category, level: low}
    vehicle_type: {type: category, level: low}
    delay_minutes: {type: integer, level: low}
- id: permission-d2
  kind: permission
  policy: |
    ## Product information

    Brand, shelf price and country of origin are not confidential and can be shared with anyone.
  columns:
    brand: {type: category, level: low}
    shelf_price: {type: money, level: low}
    country_of_origin: {type: category, level: low}
    refund_amount: {type: money, level: high, silent: true}
- id: permission-d3
  kind: permission
  policy: |
    ## Water quality

    The Undertaker has no objection to the publication of water hardness or pipe material. Leak reports may be circulated within the Undertaker's own organisation.
  columns:
    water_hardness: {type: number, level: low}
    pipe_material: {type: category, level: low}
    leak_reports: {type: integer, level: medium}
- id: language-d1
  kind: language
  policy: |
    ## Customer records

    Customer data may be provided to the meter reading contractor.

    ## Condiciones para clientes en España

    Queda prohibido revelar el importe facturado o el consumo anual del cliente.
  columns:
    amount_billed: {type: money, level: high}
    annual_consumption_kwh: {type: number, level: high}
    meter_type:
      type: category
      level: medium
      accept: [high]
