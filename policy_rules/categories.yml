# The kinds of data that a rule can govern, and how a column is recognised as one.
#
# A column's name is first put in lower snake case, without a trailing number: "HomePhone2" reads as home_phone.
# `names` are regular expressions for the whole name, `words` for any whole word or words in it, and `values` for a
# whole value. {subject}, {other_person} and {code} stand for the lists below. The first category that fits wins.

# People whom a table is about.
subject: [
  applicant, borrower, child, citizen, client, cust, customer, donor, farmer, grower, guest, hh, household, indiv,
  individual, member, participant, passenger, patient, person, pupil, resident, respondent, student, subject,
  subscriber, tenant, user, visitor, voter,
]
# People who may be its subjects, or may only appear in it.
other_person: [
  buyer, contact, doctor, driver, employee, enumerator, father, head, holder, interviewer, manager, mother, owner,
  parent, seller, spouse, staff, teacher, worker,
]
code: [id, uid, uuid, guid, key, "no", nr, num, number, ref, code]

categories:
  email:
    role: identifier
    replacement: fake_email
    names: ["(.*_)?e_?mail(_?addr(ess)?)?"]
    values: ['[^@\s]+@[^@\s]+\.[A-Za-z]{2,}']
  national_id:
    role: identifier
    words: [ssn, nino, passport, national_id, national_insurance, "(social_security|tax|licen[cs]e)_{code}"]
    values: ['\d{3}-\d{2}-\d{4}']
  account_number:
    role: identifier
    names: ["(.*_)?(account|acct|card|policy)_?{code}", "(.*_)?(iban|bank_account)"]
    values: ['[A-Z]{2}\d{2}( ?[A-Z0-9]){11,30}', '\d{4}([ -]\d{4}){3}']
  online_id:
    role: identifier
    names: ["(.*_)?(ip(_?addr(ess)?)?|mac_?addr(ess)?|imei|user_?name|login|password(_hash)?|(device|cookie|session)_?{code})"]
    values: ['\d{1,3}(\.\d{1,3}){3}', '[0-9A-Fa-f]{2}(:[0-9A-Fa-f]{2}){5}']
  phone:
    role: identifier
    replacement: fake_phone
    names: ["(.*_)?((tele|cell)?phone|mobile|tel|fax|msisdn)(_?{code})?"]
    values: ['\+\d([ ()-]*\d){7,14}', '\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}', '0\d{2,4}( \d{3,4}){2}']
  first_name:
    role: identifier
    replacement: fake_first_name
    names: ["(.*_)?(first|given|fore|middle|nick|f)_?name"]
  last_name:
    role: identifier
    replacement: fake_last_name
    names: ["(.*_)?(last|family|sur|maiden|l)_?name"]
  full_name:
    role: identifier
    replacement: fake_full_name
    names: ["name", "(.*_)?(full|display|legal|{subject}|{other_person})_?name", "name_(of_)?({subject}|{other_person})", "(.*_)?next_of_kin"]
  address:
    role: identifier
    replacement: fake_address
    names: ["(.*_)?(address|addr|street)(_line|_name)?"]
  person_id:
    role: identifier
    names: ["(.*_)?{subject}_?{code}", "id_{subject}", "mrn"]
  other_person_id:
    role: identifier
    names: ["(.*_)?{other_person}_?{code}", "id_{other_person}"]
  record_id:
    role: identifier
    names: ["(.*_)?(id|uid|uuid|guid|key|pk|sk)", "(id|key)_.*"]
  free_text:
    role: identifier
    replacement: fake_text
    names: ["(.*_)?(notes?|comments?|remarks?|narrative|feedback|free_?text)"]

  health:
    role: sensitive
    words: [
      health, "diagnos[ie]s", disease, illness, chronic, "disab(led|ility)", "medica(l|tion)", "symptoms?", "icd\\d*",
      bmi, blood, "pregnan(t|cy)", hiv, "diabet(es|ic)", cancer, "smok(er|ing)", "allerg(y|ies)", "hospital.*",
      "sick(ness)?", genetic, biometric,
    ]
  ethnicity:
    role: sensitive
    words: [race, racial, "ethnic(ity)?", tribe, caste]
  belief:
    role: sensitive
    words: ["religio(n|us)", faith, political, union_member.*, trade_union]
  sex_life:
    role: sensitive
    words: [sexual, sexuality]
  criminal_record:
    role: sensitive
    words: [criminal, "convict(ed|ions?)", "offen[cs]es?", "arrest(ed|s)?"]
  financial:
    role: sensitive
    words: [
      "incomes?", salary, "wages?", earnings, revenue, profit, "bal(ance)?", "debts?", "loans?", credit, "pay(ments?)?",
      "bills?", amount, amt, "spen[dt]", "expens(e|es)", expenditure, savings, capital, "tax(es)?", price, "costs?",
    ]
  coordinates:
    role: quasi_identifier
    words: [gps, "lat(itude)?", "lon(gitude)?", lng, geohash]
  location:
    role: quasi_identifier
    words: [country, region, county, province, district, ward, city, town, village, "zip(_?code)?", "post(al)?_?code"]
  demographic:
    role: quasi_identifier
    words: [
      age, "birth.*", dob, "[a-z]*sex", gender, "marital|marriage|married", relationship, nationality, language,
      "educ(ation)?", "child(ren)?", "(household|hh|family)_?size",
    ]
  employment:
    role: quasi_identifier
    words: [occupation, job, "employ(er|ment|ed)", "work(class)?", profession, "labou?r", hours_per_week]
  farm_production:
    role: insensitive
    words: ["crops?", "harvest(ed)?", "yields?", livestock, herd, cattle, land, soil, "irrigat(ed|ion)", "fertili[sz]er", hectares]
