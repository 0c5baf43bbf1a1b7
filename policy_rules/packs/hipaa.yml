# 45 CFR parts 160 and 164 (2013 text), summarised in our own words: the 18 Safe Harbor identifiers, and health data.
# ZIP codes, dates and ages are generalised as it asks. Towns, counties and coordinates are synthesised at `high`, not
# removed, so a release that has them does not by itself meet Safe Harbor.
format: 1
rules:
  - id: hipaa-514-a
    location: § 164.514(b)(2)(i)(A)
    summary: Names count as identifiers.
    categories: [full_name, first_name, last_name]
    sensitivity: high
  - id: hipaa-514-b
    location: § 164.514(b)(2)(i)(B)
    summary: Places smaller than a state, down to the street and its coordinates count as identifiers.
    categories: [address, locality, coordinates]
    sensitivity: high
  - id: hipaa-514-b-zip
    location: § 164.514(b)(2)(i)(B)
    summary: A ZIP code keeps its first three digits, or none where those cover 20,000 people or fewer.
    categories: [locality]
    named: [postcode]
    sensitivity: high
    treat:
      prefix:
        length: 3
        width: [5, 9]
        hide: [
          # The 17 prefixes that HHS lists from the 2000 census.
          "036", "059", "063", "102", "203", "556", "692", "790", "821", "823", "830", "831", "878", "879", "884", "890", "893",
          # Those that lists made from the 2020 census add.
          "202", "204", "205", "369", "753", "772",
        ]
  - id: hipaa-514-c
    location: § 164.514(b)(2)(i)(C)
    summary: Dates in a person's life finer than the year, and ages over 89 count as identifiers.
    categories: [birth_date, event_date, age]
    sensitivity: high
    treat: {date_part: year}
  - id: hipaa-514-c-age
    location: § 164.514(b)(2)(i)(C)
    summary: Ages over 89 are put in one class, of 90 or older.
    categories: [age]
    sensitivity: high
    treat: {top_code: 90}
  - id: hipaa-514-c-birth
    location: § 164.514(b)(2)(i)(C)
    summary: Years of birth, and other dates, that show an age over 89 are put in one class.
    categories: [birth_date, event_date]
    sensitivity: high
    treat: {max_age: 90}
  - id: hipaa-514-employer
    location: § 164.514(b)(2)(i)
    summary: The identifiers of a person's employer, such as its name, go as well.
    categories: [employment]
    named: [employer]
    sensitivity: high
    treat: suppress
  - id: hipaa-514-d
    location: § 164.514(b)(2)(i)(D)
    summary: Phone numbers count as identifiers.
    categories: [phone]
    sensitivity: high
  - id: hipaa-514-e
    location: § 164.514(b)(2)(i)(E)
    summary: Fax numbers count as identifiers.
    categories: [phone]
    sensitivity: high
  - id: hipaa-514-f
    location: § 164.514(b)(2)(i)(F)
    summary: Email addresses count as identifiers.
    categories: [email]
    sensitivity: high
  - id: hipaa-514-g
    location: § 164.514(b)(2)(i)(G)
    summary: Social security numbers count as identifiers.
    categories: [national_id]
    sensitivity: high
  - id: hipaa-514-h
    location: § 164.514(b)(2)(i)(H)
    summary: Numbers of medical records count as identifiers.
    categories: [person_id]
    sensitivity: high
  - id: hipaa-514-i
    location: § 164.514(b)(2)(i)(I)
    summary: Numbers of health plan members count as identifiers.
    categories: [person_id, account_number]
    sensitivity: high
  - id: hipaa-514-j
    location: § 164.514(b)(2)(i)(J)
    summary: Numbers of accounts count as identifiers.
    categories: [account_number]
    sensitivity: high
  - id: hipaa-514-k
    location: § 164.514(b)(2)(i)(K)
    summary: Numbers of certificates and licences count as identifiers.
    categories: [national_id]
    sensitivity: high
  - id: hipaa-514-l
    location: § 164.514(b)(2)(i)(L)
    summary: Plates and other numbers of vehicles count as identifiers.
    categories: [vehicle_id]
    sensitivity: high
  - id: hipaa-514-m
    location: § 164.514(b)(2)(i)(M)
    summary: Numbers that identify devices count as identifiers.
    categories: [online_id, vehicle_id]
    sensitivity: high
  - id: hipaa-514-n
    location: § 164.514(b)(2)(i)(N)
    summary: Web addresses count as identifiers.
    categories: [online_id]
    sensitivity: high
  - id: hipaa-514-o
    location: § 164.514(b)(2)(i)(O)
    summary: IP addresses count as identifiers.
    categories: [online_id]
    sensitivity: high
  - id: hipaa-514-p
    location: § 164.514(b)(2)(i)(P)
    summary: Fingerprints, voice prints and other biometrics count as identifiers.
    categories: [biometric]
    sensitivity: high
  - id: hipaa-514-q
    location: § 164.514(b)(2)(i)(Q)
    summary: Pictures of the face count as identifiers.
    categories: [biometric, online_id]
    sensitivity: high
  - id: hipaa-514-r
    location: § 164.514(b)(2)(i)(R)
    summary: Any other numbers, codes or traits that are one person's alone count as identifiers.
    categories: [record_id, other_person_id, user_name, free_text]
    sensitivity: high
  - id: hipaa-502-a
    location: § 164.502(a)
    type: prohibition
    summary: Health information about a person, payment for their care included, is used or disclosed only as the rule allows.
    categories: [health, spending]
    sensitivity: high
  - id: hipaa-514-b-1
    location: § 164.514(b)(1)
    summary: Unless all 18 identifiers are removed, an expert has to find that the risk of identification is very small.
    duty: expert determination
  - id: hipaa-508-a
    location: § 164.508(a)(1)
    summary: A use that the rule does not otherwise allow needs the person's authorisation.
    duty: consent
  - id: hipaa-404-a
    location: § 164.404(a)(1)
    summary: Tell the people affected by a breach of unsecured health information.
    duty: breach
