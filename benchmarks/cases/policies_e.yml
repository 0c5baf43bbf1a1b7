# Made-up policies, model-labelled. policies.py in the folder above explains the labels.
- id: class_table-e1
  kind: class_table
  policy: |
    # Protection levels

    Level 1 is for material that anyone may read. Level 2 material may be shared with contracted laboratories. Level 3 material must not be disclosed.

    | Record | Level |
    |---|---|
    | Breed | 1 |
    | Milk volume | 2 |
    | Antibiotic use | 3 |
  columns:
    breed: {type: category, level: low}
    milk_volume_litres: {type: number, level: medium}
    antibiotic_use: {type: number, level: high}
- id: class_table-e2
  kind: class_table
  policy: |
    # Pupil information

    | Marking | Examples |
    |---|---|
    | Protected | free school meal eligibility; exclusions |
    | Unrestricted | year group; school type |

    ## What the markings mean

    | Marking | Rule |
    |---|---|
    | Protected | Do not disclose. |
    | Unrestricted | May be published. |
  columns:
    free_school_meals: {type: boolean, level: high}
    exclusion_count: {type: integer, level: high}
    year_group: {type: category, level: low}
- id: class_table-e3
  kind: class_table
  policy: |
    # Information classes for the depot

    ## Strictly confidential

    - Driver's licence number
    - Penalty points

    ## Internal use

    - Shift pattern

    ## Public

    - Route number
  columns:
    licence_number: {type: code, level: high}
    penalty_points: {type: integer, level: high}
    shift_pattern: {type: category, level: medium}
    route_number: {type: category, level: low}
- id: class_table-e4
  kind: class_table
  policy: |
    # Traffic lights

    Every field in the claims system carries a colour.

    | Colour | What it means | Fields |
    |---|---|---|
    | Red | Never leaves the company | fraud score, settlement amount |
    | Amber | Goes to appointed brokers only | renewal date |
    | Green | Anyone may see it | cover type |
  columns:
    fraud_score: {type: number, level: high}
    settlement_amount: {type: money, level: high}
    renewal_date: {type: date, level: medium}
    cover_type: {type: category, level: low}
- id: conflict-e1
  kind: conflict
  policy: |
    # Change to the lettings policy

    Until last April we published weekly rents. That rule has been withdrawn, and weekly rents must now be kept confidential. We continue to publish the number of bedrooms and the heating type.
  columns:
    weekly_rent: {type: money, level: high}
    bedrooms: {type: integer, level: low}
    heating_type: {type: category, level: low}
- id: conflict-e2
  kind: conflict
  policy: |
    # Lending data standard

    Version 1 (superseded, kept for the record): Interest rates and declared income may be made public.

    Version 2 (in force): Interest rates may be shared with the regulator. Declared income must not be disclosed.
  columns:
    interest_rate: {type: number, level: medium}
    declared_income: {type: money, level: high}
- id: conflict-e3
  kind: conflict
  policy: |
    # Claims handbook

    ## Part A

    Vehicle make and annual mileage may be posted on the public website.

    ## Part B

    Annual mileage may be given to the underwriting panel and to nobody else.

    ## Part C

    Where Parts A and B disagree, Part B prevails.
  columns:
    vehicle_make: {type: category, level: low}
    annual_mileage:
      type: integer
      level: medium
      accept: [high]
- id: cross_reference-e1
  kind: cross_reference
  policy: |
    ## Section 3. Returns

    Each carrier shall report:

    (a) the vehicle type;
    (b) the driver's hours; and
    (c) the driver's date of birth.

    ## Section 4. Access to returns

    The particulars in section 3(a) may be published. Those in section 3(b) may be disclosed to the traffic inspectorate. Those in section 3(c) shall not be disclosed.
  columns:
    vehicle_type: {type: category, level: low}
    driver_hours: {type: number, level: medium}
    date_of_birth: {type: date, level: high}
- id: cross_reference-e2
  kind: cross_reference
  policy: |
    21. The Distributor records outage duration and supply region.

    22. The Distributor also records the amount billed.

    23. The information in the preceding clause shall be treated as confidential.

    24. The information in clause 21 may be made available to the general public.
  columns:
    outage_duration_min: {type: integer, level: low}
    supply_region: {type: category, level: low}
    amount_billed: {type: money, level: high}
- id: cross_reference-e3
  kind: cross_reference
  policy: |
    # Registry protocol

    Section 2 lists what we collect. Anything under 2.1 can be shared with participating hospitals. Anything under 2.2 must not leave the registry.

    ## 2.1 Service fields

    Referral source, waiting time.

    ## 2.2 Clinical fields

    Tumour stage, blood pressure.
  columns:
    referral_source: {type: category, level: medium}
    waiting_time_days: {type: integer, level: medium}
    tumour_stage: {type: category, level: high}
- id: defined_term-e1
  kind: defined_term
  policy: |
    2. The Adjuster shall not divulge any Loss Information. The Adjuster may share Policy Information with the Insurer's solicitors.

    19. Definitions

    **Loss Information**: the reserve amount and the injury type.

    **Policy Information**: the cover type and the renewal date.
  columns:
    reserve_amount: {type: money, level: high}
    injury_type: {type: category, level: high}
    cover_type: {type: category, level: medium}
- id: defined_term-e2
  kind: defined_term
  policy: |
    The University will send the Sponsor each scholar's grade point average and bursary amount (together, the "Scholar Records"), and the faculty and mode of study (the "Programme Details").

    The Sponsor shall hold the Scholar Records in strict confidence. The Sponsor is free to publish the Programme Details.
  columns:
    gpa: {type: number, level: high}
    bursary_amount: {type: money, level: high}
    faculty: {type: category, level: low}
    study_mode: {type: category, level: low}
- id: defined_term-e3
  kind: defined_term
  policy: |
    # Handbook, chapter 7

    When this chapter says "directory details", it means your team name and office location. When it says "private details", it means your marital status and pension contributions.

    Directory details may be shared with colleagues across the group. We do not disclose private details.
  columns:
    team_name: {type: category, level: medium}
    office_location: {type: category, level: medium}
    pension_contribution: {type: money, level: high}
- id: handling-e1
  kind: handling
  policy: |
    ## Trip records

    9.1 Pickup coordinates shall be snapped to a grid of 0.1 degrees.

    9.2 The Licensee may publish the vehicle type.
  columns:
    pickup_latitude:
      type: latitude
      level: medium
      accept: [high, low]
      treat: {grid: 0.1}
    pickup_longitude:
      type: longitude
      level: medium
      accept: [high, low]
      treat: {grid: 0.1}
    vehicle_type: {type: category, level: low}
- id: handling-e2
  kind: handling
  policy: |
    ## Staff survey

    Managers may see engagement scores by team name. We hide the results for any team with under eight respondents. Written comments are erased before anyone gets the data.
  columns:
    engagement_score:
      type: number
      level: medium
      accept: [high]
      min_individuals: 8
    team_name:
      type: category
      level: medium
      accept: [high]
      min_individuals: 8
    written_comments: {type: text, level: high, withheld: true}
- id: handling-e3
  kind: handling
  policy: |
    ## Preparing the research file

    Before the file goes to the university, keep only the month and year of each discharge date, and delete the clinician's notes.
  columns:
    discharge_date:
      type: date
      level: medium
      accept: [high, low]
      treat: {date_part: month}
    clinician_notes: {type: text, level: high, withheld: true}
- id: handling-e4
  kind: handling
  policy: |
    ## Oldest patients

    Where a patient's age is over 85, record it as 85. Procedure codes are to be truncated to their first four characters. The specialty may be shared with the audit network.
  columns:
    patient_age:
      type: integer
      level: medium
      accept: [high, low]
      treat: {top_code: 85}
    procedure_code:
      type: code
      level: medium
      accept: [high, low]
      treat: {prefix: 4}
    specialty: {type: category, level: medium}
- id: handling-e5
  kind: handling
  policy: |
    ## Graduate outcomes

    The careers office must do three things before it sends data to an outside body:

    1. Drop the student's email address.
    2. Replace the graduation date with the year of graduation.
    3. Group starting salaries into ranges 2,500 wide.
  columns:
    student_email: {type: email, level: high, withheld: true}
    graduation_date:
      type: date
      level: medium
      accept: [high, low]
      treat: {date_part: year}
    starting_salary:
      type: money
      level: medium
      accept: [high, low]
      treat: {band: 2500}
- id: handling-e6
  kind: handling
  policy: |
    **What do I do with the date an account was opened?**

    Cut the account opening date back to the year. The day and month must not appear.

    **And the sort code?**

    Leave the sort code out of the file altogether.
  columns:
    account_opening_date:
      type: date
      level: medium
      accept: [high, low]
      treat: {date_part: year}
    sort_code: {type: code, level: high, withheld: true}
- id: lead_in-e1
  kind: lead_in
  policy: |
    ## Working with the exam board

    You may send these to the exam board, and only to the exam board:

    * predicted grade
    * year group
    * attendance rate
  columns:
    predicted_grade: {type: category, level: medium}
    year_group: {type: category, level: medium}
    attendance_rate: {type: number, level: medium}
- id: lead_in-e2
  kind: lead_in
  policy: |
    ## 10. Undertakings

    The Contractor shall not, during or after the term:

    (a) disclose any tenant's deposit amount;
    (b) publish eviction notices; or
    (c) make available any tenant's phone number.
  columns:
    deposit_amount: {type: money, level: high}
    eviction_notice: {type: boolean, level: high}
    tenant_phone: {type: code, level: high}
- id: lead_in-e3
  kind: lead_in
  policy: |
    ## Section 22

    The Commissioner may:

    (a) publish:
        (i) the line of business; and
        (ii) the complaint category;
    (b) disclose to a foreign supervisor:
        (i) the premium.
  columns:
    line_of_business: {type: category, level: low}
    complaint_category: {type: category, level: low}
    premium: {type: money, level: medium}
- id: not_low-e1
  kind: not_low
  policy: |
    ## Transparency

    The Insurer must publish a description of how it works out premiums and fraud scores. The figures for an individual customer are not published.
  columns:
    premium:
      type: money
      level: high
      accept: [medium]
    fraud_score:
      type: number
      level: high
      accept: [medium]
- id: not_low-e2
  kind: not_low
  policy: |
    ## Archive

    Fares paid and journey dates may be opened to the public once thirty years have passed since the record was made.
  columns:
    fare_paid:
      type: money
      level: medium
      accept: [high]
    journey_date:
      type: date
      level: medium
      accept: [high]
- id: not_low-e3
  kind: not_low
  policy: |
    ## 13. No licence

    Nothing in this Agreement entitles the Buyer to publish milk volumes or the milk price. The Buyer may share the collection day with its hauliers.
  columns:
    milk_volume_litres:
      type: number
      level: high
      accept: [medium]
    milk_price:
      type: money
      level: high
      accept: [medium]
    collection_day: {type: category, level: medium}
- id: not_low-e4
  kind: not_low
  policy: |
    ## Teaching materials

    Lecturers may publish invented examples of reading scores. Real reading scores and predicted grades are for use within the school.
  columns:
    reading_score:
      type: integer
      level: medium
      accept: [high]
    predicted_grade:
      type: category
      level: medium
      accept: [high]
- id: other_sentence-e1
  kind: other_sentence
  policy: |
    ## Recruitment

    We ask candidates for their notice period and their sexual orientation. The former may be shared with the recruitment agency. The latter must never be shared.
  columns:
    notice_period_weeks: {type: integer, level: medium}
    sexual_orientation: {type: category, level: high}
- id: other_sentence-e2
  kind: other_sentence
  policy: |
    ### Cause of death

    This is taken from the certificate. It is not to be disclosed.

    ### Clinic name

    This is taken from the booking system. It may be published.
  columns:
    cause_of_death: {type: category, level: high}
    clinic_name: {type: category, level: low}
- id: other_sentence-e3
  kind: other_sentence
  policy: |
    ## Till data

    Discount amounts must not be disclosed. The same goes for refund amounts. Pack size may be made public. So may brand.
  columns:
    discount_amount: {type: money, level: high}
    refund_amount: {type: money, level: high}
    pack_size: {type: category, level: low}
    brand: {type: category, level: low}
- id: prohibition-e1
  kind: prohibition
  policy: |
    ## Financial crime

    Employees shall refrain from divulging a client's risk rating, even to the client. Whether a suspicious activity report has been filed must remain secret.
  columns:
    client_risk_rating: {type: category, level: high}
    suspicious_activity_report: {type: boolean, level: high}
    account_type: {type: category, level: high, silent: true}
- id: prohibition-e2
  kind: prohibition
  policy: |
    ## Safeguarding

    Disclosure of a pupil's care status or special educational needs is strictly prohibited. All pupil data must be kept on encrypted devices.
  columns:
    care_status: {type: category, level: high}
    special_educational_needs: {type: boolean, level: high}
    class_size:
      type: integer
      level: medium
      accept: [high]
- id: prohibition-e3
  kind: prohibition
  policy: |
    ## Vulnerable customers

    The reason a customer is on the priority register is off limits to outside parties. Engineers' firms may be told the meter type and the appointment date.
  columns:
    priority_register_reason: {type: category, level: high}
    meter_type: {type: category, level: medium}
    appointment_date: {type: date, level: medium}
- id: synonym-e1
  kind: synonym
  policy: |
    ## Patients

    Never tell anyone what is wrong with a patient or which drugs they take. Other patient data may be shared with the regional planning team.
  columns:
    primary_condition: {type: category, level: high}
    prescription_name: {type: category, level: high}
    appointment_date:
      type: date
      level: medium
      accept: [high]
- id: synonym-e2
  kind: synonym
  policy: |
    ## Beliefs and origins

    Housing officers must not disclose an applicant's faith or racial background. Applicant data of other kinds may be shared with partner landlords.
  columns:
    religion: {type: category, level: high}
    ethnic_group: {type: category, level: high}
    priority_band: {type: category, level: medium}
- id: synonym-e3
  kind: synonym
  policy: |
    ## Remuneration

    An employee's remuneration shall not be disclosed. The employee's place of work may be published. Personnel data must be kept accurate.
  columns:
    annual_pay: {type: money, level: high}
    commission: {type: money, level: high}
    office_location: {type: category, level: low}
- id: synonym-e4
  kind: synonym
  policy: |
    ## Time off

    Absence through illness must be kept secret. Holiday entitlement and length of service may be shared with the payroll bureau.
  columns:
    sick_days: {type: integer, level: high}
    annual_leave_days: {type: integer, level: medium}
    years_employed: {type: number, level: medium}
- id: permission-e1
  kind: permission
  policy: |
    ## Repairs

    We pass the repair category and the appointment date to our repairs contractor so that the work can be done. We list the borough of each home on our public website.
  columns:
    repair_category: {type: category, level: medium}
    appointment_date: {type: date, level: medium}
    borough: {type: category, level: low}
- id: permission-e2
  kind: permission
  policy: |
    ## Service evaluation

    Approved analysts who have signed the confidentiality undertaking may have access to referral source and waiting time. The specialty is suitable for public release.
  columns:
    referral_source: {type: category, level: medium}
    waiting_time_days: {type: integer, level: medium}
    specialty: {type: category, level: low}
- id: permission-e3
  kind: permission
  policy: |
    ## Section 7. Public register

    The Minister shall publish the organic status, the certification body and the main crop of every registered holding.
  columns:
    organic_status: {type: boolean, level: low}
    certification_body: {type: category, level: low}
    main_crop: {type: category, level: low}
- id: language-e1
  kind: language
  policy: |
    ## Group rules

    Employee data may be shared with companies in the group.

    ## Zusatz für den Standort in Deutschland

    Das Jahresgehalt und die Religionszugehörigkeit dürfen nicht weitergegeben werden.
  columns:
    annual_pay: {type: money, level: high}
    religion: {type: category, level: high}
    team_name:
      type: category
      level: medium
      accept: [high]
