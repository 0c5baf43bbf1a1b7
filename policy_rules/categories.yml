# The kinds of data that a rule can govern, and how each is recognised. The first that fits is a column's category.
#
# Text is first put in lower snake case, without digits and with the spellings of vocabulary.yml:
# "CustTel2" reads as customer_phone. Every entry is a regular expression, and a plural s is optional.
#   names:    a whole column name
#   likely:   a whole column name, believed only if the values are varied
#   words:    words anywhere in a name, a description or a policy's sentence
#   phrases:  words in a policy's sentence that mean the whole category, or that open an identifier's description
#   values:   a whole value

# What a policy means by a broad term. A category lists the groups that it is in.
groups:
  special: ["special_categor(y|ies)", "sensitive_(personal_)?(data|information)"]
  personal: ["personal(ly_identifiable)?_(data|information|detail|record)", pii, "{subject}(_s)?s?_(data|information|record)"]
  identifier: ["identifiers", "identifying_(data|information|detail)"]
  name: ["({subject}|{other_person}|people)s?(_s)?_name", "name(?=s?_of_(the_|an?_|any_)?({subject}|{other_person}))", "^(the_|their_)?name(?=s?$)"]
  contact: ["contact_(detail|information|data)"]
  money: ["financial", "finances"]
  place: ["(geo_?)?location", whereabouts]
  farm: ["(farm|farming|agricultural|agronomic|production)_(data|information|record)"]

categories:
  email:
    role: identifier
    replacement: fake_email
    groups: [personal, identifier, contact]
    names: ["(.*_)?(email|mail)(_(address|id|home|work|personal|primary|secondary|alt|alternate|contact))?"]
    likely: ["(.*_)?email_.*"]
    phrases: [email, electronic_mail]
    values: ['[^@\s]+@[^@\s]+\.[A-Za-z]{2,}']
  national_id:
    role: identifier
    groups: [personal, identifier]
    names: ["(.*_)?(ssn|nino|nin|tin|aadhaar|passport|national_(id|insurance|identity)|social_security)(_{code})?", "(.*_)?(tax|licence|nhs)_{code}"]
    phrases: [ssn, passport, "national_(id|identity|identification|insurance)", "(social_security|tax|licence)_number"]
    values: ['\d{3}-\d{2}-\d{4}', '[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]']
  account_number:
    role: identifier
    groups: [personal, identifier, money]
    names: ["(.*_)?(account|card|cc|policy)_{code}", "(.*_)?(iban|bank_account|credit_card)"]
    phrases: ["(account|card)_number", "bank_(account|detail)", iban]
    values: ['[A-Z]{2}\d{2}( ?[A-Z0-9]){11,30}', '\d{4}([ -]\d{4}){3}']
  user_name:
    role: identifier
    groups: [personal, identifier]
    names: ["(.*_)?((user|screen|login)_name|login|handle)"]
    phrases: [user_name]
  online_id:
    role: identifier
    groups: [personal, identifier]
    names: ["(.*_)?((ip|mac|wallet)(_address)?|imei|password(_hash)?|(device|cookie|session|advertising)_{code})"]
    likely: ["(.*_)?(url|website|web_address|photo|avatar)"]
    phrases: ["ip_address", "(online|device)_identifier", cookie, password]
    values: ['\d{1,3}(\.\d{1,3}){3}', '[0-9A-Fa-f]{2}(:[0-9A-Fa-f]{2}){5}']
  vehicle_id:
    role: identifier
    groups: [personal, identifier]
    names: ["(.*_)?(vin|(licence|number|registration)_plate|plate_{code}|serial_{code})"]
    phrases: ["(licence|number)_plate", vehicle_identifier, serial_number]
  phone:
    role: identifier
    replacement: fake_phone
    groups: [personal, identifier, contact]
    names: [
      "(.*_)?(phone|mobile|cell|fax|msisdn|landline|whatsapp|pager)(_({code}|home|work|office|day|evening|primary|alt|other))?",
      "(.*_)?(contact|ph|mob)_(no|nr|num|number)",
    ]
    likely: ["(.*_)?(phone|mobile|fax)_.*", "(.*_)?(ph|mob|sms|extension|hotline|helpline|contact(_info|_detail)?)", "(.*_)?(home|work|office|business|contact)_(no|nr|num|number)"]
    phrases: ["(phone|mobile|fax)_number", phone]
    values: ['\+\d([ ()-]*\d){7,14}', '\(?\d{3}\)?[ .-]?\d{3}[ .-]\d{4}', '0\d{2,4}( \d{3,4}){2}']
  first_name:
    role: identifier
    replacement: fake_first_name
    groups: [personal, identifier, name]
    names: ["(.*_)?(first|given|middle|nick|preferred|christian|f)_name(_.*)?", "(.*_)?name_(first|given|middle)"]
    likely: ["(.*_)?(first|middle|initials)"]
    phrases: ["(first|given)_name"]
  last_name:
    role: identifier
    replacement: fake_last_name
    groups: [personal, identifier, name]
    names: ["(.*_)?(last|family|maiden|l)_name(_.*)?", "(.*_)?name_(last|family)"]
    likely: ["(.*_)?last"]
    phrases: ["(last|family)_name"]
  address:
    role: identifier
    replacement: fake_address
    groups: [personal, identifier, contact, place]
    names: ["(.*_)?(address|street)(_(line|name|info|text|detail|full|one|two))?"]
    likely: ["address_.*", "(.*_)?(location_text|residence|premises)"]
    phrases: ["(home|postal|street|mailing)_address", "(?<!email_)(?<!ip_)(?<!mail_)address(es)?"]
    values: ['\d{1,5} [\w .]+ (?i:street|st|road|rd|avenue|ave|lane|ln|drive|dr|way|boulevard|blvd)\b.*']
  full_name:
    role: identifier
    replacement: fake_full_name
    groups: [personal, identifier, name]
    names: [
      name, "(.*_)?(full|display|legal|real|{subject}|{other_person})(_s)?_name", "(.*_)?next_of_kin",
      "name_(of_)?(the_)?({subject}|{other_person})",
    ]
    likely: ["(?!(.*_)?{thing}_name$).*_name", "(?!(.*_)?{thing}_name_)(.*_)?name_(?!of_).*", "(.*_)?({subject}|{other_person})", ".*_by", "(assigned|sent|ship|bill|reports)_to", "who|signature|signatory|alias"]
    phrases: ["(full|{subject}|{other_person})(_s)?_name", "name_of_(the_|an?_)?({subject}|{other_person})"]
  person_id:
    role: identifier
    groups: [personal, identifier]
    names: ["(.*_)?{subject}_{code}", "id_{subject}", "mrn"]
    phrases: ["({subject}|membership|medical_record)_(id|number|identifier|identification)"]
  other_person_id:
    role: identifier
    groups: [personal, identifier]
    names: ["(.*_)?{other_person}_{code}", "id_{other_person}"]
  record_id:
    role: identifier
    groups: [personal, identifier]
    names: ["(.*_)?(id|uid|uuid|guid|key|pk|sk)", "(id|key)_.*"]
  free_text:
    role: identifier
    replacement: fake_text
    groups: [personal]
    names: ["(.*_)?(note|comment|remark|narrative|feedback|free_text)"]
    phrases: [free_text]

  health:
    role: sensitive
    groups: [personal, special]
    words: [
      health, diagnosis, disease, illness, chronic, "disab(led|ility|ilities)", "medica(l|tion)", symptom, icd, bmi, blood,
      "pregnan(t|cy)", hiv, "diabet(es|ic)", cancer, "smok(er|ing)", "allerg(y|ies)", "hospitali[sz](ed|ation)",
      "sick(ness)?", prescription, therapy, surgery, cholesterol, glucose, depression, clinical,
    ]
    phrases: [health, medical]
  biometric:
    role: sensitive
    groups: [personal, special]
    words: [genetic, genome, dna, biometric, fingerprint, retina, facial, voiceprint]
  ethnicity:
    role: sensitive
    groups: [personal, special]
    words: [race, racial, "ethnic(ity)?", tribe, caste, hispanic, indigenous]
  belief:
    role: sensitive
    groups: [personal, special]
    words: ["religio(n|us)", faith, belief, political, "union_member(ship)?", trade_union, "vot(e|ed|ing)"]
  sex_life:
    role: sensitive
    groups: [personal, special]
    words: [sexual, sexuality, sex_life, lgbtq?, "contracepti(on|ve)"]
  criminal_record:
    role: sensitive
    groups: [personal, special]
    words: [criminal, "convict(ed|ion)", "offen[cs]e", "arrest(ed)?", felony, parole]
  income:
    role: sensitive
    groups: [personal, money]
    words: [income, salary, salaries, wage, revenue, profit, sale, sold, pension, bonus, capital, subsidy, remittance]
    phrases: [income]
  credit:
    role: sensitive
    groups: [personal, money]
    words: [balance, debt, loan, credit, creditworthiness, mortgage, arrears, saving, asset, wealth, bank]
  spending:
    role: sensitive
    groups: [personal, money]
    words: [
      pay, paid, payment, bill, amount, "spen(d|t|ding)", expense, expenditure, consumption, "tax(es)?", price, cost, fee,
      fare, "purchased?", transaction, invoice,
    ]
  welfare:
    role: sensitive
    groups: [personal]
    words: [poverty, "hung(er|ry)", food, meal, "diet(ary)?", nutrition, welfare, "homeless(ness)?"]
  coordinates:
    role: quasi_identifier
    groups: [personal, place, farm]
    words: [gps, latitude, longitude, lat_long, geohash, geometry, coordinate, easting, northing]
    phrases: [gps, coordinate]
    values: ['(POINT ?)?\(?-?\d{1,3}\.\d{3,}[,; ] ?-?\d{1,3}\.\d{3,}\)?']
  birth_date:
    role: quasi_identifier
    groups: [personal]
    words: [birth, born]
  age:
    role: quasi_identifier
    groups: [personal]
    words: [age, aged]
  country:
    role: quasi_identifier
    groups: [personal, place]
    words: ["(?<!third_)country", nationality, citizenship, "(?:^|(?<=home_)|(?<=address_))state$"]
  locality:
    role: quasi_identifier
    groups: [personal, place]
    words: [
      region, county, province, district, ward, city, town, village, postcode, municipality, parish, "neighbou?rhood",
      suburb, rural, urban, location,
    ]
  yield:
    role: insensitive
    groups: [farm]
    words: [yield, productivity, "(crop|milk|egg)_(production|output)", "production(?!_(data|information|record))", tonnage]
    phrases: [yield]
  soil:
    role: insensitive
    groups: [farm]
    words: [soil, erosion]
  farm_input:
    role: insensitive
    groups: [farm]
    words: [fertiliser, pesticide, herbicide, manure, seed, "irrigat(ed|ion)", tractor, machinery, "vaccin(e|ated)_animal"]
  livestock:
    role: insensitive
    groups: [farm]
    words: [livestock, herd, cattle, cow, goat, sheep, pig, poultry, animal, milk, dairy, ruminant]
  land:
    role: insensitive
    groups: [farm]
    words: [land, hectare, acre, acreage, tenure, parcel, "(plot|field|farm)_(size|area)", "(planted|cultivated)_area"]
  crop:
    role: insensitive
    groups: [farm]
    words: ["(mono|inter)?crop(ped)?", cultivar, "plant(ed|ing)", sown, grew, grown]
  sex:
    role: quasi_identifier
    groups: [personal]
    words: ["sex(?!_life)", "(fe)?male", "(wo)?men"]
  family:
    role: quasi_identifier
    groups: [personal]
    words: [
      marital, marriage, married, relationship, "child(ren)?", "depend[ae]nt", sibling, spouse, head,
      "(household|hh|family)_(size|member|type)",
    ]
  education:
    role: quasi_identifier
    groups: [personal]
    words: [education, degree, school, "litera(te|cy)", qualification, language]
  employment:
    role: quasi_identifier
    groups: [personal]
    words: [occupation, job, "(un)?employ(er|ment|ed)", "work(class|ed|ing)?", profession, labour, "hours_per_(day|week)"]
  event_date:
    role: quasi_identifier
    groups: [personal]
    words: [date, "(?<!per_)year", timestamp, admission, discharge, death]
