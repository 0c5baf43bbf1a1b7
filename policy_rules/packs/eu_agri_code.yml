# The EU Code of conduct on agricultural data sharing by contractual agreement (Copa-Cogeca, CEMA and others),
# summarised in our own words. It has no article numbers, so rules cite the pages of its PDF, two printed pages to each.
format: 1
rules:
  - id: agri-farm-data
    location: Attribution of the underlying rights, PDF page 5
    type: prohibition
    summary: What is produced on a farm belongs to the farmer, and is shared only with their consent.
    categories: [yield, crop, soil, land, livestock, farm_input]
    sensitivity: medium
  - id: agri-reidentification
    location: Data access, control and portability, PDF page 5
    type: prohibition
    summary: Third parties get data only in a form that hides its originator, and re-identification must be guarded against.
    categories: [identifier, free_text, coordinates]
    sensitivity: high
  - id: agri-personal-data
    location: Data protection and transparency, PDF page 6
    summary: Personal data is stored under a pseudonym, and encrypted or protected as well as that.
    categories: [age, birth_date, sex, family, education, employment, country, locality, event_date, welfare]
    sensitivity: medium
  - id: agri-ability-to-pay
    location: Privacy and security, PDF page 6
    type: prohibition
    summary: Data must not serve to judge what a farmer could afford to pay.
    categories: [income, credit, spending]
    sensitivity: high
  - id: agri-consent
    location: Data access, control and portability, PDF page 5
    summary: Get the originator's explicit permission, by contract, before collecting, using or sharing their data.
    duty: consent
  - id: agri-retention
    location: Data access, control and portability, PDF page 5
    summary: Keep data only as long as the analysis strictly needs it.
    duty: retention
  - id: agri-breach
    location: Privacy and security, PDF page 6
    summary: Tell the originator at once if their data is compromised, and keep a record of breaches.
    duty: breach
