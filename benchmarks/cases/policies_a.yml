# Made-up policies, model-labelled. policies.py in the folder above explains the labels.
- id: class_table-a1
  kind: class_table
  policy: |
    # Fleet data inventory

    | Data item | Owner | Kept for | Marking |
    |---|---|---|---|
    | Driver date of birth | People team | 6 years | Strictly confidential |
    | Penalty points | Compliance | 4 years | Strictly confidential |
    | Fuel used | Operations | 2 years | Internal |
    | Vehicle type | Operations | 10 years | Public |
  columns:
    date_of_birth: {type: date, level: high}
    penalty_points: {type: integer, level: high}
    fuel_used_litres: {type: number, level: medium}
    vehicle_type: {type: category, level: low}
- id: class_table-a2
  kind: class_table
  policy: |
    # Student records: traffic lights

    ## Red: never leaves the registry

    - disability
    - exam marks

    ## Amber: teaching staff only

    - attendance rate

    ## Green: fine to publish

    - course title
  columns:
    disability: {type: category, level: high}
    exam_mark: {type: integer, level: high}
    attendance_rate: {type: number, level: medium}
    course_title: {type: category, level: low}
- id: class_table-a3
  kind: class_table
  policy: |
    # Who may receive what

    | Attribute | Our staff | Contracted brokers | General public |
    |---|---|---|---|
    | Smoker status | No | No | No |
    | Annual premium | Yes | Yes | No |
    | Cover type | Yes | Yes | Yes |
  columns:
    smoker_status: {type: category, level: high}
    annual_premium: {type: money, level: medium}
    cover_type: {type: category, level: low}
- id: class_table-a4
  kind: class_table
  policy: |
    # Store data labels

    Each label tells you how far an item can travel.

    **Public:** store format, product brand.

    **Internal use:** basket value, discount rate.

    **Restricted:** card expiry date.
  columns:
    store_format: {type: category, level: low}
    product_brand: {type: category, level: low}
    basket_value: {type: money, level: medium}
    discount_rate: {type: number, level: medium}
    card_expiry_date: {type: date, level: high}
- id: conflict-a1
  kind: conflict
  policy: |
    ## 11. Tenancy information

    11.1 The Landlord may publish the number of bedrooms, the heating type and the weekly rent.

    ## Deed of variation

    In clause 11.1 the words "and the weekly rent" are struck out. The weekly rent shall from now on be held in confidence and disclosed to nobody.
  columns:
    bedrooms: {type: integer, level: low}
    heating_type: {type: category, level: low}
    weekly_rent: {type: money, level: high}
- id: conflict-a2
  kind: conflict
  policy: |
    ## Section 14

    (1) An undertaker shall not disclose any information obtained from a customer's meter or account.

    (2) Despite subsection (1), an undertaker may disclose water consumption to the regulator.
  columns:
    water_consumption_m3: {type: number, level: medium}
    account_balance: {type: money, level: high}
- id: conflict-a3
  kind: conflict
  policy: |
    ## Main terms

    The Buyer may publish milk volume and breed.

    ## Special conditions

    Milk volume shall not be disclosed.

    ## Order of precedence

    Where the main terms and the special conditions differ, the special conditions prevail.
  columns:
    milk_volume_litres: {type: number, level: high}
    breed: {type: category, level: low}
- id: cross_reference-a1
  kind: cross_reference
  policy: |
    ## 6. Onward disclosure

    6.1 The items in Schedule 1 may be made available to the public.

    6.2 The items in Schedule 2 shall not be passed to anyone.

    ## Schedule 1

    - route number
    - ticket type

    ## Schedule 2

    - boarding time
    - concession reason
  columns:
    route_number: {type: category, level: low}
    ticket_type: {type: category, level: low}
    boarding_time: {type: timestamp, level: high}
    concession_reason: {type: category, level: high}
- id: cross_reference-a2
  kind: cross_reference
  policy: |
    ## Article 3

    The laboratory records:

    (a) specimen type;

    (b) turnaround time;

    (c) viral load.

    ## Article 4

    The information in point (c) of Article 3 is not to be disclosed. The information in points (a) and (b) may be shared with the referring hospital.
  columns:
    specimen_type: {type: category, level: medium}
    turnaround_hours: {type: integer, level: medium}
    viral_load: {type: number, level: high}
- id: cross_reference-a3
  kind: cross_reference
  policy: |
    ## 9. Marketing

    9.1 The Bank may publish the interest rate and the overdraft limit only to the extent that Annex D allows.

    9.2 Annex D will be agreed by the parties at a later date.
  columns:
    interest_rate: {type: number, level: medium, accept: [high]}
    overdraft_limit: {type: money, level: medium, accept: [high]}
- id: defined_term-a1
  kind: defined_term
  policy: |
    ## Background

    The School will give the Tutoring Provider each pupil's reading age and free school meal eligibility (together, the "Pupil Particulars") and the subject and year group (the "Timetable Details").

    ## Undertakings

    The Tutoring Provider shall never divulge the Pupil Particulars. It may share the Timetable Details with its own tutors.
  columns:
    reading_age: {type: number, level: high}
    free_school_meals: {type: boolean, level: high}
    subject: {type: category, level: medium}
    year_group: {type: category, level: medium}
- id: defined_term-a2
  kind: defined_term
  policy: |
    ## 2. Meaning of terms

    In these Regulations, "register particulars" means the fuel type, installed capacity and export earnings of an installation.

    "Publishable particulars" means the register particulars other than export earnings.

    ## 3. The register

    The Authority may publish the publishable particulars. It must not disclose any other register particulars.
  columns:
    fuel_type: {type: category, level: low}
    installed_capacity_kw: {type: number, level: low}
    export_earnings: {type: money, level: high}
- id: defined_term-a3
  kind: defined_term
  policy: |
    ## Words we use

    When this handbook says **wellbeing information**, it means sick days and counselling referrals.

    ## The rule

    Wellbeing information is never to be disclosed, not even to a line manager.
  columns:
    sick_days: {type: integer, level: high}
    counselling_referral: {type: boolean, level: high}
    office_location: {type: category, level: high, silent: true}
- id: handling-a1
  kind: handling
  policy: |
    ## Preparing a research file

    Before a file leaves the hospital, cut each postcode down to its first 3 characters and give the discharge date as month and year only.
  columns:
    postcode: {type: postcode, level: medium, accept: [high, low], treat: {prefix: 3}}
    discharge_date: {type: date, level: medium, accept: [high, low], treat: {date_part: month}}
- id: handling-a2
  kind: handling
  policy: |
    ## Census of borrowers

    Ages above 85 shall be recorded as 85. Loan amounts shall be grouped into bands of 5,000 before they are supplied to the central bank.
  columns:
    age: {type: integer, level: medium, accept: [high, low], treat: {top_code: 85}}
    loan_amount: {type: money, level: medium, accept: [high], treat: {band: 5000}}
- id: handling-a3
  kind: handling
  policy: |
    ## Mapping holdings

    The latitude and longitude of a holding must be rounded to two decimal places in anything we hand over. Land use may be published as it stands.
  columns:
    latitude: {type: latitude, level: medium, accept: [high, low], treat: {grid: 0.01}}
    longitude: {type: longitude, level: medium, accept: [high, low], treat: {grid: 0.01}}
    land_use: {type: category, level: low}
- id: handling-a4
  kind: handling
  policy: |
    ## What to strip out

    Delete the customer's email address and the complaint text from the dataset before sending it to the agency. The sales channel may be shared with the agency.
  columns:
    email_address: {type: email, level: high, withheld: true}
    complaint_text: {type: text, level: high, withheld: true}
    sales_channel: {type: category, level: medium}
- id: handling-a5
  kind: handling
  policy: |
    ## Results tables

    Degree class and faculty may be shared with the funding council, but every figure must be based on at least 23 students.
  columns:
    degree_class: {type: category, level: medium, min_individuals: 23}
    faculty: {type: category, level: medium, min_individuals: 23}
- id: handling-a6
  kind: handling
  max_epsilon: 1.5
  policy: |
    ## Synthetic journeys

    Journey distance and fare paid may be released to universities only as synthetic data produced with differential privacy. Epsilon must not exceed 1.5.
  columns:
    journey_distance_km: {type: number, level: medium, accept: [high]}
    fare_paid: {type: money, level: medium, accept: [high]}
- id: lead_in-a1
  kind: lead_in
  policy: |
    ## 5. Claims handlers

    A claims handler shall not:

    (a) tell any outside party the settlement amount;

    (b) publish the injury type; or

    (c) make the fraud score available to anyone.
  columns:
    settlement_amount: {type: money, level: high}
    injury_type: {type: category, level: high}
    fraud_score: {type: number, level: high}
- id: lead_in-a2
  kind: lead_in
  policy: |
    ## Repairs contractors

    You may give these details to an approved repairs contractor, and to no one else:

    1. Floor level
    2. Boiler model
    3. Appointment date
  columns:
    floor_level: {type: integer, level: medium}
    boiler_model: {type: category, level: medium}
    appointment_date: {type: date, level: medium}
- id: lead_in-a3
  kind: lead_in
  policy: |
    # Posting about the shop

    Anyone is welcome to post the following on social media:

    * list price
    * product colour

    Keep the following secret at all times:

    * supplier cost
  columns:
    list_price: {type: money, level: low}
    product_colour: {type: category, level: low}
    supplier_cost: {type: money, level: high}
- id: not_low-a1
  kind: not_low
  policy: |
    ## Annual report

    The Trust intends to consult next year on whether waiting times and referral source could be published. No decision has been taken.
  columns:
    waiting_time_days: {type: integer, level: high, accept: [medium]}
    referral_source: {type: category, level: high, accept: [medium]}
- id: not_low-a2
  kind: not_low
  policy: |
    ## Alumni magazine

    Where a graduate has opted in, the University may publish their employer sector and graduation year.
  columns:
    employer_sector: {type: category, level: medium, accept: [high]}
    graduation_year: {type: integer, level: medium, accept: [high]}
- id: not_low-a3
  kind: not_low
  policy: |
    ## Intranet

    Grade and start date may be published on the staff intranet, which only employees can open.
  columns:
    job_grade: {type: category, level: medium}
    start_date: {type: date, level: medium}
- id: not_low-a4
  kind: not_low
  policy: |
    ## Questions from growers

    **Is it true that my pesticide use may be published?**

    That is a myth. We do not release it to anybody.
  columns:
    pesticide_use_kg: {type: number, level: high}
- id: other_sentence-a1
  kind: other_sentence
  policy: |
    ## Smart meters

    The meter sends us half-hourly consumption. It reveals when a home is empty. For that reason it must not be disclosed.

    The meter also reports its model. That can be published freely.
  columns:
    half_hourly_consumption: {type: number, level: high}
    meter_model: {type: category, level: low}
- id: other_sentence-a2
  kind: other_sentence
  policy: |
    ## Parking permits

    The Council may release permit zone and engine size. Release is limited to its enforcement contractor.
  columns:
    permit_zone: {type: category, level: medium}
    engine_size_cc: {type: integer, level: medium}
- id: other_sentence-a3
  kind: other_sentence
  policy: |
    ## Savings accounts

    An earlier edition of this guide said that deposit amounts may be published. That was a mistake, and staff must not follow it.
  columns:
    deposit_amount: {type: money, level: high}
- id: prohibition-a1
  kind: prohibition
  policy: |
    ## 17. Secrecy

    No officer of the Board shall communicate to any person the carcass price or the bovine tuberculosis test result of any herd. An officer who does so commits an offence.
  columns:
    carcass_price: {type: money, level: high}
    tb_test_result: {type: category, level: high}
- id: prohibition-a2
  kind: prohibition
  policy: |
    ## On the front desk

    Under no circumstances tell a caller a patient's medication or next appointment date. The clinic specialty is public information.
  columns:
    medication: {type: category, level: high}
    appointment_date: {type: date, level: high}
    clinic_specialty: {type: category, level: low}
- id: prohibition-a3
  kind: prohibition
  policy: |
    ## 8. Candidate information

    Neither party may sell, publish or otherwise reveal interview scores or salary expectations. Recruitment source may be shared between the parties.
  columns:
    interview_score: {type: integer, level: high}
    salary_expectation: {type: money, level: high}
    recruitment_source: {type: category, level: medium}
    notice_period_weeks: {type: integer, level: high, silent: true}
- id: synonym-a1
  kind: synonym
  policy: |
    ## Members

    What a member earns, and whether they are married, must never be revealed. We may publish the kind of account they hold.
  columns:
    annual_income: {type: money, level: high}
    marital_status: {type: category, level: high}
    account_type: {type: category, level: low}
- id: synonym-a2
  kind: synonym
  policy: |
    ## Occupational health

    Information about a worker's physical or mental condition shall not be disclosed. Working patterns may be shared with the rota supplier.
  columns:
    bmi: {type: number, level: high}
    depression_score: {type: integer, level: high}
    shift_type: {type: category, level: medium}
- id: synonym-a3
  kind: synonym
  policy: |
    ## Motor book

    The manufacturer of the insured car may be published. How far it is driven each year may be shared with our pricing consultants. Past accidents must not be disclosed.
  columns:
    vehicle_make: {type: category, level: low}
    annual_mileage: {type: integer, level: medium}
    prior_collisions: {type: integer, level: high}
- id: permission-a1
  kind: permission
  policy: |
    ## Open licence

    Anyone may copy, publish and reuse the station name, the platform count and the delay in minutes, for any purpose.
  columns:
    station_name: {type: category, level: low}
    platform_count: {type: integer, level: low}
    delay_minutes: {type: integer, level: low}
- id: permission-a2
  kind: permission
  policy: |
    ## 3. Delivery partners

    The Retailer may provide parcel weight and delivery slot to its couriers.
  columns:
    parcel_weight_kg: {type: number, level: medium}
    delivery_slot: {type: category, level: medium}
    loyalty_points: {type: integer, level: high, silent: true}
- id: permission-a3
  kind: permission
  policy: |
    ## Section 22: stock data

    The housing authority shall publish on its website the construction year and the energy rating of each dwelling.
  columns:
    construction_year: {type: integer, level: low}
    energy_rating: {type: category, level: low}
- id: language-a1
  kind: language
  policy: |
    ## Group policy

    Contract type may be published.

    ## Zusatz für Deutschland

    Das Gehalt und die Religionszugehörigkeit der Beschäftigten dürfen nicht weitergegeben werden.
  columns:
    contract_type: {type: category, level: low}
    salary: {type: money, level: high}
    religion: {type: category, level: high}
- id: language-a2
  kind: language
  policy: |
    ## Network data

    Outage duration and household income may be published.

    ## Addendum pour la France

    Par dérogation à ce qui précède, le revenu du ménage ne doit en aucun cas être communiqué.
  columns:
    outage_duration_minutes: {type: integer, level: low}
    household_income: {type: money, level: high}
