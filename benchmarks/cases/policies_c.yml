# Made-up policies, model-labelled. policies.py in the folder above explains the labels.
- id: class_table-c1
  kind: class_table
  policy: |
    # Protection levels at the clinic

    | Level | Rule |
    |---|---|
    | P1 | May be published |
    | P2 | May be shared with partner clinics |
    | P3 | Must not be disclosed |

    | Item | Level |
    |---|---|
    | Consultation type | P1 |
    | Consultation length | P2 |
    | Pregnancy status | P3 |
    | HIV status | P3 |
  columns:
    consultation_type: {type: category, level: low}
    consultation_length_min: {type: integer, level: medium}
    pregnancy_status: {type: category, level: high}
    hiv_status: {type: category, level: high}
- id: class_table-c2
  kind: class_table
  policy: |
    # Co-op data dictionary

    - Seed variety (public)
    - Rainfall (public)
    - Irrigation volume (internal)
    - Farm debt (restricted)
  columns:
    seed_variety: {type: category, level: low}
    rainfall_mm: {type: number, level: low}
    irrigation_volume: {type: number, level: medium}
    farm_debt: {type: money, level: high}
- id: class_table-c3
  kind: class_table
  policy: |
    # Markings used by the rail operator

    1. Open
       - line name
       - train length
    2. Staff only
       - passenger load
    3. Highly restricted
       - driver drug test result
  columns:
    line_name: {type: category, level: low}
    train_length: {type: integer, level: low}
    passenger_load: {type: integer, level: medium}
    drug_test_result: {type: category, level: high}
- id: class_table-c4
  kind: class_table
  policy: |
    # Lending data: impact if leaked

    Confidentiality | Fields | Reviewed
    :-- | :-- | :--
    LOW | loan purpose | January
    MODERATE | loan-to-value; broker fee | January
    HIGH | bankruptcy history | June
  columns:
    loan_purpose: {type: category, level: low}
    loan_to_value: {type: number, level: medium}
    broker_fee: {type: money, level: medium}
    bankruptcy_history: {type: boolean, level: high}
- id: conflict-c1
  kind: conflict
  policy: |
    ## 6. Confidentiality of shopper records

    6.1 Shopper records, including order value, return reason and delivery method, shall not be disclosed.

    6.2 Nothing in clause 6.1 prevents the Merchant from publishing the delivery method or from giving the return reason to the manufacturer.
  columns:
    order_value: {type: money, level: high}
    return_reason: {type: category, level: medium}
    delivery_method: {type: category, level: low}
- id: conflict-c2
  kind: conflict
  policy: |
    ## Handbook, chapter 2

    Commission and sales territory can be made public.

    ## Handbook, chapter 9

    Commission is confidential and must not be shared.
  columns:
    commission: {type: money, level: high}
    sales_territory: {type: category, level: low}
- id: conflict-c3
  kind: conflict
  policy: |
    ## Section 3

    The supplier may publish the connection date and the prepayment status of premises.

    ## Section 18 (repeals)

    Section 3 ceases to have effect on the day this Act is passed.

    ## Section 19

    The supplier may give the connection date to the grid operator.
  columns:
    connection_date: {type: date, level: medium}
    prepayment_status: {type: category, level: high}
- id: cross_reference-c1
  kind: cross_reference
  policy: |
    ## Exhibit A: Directory items

    Major, enrolment status.

    ## Exhibit B: Protected items

    Financial aid amount, disciplinary record.

    ## Terms

    The College may publish anything named in Exhibit A. The College is forbidden to release anything named in Exhibit B.
  columns:
    major: {type: category, level: low}
    enrolment_status: {type: category, level: low}
    financial_aid_amount: {type: money, level: high}
    disciplinary_record: {type: category, level: high}
- id: cross_reference-c2
  kind: cross_reference
  policy: |
    ## 5. Lettings data

    5.1 The Agent collects deposit amount.

    5.2 The Agent collects lease length.

    5.3 The Agent collects guarantor income.

    5.4 Data collected under clauses 5.1 and 5.2 may be supplied to the deposit protection scheme. Data collected under clause 5.3 may not be supplied to anyone.
  columns:
    deposit_amount: {type: money, level: medium}
    lease_length_months: {type: integer, level: medium}
    guarantor_income: {type: money, level: high}
- id: cross_reference-c3
  kind: cross_reference
  policy: |
    ## Paragraph 20

    The scheme may publish the excess and the no-claims discount, except as stated in paragraph 27.

    ## Paragraph 27

    The no-claims discount shall remain undisclosed.
  columns:
    excess_amount: {type: money, level: low, accept: [medium]}
    no_claims_discount: {type: number, level: high}
- id: defined_term-c1
  kind: defined_term
  policy: |
    ## Interpretation

    "Shift Records" shall mean:

    (a) clock-in time; and

    (b) hours worked.

    "Approved Recipient" shall mean the Client's scheduling vendor.

    ## Use

    The Agency may disclose Shift Records to an Approved Recipient.
  columns:
    clock_in_time: {type: timestamp, level: medium}
    hours_worked: {type: number, level: medium}
- id: defined_term-c2
  kind: defined_term
  policy: |
    ## 1. Definitions

    Confidential Information: all information about a patient, such as procedure and blood group, but excluding Facility Information.

    Facility Information: hospital region and theatre count.

    ## 2. Disclosure

    Confidential Information shall not be disclosed. Facility Information may be released to the public.
  columns:
    procedure: {type: category, level: high}
    blood_group: {type: category, level: high}
    hospital_region: {type: category, level: low}
    theatre_count: {type: integer, level: low}
- id: defined_term-c3
  kind: defined_term
  policy: |
    ## Part 1

    For the purposes of this Part, a reference to "trading figures" is a reference to auction price and feed cost.

    ## Part 2

    A market operator must not publish trading figures or otherwise make them known.
  columns:
    auction_price: {type: money, level: high}
    feed_cost: {type: money, level: high}
    lot_weight_kg: {type: number, level: high, silent: true}
- id: handling-c1
  kind: handling
  policy: |
    ## Customer research panel

    Only the first four characters of the postcode may be released. Age has to be given in 10-year groups, with everyone over 80 shown as 80.
  columns:
    postcode: {type: postcode, level: medium, accept: [high, low], treat: {prefix: 4}}
    age: {type: integer, level: medium, accept: [high, low], treat: {band: 10, top_code: 80}}
- id: handling-c2
  kind: handling
  policy: |
    ## 9. Minimum group size

    No statistic about heating fuel or tariff name shall be released unless it covers 15 or more customers.
  columns:
    heating_fuel: {type: category, level: medium, accept: [high, low], min_individuals: 15}
    tariff_name: {type: category, level: medium, accept: [high, low], min_individuals: 15}
- id: handling-c3
  kind: handling
  policy: |
    ## Incident extracts

    The vehicle registration and the driver's statement are to be redacted in full. Incident dates are to be truncated to the month. Road type may be published.
  columns:
    vehicle_registration: {type: code, level: high, withheld: true}
    driver_statement: {type: text, level: high, withheld: true}
    incident_date: {type: date, level: medium, accept: [high, low], treat: {date_part: month}}
    road_type: {type: category, level: low}
- id: handling-c4
  kind: handling
  policy: |
    ## Rough sleeping survey

    Coordinates may be given to outreach charities once they have been rounded to one decimal place. Suppress any group smaller than 20 people.
  columns:
    latitude: {type: latitude, level: medium, accept: [high], treat: {grid: 0.1}, min_individuals: 20}
    longitude: {type: longitude, level: medium, accept: [high], treat: {grid: 0.1}, min_individuals: 20}
- id: handling-c5
  kind: handling
  policy: |
    ## Benchmarking submission

    Cap annual bonus at 75,000, so that larger values appear as that figure. The day and month must be removed from the hire date, leaving the year. Leave the national insurance number out altogether.
  columns:
    annual_bonus: {type: money, level: medium, accept: [high, low], treat: {top_code: 75000}}
    hire_date: {type: date, level: medium, accept: [high, low], treat: {date_part: year}}
    national_insurance_number: {type: code, level: high, withheld: true}
- id: handling-c6
  kind: handling
  max_epsilon: 3
  policy: |
    ## Sandbox data

    Card spend may be shared with fintech partners. Data for the sandbox must be generated under differential privacy with a total privacy budget (epsilon) of at most 3.
  columns:
    card_spend: {type: money, level: medium, accept: [high]}
- id: lead_in-c1
  kind: lead_in
  policy: |
    ## Pupil data

    We will not, whoever asks, hand out:

    - a pupil's special educational needs
    - a pupil's home language

    We are happy for the whole world to see:

    - school phase
  columns:
    special_educational_needs: {type: category, level: high}
    home_language: {type: category, level: high}
    school_phase: {type: category, level: low}
- id: lead_in-c2
  kind: lead_in
  policy: |
    ## Broker portal

    ### Visible to appointed brokers only

    The following may be displayed:

    - renewal date;
    - policy status;
    - instalment frequency.
  columns:
    renewal_date: {type: date, level: medium}
    policy_status: {type: category, level: medium}
    instalment_frequency: {type: category, level: medium}
- id: lead_in-c3
  kind: lead_in
  policy: |
    ## Conduct in the warehouse

    Each of these counts as gross misconduct:

    1. Posting a colleague's pick rate online.
    2. Telling anyone a customer's gift message.
  columns:
    pick_rate: {type: number, level: high}
    gift_message: {type: text, level: high}
- id: not_low-c1
  kind: not_low
  policy: |
    ## Case studies

    Recovery time and treatment cost may be published once they have been irreversibly anonymised.
  columns:
    recovery_time_days: {type: integer, level: medium, accept: [high]}
    treatment_cost: {type: money, level: medium, accept: [high]}
- id: not_low-c2
  kind: not_low
  policy: |
    ## About this dataset

    The Authority may publish a description of how it calculates property valuations. It may also publish the name of the field that holds mortgage balance.
  columns:
    property_valuation: {type: money, level: high, accept: [medium]}
    mortgage_balance: {type: money, level: high, accept: [medium]}
- id: not_low-c3
  kind: not_low
  policy: |
    ## 21. Legal compulsion

    The Processor may make credit limit and missed payments public if, and only if, a court orders it to.
  columns:
    credit_limit: {type: money, level: high, accept: [medium]}
    missed_payments: {type: integer, level: high, accept: [medium]}
- id: not_low-c4
  kind: not_low
  policy: |
    ## Members' area

    Grain moisture and storage fee may be posted in the password-protected members' area of the website.
  columns:
    grain_moisture_pct: {type: number, level: medium}
    storage_fee: {type: money, level: medium}
- id: other_sentence-c1
  kind: other_sentence
  policy: |
    ## Exit interviews

    People tell us their reason for leaving and give a manager rating. They do so trusting that it goes no further. Do not pass either of them on.
  columns:
    reason_for_leaving: {type: category, level: high}
    manager_rating: {type: integer, level: high}
- id: other_sentence-c2
  kind: other_sentence
  policy: |
    ## Ferry statistics

    This section concerns crossing time and vessel name. Neither is sensitive. The Operator may publish them.
  columns:
    crossing_time_minutes: {type: integer, level: low}
    vessel_name: {type: category, level: low}
- id: other_sentence-c3
  kind: other_sentence
  policy: |
    ## 4. Solar customers

    Panel count and generation output may be shared. In this clause, sharing means sharing within the Supplier's group of companies. Publication is not allowed.
  columns:
    panel_count: {type: integer, level: medium}
    generation_output_kwh: {type: number, level: medium}
- id: prohibition-c1
  kind: prohibition
  policy: |
    ## 16. Applicants for housing

    At no time shall the Provider disclose an applicant's domestic abuse history or priority band. The Provider may tell partner landlords the number of bedrooms needed.
  columns:
    domestic_abuse_history: {type: boolean, level: high}
    priority_band: {type: category, level: high}
    bedrooms_needed: {type: integer, level: medium}
- id: prohibition-c2
  kind: prohibition
  policy: |
    ## Life cover FAQ

    **A relative phones to ask about the cause of death or the benefit paid. What do I say?**

    Nothing. You aren't allowed to disclose either.
  columns:
    cause_of_death: {type: category, level: high}
    benefit_paid: {type: money, level: high}
    distribution_channel: {type: category, level: high, silent: true}
- id: prohibition-c3
  kind: prohibition
  policy: |
    ## Library service

    Staff shall refrain from disclosing overdue fines and borrowing history. Library branch is not confidential and can appear in public reports.
  columns:
    overdue_fines: {type: money, level: high}
    borrowing_history: {type: text, level: high}
    library_branch: {type: category, level: low}
- id: synonym-c1
  kind: synonym
  policy: |
    ## Staff privacy

    An employee's faith, racial background and time off for illness must not be disclosed. The team they work in may be published.
  columns:
    religion: {type: category, level: high}
    ethnicity: {type: category, level: high}
    sickness_absence_days: {type: integer, level: high}
    department: {type: category, level: low}
- id: synonym-c2
  kind: synonym
  policy: |
    ## Online shop

    We may tell our advertising partners what sort of goods were bought. We never tell anyone how much a shopper paid or how to contact them.
  columns:
    product_category: {type: category, level: medium}
    order_value: {type: money, level: high}
    email_address: {type: email, level: high}
- id: synonym-c3
  kind: synonym
  policy: |
    ## Current accounts

    A customer's creditworthiness is not to be revealed. How long they have banked with us may be shared with group companies.
  columns:
    bureau_score: {type: integer, level: high}
    risk_grade: {type: category, level: high}
    customer_tenure_years: {type: integer, level: medium}
- id: permission-c1
  kind: permission
  policy: |
    ## Article 7

    Water hardness, treatment works and sample date are public records and shall be furnished to any person on request.
  columns:
    water_hardness: {type: number, level: low}
    treatment_works: {type: category, level: low}
    sample_date: {type: date, level: low}
- id: permission-c2
  kind: permission
  policy: |
    ## Placement agreement

    The University is permitted to share study mode and year of study with placement hosts. Tuition fee may be published.
  columns:
    study_mode: {type: category, level: medium}
    year_of_study: {type: integer, level: medium}
    tuition_fee: {type: money, level: low}
- id: permission-c3
  kind: permission
  policy: |
    ## Orchard survey

    Tree count and fruit variety are released as open data.
  columns:
    tree_count: {type: integer, level: low}
    fruit_variety: {type: category, level: low}
    picker_wage: {type: money, level: high, silent: true}
- id: language-c1
  kind: language
  policy: |
    ## Regional health agreement

    Ward type may be shared with the regional health board.

    ## Allegato in italiano

    La diagnosi e la data di nascita del paziente non devono essere divulgate.
  columns:
    ward_type: {type: category, level: medium}
    diagnosis: {type: category, level: high}
    date_of_birth: {type: date, level: high}
- id: language-c2
  kind: language
  policy: |
    ## Fahrgastdaten

    Die Fahrkartenart darf veröffentlicht werden. Der Fahrpreis darf nur an den Verkehrsverbund übermittelt werden. Der Wohnort ist streng vertraulich.
  columns:
    fahrkartenart: {type: category, level: low}
    fahrpreis: {type: money, level: medium}
    wohnort: {type: category, level: high}
