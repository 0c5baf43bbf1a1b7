# Made-up policies, model-labelled. policies.py in the folder above explains the labels.
- id: class_table-g1
  kind: class_table
  policy: |
    # Hotel group information classification

    | Class | Who may receive it | Examples |
    |---|---|---|
    | Restricted | Nobody outside the system of record | Passport numbers, guest dietary needs |
    | Confidential | Staff and contracted suppliers | Nightly rate paid, length of stay |
    | Public | Anyone | Room type, hotel star rating |
  columns:
    passport_number: {type: code, level: high}
    nightly_rate_paid: {type: money, level: medium}
    length_of_stay: {type: integer, level: medium}
    room_type: {type: category, level: low}
- id: class_table-g2
  kind: class_table
  policy: |
    Appendix C. Release schedule for water billing records

    | Field | Release to contractors | Release to the public |
    |---|---|---|
    | Arrears balance | No | No |
    | Meter reading | Yes | No |
    | Supply zone | Yes | Yes |
  columns:
    arrears_balance: {type: money, level: high}
    meter_reading: {type: number, level: medium}
    supply_zone: {type: category, level: low}
- id: class_table-g3
  kind: class_table
  policy: |
    # Credit union data tiers

    **Tier 1 (Highly Sensitive).** Disclosure is prohibited. Includes credit scores and taxpayer numbers.

    **Tier 2 (Business Use).** May be given to approved service providers. Includes loan amounts and account
    opening dates.

    **Tier 3 (Open).** No limits on distribution. Includes product names and branch locations.
  columns:
    credit_score: {type: integer, level: high}
    loan_amount: {type: money, level: medium}
    product_name: {type: category, level: low}
- id: class_table-g4
  kind: class_table
  policy: |
    Growers' cooperative: register of member data

    | Ref | Attribute | Source | Level |
    |---|---|---|---|
    | 01 | Main crop | Joining form | L0 |
    | 02 | Yield per hectare | Weighbridge | L1 |
    | 03 | Outstanding debt | Ledger | L2 |

    Key: L0 can be posted on the website. L1 goes to the cooperative's agronomists and buyers only. L2 is not
    given out.
  columns:
    main_crop: {type: category, level: low}
    yield_per_hectare: {type: number, level: medium}
    outstanding_debt: {type: money, level: high}
- id: class_table-g5
  kind: class_table
  policy: |
    # Labelling player data

    ### Secret
    Do not share, inside or outside the studio.
    * Chat messages
    * Parental control PINs

    ### Partners under NDA
    * In-game spend
    * Hours played

    ### Cleared for public release
    * Platform
    * Favourite game mode
  columns:
    chat_message: {type: text, level: high}
    hours_played: {type: number, level: medium}
    platform: {type: category, level: low}
- id: conflict-g1
  kind: conflict
  policy: |
    4.1 The Agency may publish a placed candidate's job title and day rate in its market reports.

    Amendment No. 2: Notwithstanding clause 4.1, day rates shall not be disclosed to any person. All other terms
    remain in force.
  columns:
    job_title: {type: category, level: low}
    day_rate: {type: money, level: high}
- id: conflict-g2
  kind: conflict
  policy: |
    # Race entries

    ## Results
    Finishing times, running club and age of each entrant may be published.

    ## Privacy
    An entrant's age is shared only with the timing company and the medical team.

    Where two parts of this policy disagree, follow the more protective one.
  columns:
    finish_time_minutes: {type: number, level: low}
    running_club: {type: category, level: low}
    age: {type: integer, level: medium}
- id: conflict-g3
  kind: conflict
  policy: |
    Claims data, including the settlement amount and the cause of loss, may be passed to our reinsurers. However,
    fraud indicators are never passed on, even though they form part of the claims data.
  columns:
    settlement_amount: {type: money, level: medium}
    fraud_indicator: {type: boolean, level: high}
- id: cross_reference-g1
  kind: cross_reference
  policy: |
    7. The Carrier may disclose the items in Part 1 of the Schedule to its ground handling agents. It shall not
    disclose the items in Part 2.

    SCHEDULE

    Part 1: seat number; number of checked bags.

    Part 2: fare paid; watch-list status.
  columns:
    checked_bags: {type: integer, level: medium}
    fare_paid: {type: money, level: high}
    watch_list_status: {type: category, level: high}
- id: cross_reference-g2
  kind: cross_reference
  policy: |
    Sec. 12. Records of licensed contractors.
    (a) The board shall record for each licensee:
      (1) the license class;
      (2) the license expiration date; and
      (3) the examination score.
    (b) Information described in subsection (a)(1) and (2) is open to public inspection.
    (c) Information described in subsection (a)(3) is confidential and may not be released.
  columns:
    license_class: {type: category, level: low}
    license_expiration_date: {type: date, level: low}
    exam_score: {type: integer, level: high}
- id: cross_reference-g3
  kind: cross_reference
  policy: |
    2.3 Monthly rent may be shared with the managing agent, and with no one else.
    2.4 Deposit amounts are subject to the same restriction as in paragraph 2.3.
    2.5 Eviction history must not be shared at all.
  columns:
    deposit_amount: {type: money, level: medium}
    eviction_history: {type: boolean, level: high}
- id: defined_term-g1
  kind: defined_term
  policy: |
    1.1 "Usage Data" means call duration, data volume and roaming country. "Subscriber Secrets" means the SIM
    unlock code and the voicemail PIN.

    5.2 The Operator may make Usage Data available to its Affiliates for network planning.

    5.3 The Operator shall not make Subscriber Secrets available to anyone.
  columns:
    call_duration: {type: integer, level: medium}
    roaming_country: {type: category, level: medium}
    sim_unlock_code: {type: code, level: high}
- id: defined_term-g2
  kind: defined_term
  policy: |
    The college designates a student's major and enrollment status as "directory information." Directory
    information may be released to the public without consent. Everything else in the education record, such as
    grade point average, may not be released.
  columns:
    major: {type: category, level: low}
    gpa: {type: number, level: high}
- id: defined_term-g3
  kind: defined_term
  policy: |
    The Dealer will collect the odometer reading and service date of each vehicle (together, the "Workshop
    Records") and the customer's monthly finance payment (the "Finance Details"). The Workshop Records may be
    supplied to the Manufacturer. Under no circumstances may the Finance Details be supplied to the Manufacturer
    or any other party.
  columns:
    odometer_reading: {type: integer, level: medium}
    monthly_finance_payment: {type: money, level: high}
- id: defined_term-g4
  kind: defined_term
  policy: |
    Interpretation. In these Regulations, "protected particulars" means the landed value of a catch and the
    position at which it was taken, but does not include the species.

    A fisheries officer must not disclose protected particulars. The species landed may be published.
  columns:
    landed_value: {type: money, level: high}
    catch_latitude: {type: latitude, level: high}
    species: {type: category, level: low}
- id: handling-g1
  kind: handling
  policy: |
    Pension scheme extracts may go to the scheme actuary. Before an extract is sent, annual salary must be
    grouped into bands of 10,000 and national insurance numbers must be removed.
  columns:
    annual_salary: {type: money, level: medium, accept: [high], treat: {band: 10000}}
    national_insurance_number: {type: code, level: high, withheld: true}
- id: handling-g2
  kind: handling
  policy: |
    # Birth cohort: conditions of access

    Approved researchers may receive the participant's date of birth, reduced to the year only, and postcode,
    cut to its first two characters. Interviewer notes are to be deleted from every release.
  columns:
    date_of_birth: {type: date, level: medium, accept: [high], treat: {date_part: year}}
    postcode: {type: postcode, level: medium, accept: [high], treat: {prefix: 2}}
    interviewer_notes: {type: text, level: high, withheld: true}
- id: handling-g3
  kind: handling
  policy: |
    The scooter operator may provide trip start coordinates to the city's transport department, provided that
    latitude and longitude are rounded to two decimal places.
  columns:
    start_latitude: {type: latitude, level: medium, accept: [high], treat: {grid: 0.01}}
    start_longitude: {type: longitude, level: medium, accept: [high], treat: {grid: 0.01}}
- id: handling-g4
  kind: handling
  policy: |
    Staff survey results. Engagement scores and intention to leave can be reported to department heads, but only
    for groups of at least 12 respondents.
  columns:
    engagement_score: {type: number, level: medium, accept: [high], min_individuals: 12}
    intention_to_leave: {type: boolean, level: medium, accept: [high], min_individuals: 12}
- id: handling-g5
  kind: handling
  policy: |
    Household electricity consumption and solar export may be released to university partners only through a
    differentially private mechanism. The total privacy loss (epsilon) shall not exceed 0.8.
  max_epsilon: 0.8
  columns:
    electricity_consumption_kwh: {type: number, level: medium, accept: [high]}
    solar_export_kwh: {type: number, level: medium, accept: [high]}
- id: handling-g6
  kind: handling
  policy: |
    When care home occupancy files are shared with the commissioning authority, residents' ages above 90 are to
    be recorded as 90, and admission dates are to be given as month and year, without the day.
  columns:
    resident_age: {type: integer, level: medium, accept: [high], treat: {top_code: 90}}
    admission_date: {type: date, level: medium, accept: [high], treat: {date_part: month}}
- id: handling-g7
  kind: handling
  policy: |
    Sending order data to the analytics vendor? Basket value is fine to include as it is. Strip out the shopper's
    email address and any delivery instructions first; those columns must not appear in the file, even hashed.
  columns:
    basket_value: {type: money, level: medium}
    shopper_email: {type: email, level: high, withheld: true}
    delivery_instructions: {type: text, level: high, withheld: true}
- id: language-g1
  kind: language
  policy: |
    # Weitergabe von Mitgliederdaten

    Die Bankverbindung der Mitglieder darf nicht weitergegeben werden. Der Monatsbeitrag darf ausschließlich an
    den Steuerberater des Vereins übermittelt werden. Die Sportart darf veröffentlicht werden.
  columns:
    bankverbindung: {type: code, level: high}
    monatsbeitrag: {type: money, level: medium}
    sportart: {type: category, level: low}
- id: language-g2
  kind: language
  policy: |
    Artículo 6. Queda prohibida la divulgación de los ingresos familiares de los solicitantes. El tipo de beca
    concedida podrá publicarse en el portal de transparencia.
  columns:
    household_income: {type: money, level: high}
    scholarship_type: {type: category, level: low}
- id: lead_in-g1
  kind: lead_in
  policy: |
    Library staff shall not reveal any of the following about a borrower:

    (a) titles borrowed;
    (b) fines owed; or
    (c) searches made in the catalogue.

    The following may be included in the published annual report:

    (a) home branch;
    (b) membership type.
  columns:
    title_borrowed: {type: category, level: high}
    fines_owed: {type: money, level: high}
    home_branch: {type: category, level: low}
- id: lead_in-g2
  kind: lead_in
  policy: |
    ## What we pass to the couriers who deliver for us

    So that your flowers arrive on time, we give our delivery partners:

    - the delivery postcode
    - the delivery date
    - the parcel weight

    ## What we never pass to anyone

    - the card number you paid with
  columns:
    delivery_postcode: {type: postcode, level: medium}
    card_number: {type: code, level: high}
- id: lead_in-g3
  kind: lead_in
  policy: |
    9.4 The Subcontractor may, in respect of each operative on the Site:
      9.4.1 report hours worked to the Main Contractor; and
      9.4.2 state the operative's trade in publicity material or otherwise make it public,
    but shall not:
      9.4.3 disclose the result of any drug or alcohol test.
  columns:
    hours_worked: {type: number, level: medium}
    trade: {type: category, level: low}
    drug_test_result: {type: category, level: high}
- id: not_low-g1
  kind: not_low
  policy: |
    We are an open company. Every employee can look up any colleague's job level and bonus on the intranet, and
    may discuss them freely with other staff. They are not for circulation outside the business.
  columns:
    job_level: {type: category, level: medium}
    bonus: {type: money, level: medium}
- id: not_low-g2
  kind: not_low
  policy: |
    A donor's gift amount may be published in the museum's annual review if the donor has agreed in writing.
    The fund supported may be published in all cases.
  columns:
    gift_amount: {type: money, level: medium, accept: [high]}
    fund_supported: {type: category, level: low}
- id: not_low-g3
  kind: not_low
  policy: |
    Although property purchase prices can often be found in public registers, the firm does not disclose the
    purchase price paid by any client. Completion dates are retained for twelve years and backed up nightly.
  columns:
    purchase_price: {type: money, level: high}
    completion_date: {type: date, level: high}
- id: not_low-g4
  kind: not_low
  policy: |
    The transit authority may furnish fare card balances and boarding times to a public body that requests them
    for an audit of public funds. Nothing in this section makes such information a public record.
  columns:
    fare_card_balance: {type: money, level: medium}
    boarding_time: {type: timestamp, level: medium}
- id: other_sentence-g1
  kind: other_sentence
  policy: |
    Our veterinary practices record the species of each pet. We are happy for this to be made public. They also
    record the owner's unpaid balance. That figure must not be given to anyone.
  columns:
    pet_species: {type: category, level: low}
    unpaid_balance: {type: money, level: high}
- id: other_sentence-g2
  kind: other_sentence
  policy: |
    Each haul truck carries a monitor that logs the operator's fatigue score and harsh braking events. The logs
    are uploaded at the end of every shift. Such information may be shared with the mine's safety consultant,
    subject to a signed confidentiality undertaking.
  columns:
    fatigue_score: {type: number, level: medium, accept: [high]}
    harsh_braking_events: {type: integer, level: medium}
- id: other_sentence-g3
  kind: other_sentence
  policy: |
    Q: An advertiser has asked for subscribers' viewing history. Can I send it?
    A: No. It is never shared.

    Q: What about the subscription plan?
    A: Yes, as long as the advertiser has signed our data terms.
  columns:
    viewing_history: {type: category, level: high}
    subscription_plan: {type: category, level: medium}
- id: permission-g1
  kind: permission
  policy: |
    The tree species, planting date and trunk diameter recorded in the street tree survey are released as open
    data. Anyone may copy, publish and reuse them for any purpose.
  columns:
    tree_species: {type: category, level: low}
    trunk_diameter_cm: {type: number, level: low}
- id: permission-g2
  kind: permission
  policy: |
    The Franchisee is entitled to disclose members' visit counts and membership tier to the Franchisor and to its
    own professional advisers, in each case on a need-to-know basis.
  columns:
    visit_count: {type: integer, level: medium}
    membership_tier: {type: category, level: medium}
    body_fat_percentage: {type: number, level: high}
- id: permission-g3
  kind: permission
  policy: |
    The Commissioner shall make available to the public, on the Department's website, the inspection grade and
    inspection date of each food establishment. The Commissioner may share an establishment's gross receipts
    with the state tax authority.
  columns:
    inspection_grade: {type: category, level: low}
    gross_receipts: {type: money, level: medium}
- id: permission-g4
  kind: permission
  policy: |
    You don't need sign-off to quote a reviewer's star rating in a blog post or press release. Ticket prices
    paid can go to the promoter of the show concerned.
  columns:
    star_rating: {type: integer, level: low}
    ticket_price_paid: {type: money, level: medium}
- id: prohibition-g1
  kind: prohibition
  policy: |
    No officer or employee of the Bureau shall divulge, or make known in any manner, the amount of benefit paid
    to a claimant or the reason for separation from employment. The local office handling a claim is a matter of
    public record.
  columns:
    benefit_amount: {type: money, level: high}
    separation_reason: {type: category, level: high}
    local_office: {type: category, level: low}
- id: prohibition-g2
  kind: prohibition
  policy: |
    The Supplier shall hold unit costs and rebate percentages in strict confidence and shall not sell, license,
    transfer or otherwise communicate them to any person. This obligation survives termination.
  columns:
    unit_cost: {type: money, level: high}
    rebate_percentage: {type: number, level: high}
- id: prohibition-g3
  kind: prohibition
  policy: |
    A player's self-exclusion status is off limits for every export, report and partner feed. Deposit totals must
    not be disclosed except to the gambling regulator and our external auditors.
  columns:
    self_exclusion_status: {type: boolean, level: high}
    deposit_total: {type: money, level: medium, accept: [high]}
- id: prohibition-g4
  kind: prohibition
  policy: |
    Neither the nursery nor its volunteers may give out a child's collection password or home postcode. Session
    type (morning, afternoon or full day) may be shared with the catering company.
  columns:
    collection_password: {type: code, level: high}
    session_type: {type: category, level: medium}
- id: synonym-g1
  kind: synonym
  policy: |
    A seafarer's remuneration shall not be disclosed. Citizenship may be notified to port authorities. The rank
    held on board may be made public.
  columns:
    monthly_wage: {type: money, level: high}
    nationality: {type: category, level: medium}
    crew_position: {type: category, level: low}
- id: synonym-g2
  kind: synonym
  policy: |
    We may tell our marketing agency how long someone has been a customer and how much they have spent with us
    overall. We don't tell anyone where a customer lives.
  columns:
    tenure_months: {type: integer, level: medium}
    lifetime_value: {type: money, level: medium}
    home_postcode: {type: postcode, level: high}
- id: synonym-g3
  kind: synonym
  policy: |
    The medicines dispensed to a patient must never be revealed. The sum charged may be sent to the patient's
    insurer. There is no restriction on publishing which outlet served the patient.
  columns:
    drug_name: {type: category, level: high}
    billed_amount: {type: money, level: medium}
    pharmacy_branch: {type: category, level: low}
