# Regulation (EU) 2016/679, summarised in our own words. The GDPR sets no levels: they are this pack's reading of it.
format: 1
rules:
  - id: gdpr-4-1-identifiers
    location: Article 4(1)
    summary: A name, a number or an online handle points straight at a person.
    categories: [identifier]
    sensitivity: high
  - id: gdpr-4-1-coordinates
    location: Article 4(1)
    summary: Location data can identify a person, and coordinates can point at one home.
    categories: [coordinates]
    sensitivity: high
  - id: gdpr-4-1-factors
    location: Article 4(1)
    summary: Facts about someone's physical, economic, cultural or social identity can identify them in combination.
    categories: [
      age, birth_date, sex, family, education, country, locality, event_date, income, credit, spending, welfare,
      yield, crop, land, livestock, farm_input,
    ]
    sensitivity: medium
  - id: gdpr-5-1-c
    location: Article 5(1)(c)
    summary: Keep only the personal data that the purpose needs. Free text can hold anything.
    categories: [free_text]
    sensitivity: high
  - id: gdpr-9-1
    location: Article 9(1)
    type: prohibition
    summary: Data on health, genes, biometrics, origin, beliefs, union membership and sex life may be processed only under an exception.
    categories: [health, biometric, ethnicity, belief, sex_life]
    sensitivity: high
  - id: gdpr-10
    location: Article 10
    type: prohibition
    summary: Data on convictions and offences may be processed only under official control or a law that allows it.
    categories: [criminal_record]
    sensitivity: high
  - id: gdpr-87
    location: Article 87
    type: prohibition
    summary: A national identification number may be used only with safeguards.
    categories: [national_id]
    sensitivity: high
  - id: gdpr-88
    location: Article 88(1)
    type: permission
    summary: National law can add further rules for data about people's work.
    categories: [employment]
    sensitivity: medium
  - id: gdpr-6-1
    location: Article 6(1)
    summary: Training on personal data is processing, and needs a lawful basis such as consent.
    duty: consent
  - id: gdpr-5-1-b
    location: Article 5(1)(b)
    summary: A new use of the data has to fit the purposes it was collected for.
    duty: purpose
  - id: gdpr-5-1-e
    location: Article 5(1)(e)
    summary: Keep identifiable data no longer than its purpose needs. The warehouse's private schema holds a copy.
    duty: retention
  - id: gdpr-17-1
    location: Article 17(1)
    type: entitlement
    summary: People can have their data erased. Remove them from the source, and build again.
    duty: retention
  - id: gdpr-32-1
    location: Article 32(1)
    summary: Secure the real data in proportion to the risk.
    duty: security
