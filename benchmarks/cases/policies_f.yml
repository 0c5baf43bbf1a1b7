# Made-up policies, model-labelled. policies.py in the folder above explains the labels.
- id: class_table-f1
  kind: class_table
  policy: |
    # Outpatient dataset

    | | Clinic name | Waiting time | Medication |
    |---|---|---|---|
    | Steward | Estates | Operations | Pharmacy |
    | Class | Public | Internal | Restricted |
  columns:
    clinic_name: {type: category, level: low}
    waiting_time_days: {type: integer, level: medium}
    medication: {type: category, level: high}
- id: class_table-f2
  kind: class_table
  policy: |
    # Student record: handling matrix

    | Data item | Public website | Partner colleges | Registry staff |
    |---|---|---|---|
    | Course title | Yes | Yes | Yes |
    | Attendance rate | No | Yes | Yes |
    | Disability status | No | No | No |
  columns:
    course_title: {type: category, level: low}
    attendance_rate: {type: number, level: medium}
    disability_status: {type: category, level: high}
- id: class_table-f3
  kind: class_table
  policy: |
    # How we label metering information

    **Secret:** prepayment debt and medical equipment at the property.

    **Staff only:** annual consumption.

    **Open:** meter type.

    Ask the data office if a label looks wrong.
  columns:
    prepayment_debt: {type: money, level: high}
    medical_equipment: {type: boolean, level: high}
    annual_consumption_kwh: {type: number, level: medium}
    meter_type: {type: category, level: low}
- id: class_table-f4
  kind: class_table
  policy: |
    # Appendix C: tenancy fields

    | Public | Internal | Restricted |
    |---|---|---|
    | number of bedrooms | weekly rent | housing benefit |
    | heating type | tenancy start date | eviction notices |
  columns:
    bedrooms: {type: integer, level: low}
    weekly_rent: {type: money, level: medium}
    housing_benefit: {type: money, level: high}
    eviction_notice: {type: boolean, level: high}
- id: conflict-f1
  kind: conflict
  policy: |
    ## Regulation 5 (revoked)

    An operator must not disclose route numbers or vehicle types.

    ## Regulation 5A

    Regulation 5 is revoked. An operator may publish route numbers and vehicle types. An operator must not disclose breath test results.
  columns:
    route_number:
      type: category
      level: low
      accept: [medium]
    vehicle_type:
      type: category
      level: low
      accept: [medium]
    breath_test_result: {type: category, level: high}
- id: conflict-f2
  kind: conflict
  policy: |
    ## Article 9

    No information about a holding shall be disclosed.

    ## Article 10

    By way of derogation from Article 9, the Registrar may publish the organic status and the main crop of a holding.
  columns:
    organic_status: {type: boolean, level: low}
    main_crop: {type: category, level: low}
    farm_income: {type: money, level: high}
- id: conflict-f3
  kind: conflict
  policy: |
    ## Original agreement

    6.1 The College may publish exam marks and course titles.

    ## Deed of variation

    In clause 6.1, the words "exam marks and" are struck out. Exam marks are confidential from the date of this deed.
  columns:
    exam_mark: {type: integer, level: high}
    course_title: {type: category, level: low}
- id: cross_reference-f1
  kind: cross_reference
  policy: |
    ## Annex I

    Premium, excess and cover type.

    ## Annex II

    Smoker status.

    ## Terms

    The Broker is permitted to pass the Annex I fields to its panel of insurers. The Annex II field is not to be passed to anyone.
  columns:
    premium: {type: money, level: medium}
    excess_amount: {type: money, level: medium}
    smoker_status: {type: boolean, level: high}
- id: cross_reference-f2
  kind: cross_reference
  policy: |
    ## 5. Use of the data

    5.1 The Landlord may publish the items in Schedule 1.

    5.2 The Landlord shall keep the items in Schedule 2 secret.

    ## Schedule 1

    - Energy rating
    - Year built

    ## Schedule 2

    - Deposit amount
    - Complaints against the tenant
  columns:
    energy_rating: {type: category, level: low}
    year_built: {type: integer, level: low}
    deposit_amount: {type: money, level: high}
    tenant_complaints: {type: integer, level: high}
- id: cross_reference-f3
  kind: cross_reference
  policy: |
    ## 8. Release of results

    8.1 The School may release reading scores only as Schedule 4 allows.

    8.2 The School may publish class size.

    ## Schedule 4

    Release is allowed to the local education authority, under a signed agreement.
  columns:
    reading_score:
      type: integer
      level: medium
      accept: [high]
    class_size: {type: integer, level: low}
- id: defined_term-f1
  kind: defined_term
  policy: |
    1.1 "Journey Information" means boarding stop, fare paid and ticket type, but does not include the travel card number.

    4.1 The Operator may provide Journey Information to the Transport Authority.

    4.2 Anything that is not Journey Information must not be disclosed.
  columns:
    boarding_stop: {type: category, level: medium}
    fare_paid: {type: money, level: medium}
    travel_card_number: {type: code, level: high}
- id: defined_term-f2
  kind: defined_term
  policy: |
    "Permitted Recipient" means a veterinary surgeon engaged by the Producer.

    "Herd Health Data" has the following meaning:

    (i) calving interval; and
    (ii) somatic cell count.

    Herd Health Data may be made available to a Permitted Recipient.
  columns:
    calving_interval_days: {type: integer, level: medium}
    somatic_cell_count: {type: integer, level: medium}
- id: defined_term-f3
  kind: defined_term
  policy: |
    Sensitive Resident Information ("SRI") covers immigration status and homelessness history. General Stock Information ("GSI") covers floor area.

    Officers may release GSI to the public. Under no circumstances may officers release SRI.
  columns:
    immigration_status: {type: category, level: high}
    homelessness_history: {type: boolean, level: high}
    floor_area_m2: {type: number, level: low}
- id: handling-f1
  kind: handling
  policy: |
    ## Schedule 6: privacy budget

    Any model trained on card spend or savings balances must satisfy differential privacy. The privacy budget (ε) shall not exceed 0.5. Card numbers shall be excluded from the training data.
  max_epsilon: 0.5
  columns:
    card_spend:
      type: money
      level: medium
      accept: [high]
    savings_balance:
      type: money
      level: medium
      accept: [high]
    card_number: {type: code, level: high, withheld: true}
- id: handling-f2
  kind: handling
  policy: |
    ## Maps

    Round the latitude and longitude of each farm to two decimal places before you share them. The main crop can be published.
  columns:
    farm_latitude:
      type: latitude
      level: medium
      accept: [high, low]
      treat: {grid: 0.01}
    farm_longitude:
      type: longitude
      level: medium
      accept: [high, low]
      treat: {grid: 0.01}
    main_crop: {type: category, level: low}
- id: handling-f3
  kind: handling
  policy: |
    ## Supplier reports

    Suppliers may receive brand and basket value. A report must combine no fewer than fifty shoppers in each line. Purchase times must be generalised to the calendar month.
  columns:
    brand:
      type: category
      level: medium
      accept: [high]
      min_individuals: 50
    basket_value:
      type: money
      level: medium
      accept: [high]
      min_individuals: 50
    purchase_time:
      type: timestamp
      level: medium
      accept: [high, low]
      treat: {date_part: month}
- id: handling-f4
  kind: handling
  policy: |
    # Treatments required before transfer

    | Field | Treatment |
    |---|---|
    | Hire date | Quarter only |
    | Annual pay | Bands of 5,000 |
    | Passport number | Remove |
  columns:
    hire_date:
      type: date
      level: medium
      accept: [high, low]
      treat: {date_part: quarter}
    annual_pay:
      type: money
      level: medium
      accept: [high, low]
      treat: {band: 5000}
    passport_number: {type: code, level: high, withheld: true}
- id: handling-f5
  kind: handling
  policy: |
    ## Household survey release

    Household earnings above 150,000 must be top-coded at 150,000. Tenure may be published.
  columns:
    household_earnings:
      type: money
      level: medium
      accept: [high, low]
      treat: {top_code: 150000}
    tenure: {type: category, level: low}
- id: handling-f6
  kind: handling
  policy: |
    ## Section 30. Fuel poverty returns

    (1) A return shall show no more of the supply postcode than its first two characters.

    (2) A return shall omit the meter serial number.

    (3) The heating type may be published.
  columns:
    supply_postcode:
      type: postcode
      level: medium
      accept: [high, low]
      treat: {prefix: 2}
    meter_serial_number: {type: code, level: high, withheld: true}
    heating_type: {type: category, level: low}
- id: lead_in-f1
  kind: lead_in
  policy: |
    ## Grower stories

    Once the grower has signed a release form:

    - farm income may be published;
    - the irrigation method may be published.
  columns:
    farm_income:
      type: money
      level: medium
      accept: [high]
    irrigation_method:
      type: category
      level: medium
      accept: [high]
- id: lead_in-f2
  kind: lead_in
  policy: |
    ## Discipline

    Each of these is gross misconduct:

    - Telling a journalist a patient's medication.
    - Posting test results online.
  columns:
    medication: {type: category, level: high}
    test_result: {type: category, level: high}
- id: lead_in-f3
  kind: lead_in
  policy: |
    ## Fleet records

    Fleet records may be shared with the maintenance contractor, with the exception of the following, which stay secret:

    - driver's home address
    - penalty points

    Fleet records also include the odometer reading.
  columns:
    driver_home_address: {type: text, level: high}
    penalty_points: {type: integer, level: high}
    odometer_reading: {type: integer, level: medium}
- id: not_low-f1
  kind: not_low
  policy: |
    ## Court orders

    The Bank may disclose savings balances and card spend where a court so orders or the law otherwise requires.
  columns:
    savings_balance:
      type: money
      level: high
      accept: [medium]
    card_spend:
      type: money
      level: high
      accept: [medium]
- id: not_low-f2
  kind: not_low
  policy: |
    ## Consultation paper

    The Board is considering whether exam marks and bursary amounts could be published in future. No decision has been taken. The faculty may already be published.
  columns:
    exam_mark:
      type: integer
      level: high
      accept: [medium]
    bursary_amount:
      type: money
      level: high
      accept: [medium]
    faculty: {type: category, level: low}
- id: not_low-f3
  kind: not_low
  policy: |
    ## Annual review

    The Association may publish the median weekly rent for each estate and the total of all service charges.
  columns:
    weekly_rent:
      type: money
      level: medium
      accept: [high]
    service_charge:
      type: money
      level: medium
      accept: [high]
- id: not_low-f4
  kind: not_low
  policy: |
    ## Prize draws

    We may announce the home town and the prize value of customers who win and who have opted in to publicity.
  columns:
    home_town:
      type: category
      level: medium
      accept: [high]
    prize_value:
      type: money
      level: medium
      accept: [high]
- id: other_sentence-f1
  kind: other_sentence
  policy: |
    ## Stock survey

    The survey notes each home's energy rating and floor area. Both may be published.

    It also notes the occupant's disability status. That must stay confidential.
  columns:
    energy_rating: {type: category, level: low}
    floor_area_m2: {type: number, level: low}
    disability_status: {type: category, level: high}
- id: other_sentence-f2
  kind: other_sentence
  policy: |
    ## Mortgage book

    The Servicer receives the property value and the interest rate for each loan. Such information may be provided to the rating agencies. It must be encrypted in transit.
  columns:
    property_value: {type: money, level: medium}
    interest_rate: {type: number, level: medium}
- id: other_sentence-f3
  kind: other_sentence
  policy: |
    ## Alumni

    Degree class and donation amount may be printed in the public yearbook. In each case the graduate has to agree in writing first.
  columns:
    degree_class:
      type: category
      level: medium
      accept: [high]
    donation_amount:
      type: money
      level: medium
      accept: [high]
- id: prohibition-f1
  kind: prohibition
  policy: |
    ## On the ward

    A patient's HIV status is nobody else's business, so keep it to yourself. Sharing pregnancy status is forbidden.
  columns:
    hiv_status: {type: category, level: high}
    pregnancy_status: {type: boolean, level: high}
    referral_source: {type: category, level: high, silent: true}
- id: prohibition-f2
  kind: prohibition
  policy: |
    ## References for former staff

    When a new employer calls, you may confirm the hire date and the leaving date. You are not allowed to reveal the reason for leaving or any disciplinary warnings.
  columns:
    hire_date: {type: date, level: medium}
    leaving_date: {type: date, level: medium}
    leaving_reason: {type: category, level: high}
    disciplinary_warnings: {type: integer, level: high}
- id: prohibition-f3
  kind: prohibition
  policy: |
    ## Underwriting

    At no time are genetic test results or body mass index to leave the underwriting department. The line of business is public information.
  columns:
    genetic_test_result: {type: category, level: high}
    bmi: {type: number, level: high}
    line_of_business: {type: category, level: low}
- id: synonym-f1
  kind: synonym
  policy: |
    ## Payouts

    What we paid out on a claim is confidential. What the customer pays for cover may be shared with the introducing broker. Customer data must be handled with care.
  columns:
    settlement_amount: {type: money, level: high}
    premium: {type: money, level: medium}
- id: synonym-f2
  kind: synonym
  policy: |
    ## Contact details

    The Merchant must not pass on any means of contacting a shopper. Other shopper data may be shared with the payment processor.
  columns:
    customer_email: {type: email, level: high}
    mobile_no: {type: code, level: high}
    basket_value: {type: money, level: medium}
- id: synonym-f3
  kind: synonym
  policy: |
    ## Academic performance

    How well a student is doing is confidential. The subject a student is studying may be made public. Student data has to be stored on university systems.
  columns:
    gpa: {type: number, level: high}
    exam_mark: {type: integer, level: high}
    course_title: {type: category, level: low}
- id: synonym-f4
  kind: synonym
  policy: |
    ## Usage

    How much gas or electricity a household uses is private and shall not be given out. Customer data may otherwise be shared with our billing agent.
  columns:
    annual_kwh: {type: number, level: high}
    gas_m3: {type: number, level: high}
    payment_method: {type: category, level: medium}
- id: permission-f1
  kind: permission
  policy: |
    **Can I put the course title and mode of study on our public web pages?**

    Yes. You do not need to ask anyone.

    **Can I send the enrolment date to the student loans agency?**

    Yes, you can.
  columns:
    course_title: {type: category, level: low}
    study_mode: {type: category, level: low}
    enrolment_date: {type: date, level: medium}
- id: permission-f2
  kind: permission
  policy: |
    ## Market statistics

    The Member authorises the Exchange to disclose the transaction currency and the payment channel to the public at large, and the transaction amount to the clearing house.
  columns:
    transaction_currency: {type: category, level: low}
    payment_channel: {type: category, level: low}
    transaction_amount: {type: money, level: medium}
- id: permission-f3
  kind: permission
  policy: |
    ## 6. Benefits administration

    The Company is entitled to give the pension provider each member's pension contribution, hire date and marital status.
  columns:
    pension_contribution: {type: money, level: medium}
    hire_date: {type: date, level: medium}
    marital_status: {type: category, level: medium}
- id: language-f1
  kind: language
  policy: |
    ## Claims sharing

    Policyholder data may be shared with our assistance partners.

    ## Dispositions pour la succursale française

    Le montant de la prime et la date de naissance de l'assuré ne doivent être communiqués à personne.
  columns:
    premium: {type: money, level: high}
    date_of_birth: {type: date, level: high}
    cover_type:
      type: category
      level: medium
      accept: [high]
