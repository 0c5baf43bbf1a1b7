# Regulation (EU) 2016/679, summarised in our own words. The GDPR sets no levels: they are this pack's reading of it.
format: 1
rules:
  - id: gdpr-4-1-identifiers
    location: Article 4(1)
    summary: A name, a number or an online handle points straight at a person.
    categories: [
      full_name, first_name, last_name, email, phone, address, online_id, account_number, person_id, other_person_id,
      record_id,
    ]
    sensitivity: high
  - id: gdpr-4-1-coordinates
    location: Article 4(1)
    summary: Location data can identify a person, and coordinates can point at one home.
    categories: [coordinates]
    sensitivity: high
  - id: gdpr-4-1-factors
    location: Article 4(1)
    summary: Facts about someone's physical, economic, cultural or social identity can identify them in combination.
    categories: [demographic, location, financial, farm_production]
    sensitivity: medium
  - id: gdpr-5-1-c
    location: Article 5(1)(c)
    summary: Keep only the personal data that the purpose needs. Free text can hold anything.
    categories: [free_text]
    sensitivity: high
  - id: gdpr-9-1
    location: Article 9(1)
    summary: Data on health, origin, beliefs, union membership and sex life may be processed only under an exception.
    categories: [health, ethnicity, belief, sex_life]
    sensitivity: high
  - id: gdpr-10
    location: Article 10
    summary: Data on convictions and offences may be processed only under official control or a law that allows it.
    categories: [criminal_record]
    sensitivity: high
  - id: gdpr-87
    location: Article 87
    summary: A national identification number may be used only with safeguards.
    categories: [national_id]
    sensitivity: high
  - id: gdpr-88
    location: Article 88
    summary: Data about people's work can carry further safeguards under national law.
    categories: [employment]
    sensitivity: medium
