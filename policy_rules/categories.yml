# The kinds of data that a rule can govern, and how each is recognised. The first that fits is a column's category.
#
# Text is first put in lower snake case, without digits and with the spellings of vocabulary.yml:
# "CustTel2" reads as customer_phone. Every entry is a regular expression, and a plural s is optional.
#   names:    a whole column name
#   likely:   a whole column name, believed only if the values are varied
#   words:    words anywhere in a name, a description or a policy's sentence
#   stems:    the same, anywhere within a word, which suits compounds and other languages
#   columns:  words that mean this in a column's or a table's name, and could mean anything in a sentence
#   tables:   words in a table's name, which give this category to its columns that have no other
#   phrases:  words in a policy's sentence that mean the whole category, or that open an identifier's description
#   values:   a whole value
#   labels:   words within a value. The `stems` count there too.

# What a policy means by a broad term. A category lists the groups that it is in.
groups:
  special: ["special_categor(y|ies)(_of)?(_personal)?", "sensitive_(personal_)?(data|information)"]
  personal: [
    "personal(ly_identifiable)?_(data|information|detail|record)", pii, phi, protected_health_information,
    "({subject}|{data_subject})(_s)?s?_(data|information|record|detail)",
    "(data|information|record)s?_(about|on|concerning)_(the_|an?_|our_)?({subject}|{data_subject})",
  ]
  identifier: ["((direct|personal|unique)_)?identifiers", "(directly_)?identifying_(data|information|detail)"]
  name: ["({subject}|{other_person}|{data_subject}|people)s?(_s)?_name", "name(?=s?_of_(the_|an?_|any_)?({subject}|{other_person}))", "^(the_|their_)?name(?=s?$)"]
  contact: ["contact_(detail|information|data)"]
  money: [financial, finances]
  place: ["(precise_|home_)?(geo_?)?location", whereabouts, "where_([a-z]+_){1,3}(live|reside|stay)", place_of_residence, "geograph(y|ic|ical)"]
  demographic: [demographic]
  farm: ["(farm|farming|agricultural|agronomic|production)_(data|information|record)"]

categories:
  email:
    role: identifier
    replacement: fake_email
    groups: [personal, identifier, contact]
    names: ["(.*_)?(email|mail)(_(address|id|home|work|personal|primary|secondary|alt|alternate|contact))?"]
    likely: ["(.*_)?email_.*"]
    phrases: ["(email|electronic_mail)(_address(es)?)?"]
    values: ['[^@\s]+@[^@\s]+\.[A-Za-z]{2,}']
  national_id:
    role: identifier
    groups: [personal, identifier]
    names: [
      "(.*_)?(ssn|nino|nin|tin|itin|aadhaar|passport|national_(id|insurance|identity)|social_(security|insurance)|npi)(_{code})?",
      "(.*_)?(tax|taxpayer|licence|dl|nhs|ni|chi|medicare|medicaid|visa|id_card|identity|identification|government)_{code}",
      "(.*_)?(drivers?_s|driving|drivers?)_licence",
      "(.*_)?(bsn|dni|nie|nif|nir|cpf|curp|pesel|personnummer|burgerservicenummer|codice_fiscale|steuer_?(id|nummer))",
      "(.*_)?[a-z]*(ausweis|versicherungs|versicherten|pass)_?(nummer|nr)", "(.*_)?(secu|securite_sociale|seguridad_social)",
    ]
    phrases: [ssn, passport, "national_(id|identity|identification|insurance)", "(social_security|tax|licence)_number", social_security]
    values: ['\d{3}-\d{2}-\d{4}', '[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]']
  account_number:
    role: identifier
    groups: [personal, identifier, money]
    names: [
      "(.*_)?(account|card|cc|policy|loyalty|membership)_{code}",
      "(.*_)?(iban|pan|bank_account|credit_card|card_fingerprint|kontonummer|rekeningnummer|number_(de_)?(cuenta|compte|conto))",
    ]
    phrases: ["(account|card)_number", "bank_(account|detail)", iban]
    values: ['[A-Z]{2}\d{2}( ?[A-Z0-9]){11,30}', '\d{4}([ -]\d{4}){3}']
  user_name:
    role: identifier
    groups: [personal, identifier]
    names: ["(.*_)?((user|screen|login)_name|login|handle|gamertag|nickname|benutzername)"]
    phrases: [user_name]
  online_id:
    role: identifier
    groups: [personal, identifier]
    names: ["(.*_)?((ip|mac|wallet)(_address)?|imei|imsi|iccid|idfa|gaid|udid|password(_hash)?|(device|cookie|session|advertising)_({code}|token|fingerprint))"]
    likely: ["(.*_)?(url|website|web_address|photo|avatar)"]
    phrases: ["(ip|internet_protocol)(_address(es)?)?", "(online|device)_identifier", cookie, password]
    values: ['\d{1,3}(\.\d{1,3}){3}', '[0-9A-Fa-f]{2}(:[0-9A-Fa-f]{2}){5}']
  vehicle_id:
    role: identifier
    groups: [personal, identifier]
    names: ["(.*_)?(vin|vrm|kennzeichen|kenteken|immatriculation|targa|(vehicle|car)_reg(istration)?|(licence|number|registration)_plate|plate_{code}|serial_{code})"]
    phrases: ["(licence|number)_plate", vehicle_identifier, serial_number]
  biometric_id:
    role: identifier
    groups: [personal, identifier, special]
    names: ["(.*_)?(voiceprint|(fingerprint|biometric|iris|retina|palm|face|facial|voice|vein)_(scan|template|print|embedding|vector|encoding|hash|id|data|code)|huella_dactilar|empreinte_digitale)"]
  phone:
    role: identifier
    replacement: fake_phone
    groups: [personal, identifier, contact]
    names: [
      "(.*_)?(phone|mobile|cell|fax|msisdn|landline|whatsapp|pager)(_({code}|home|work|office|day|evening|primary|alt|other))?",
      "(.*_)?(contact|ph|mob)_(no|nr|num|number)",
    ]
    likely: ["(.*_)?(phone|mobile|fax)_(?!(model|type|brand|make|plan|os|carrier)$).*", "(.*_)?(ph|mob|sms|extension|hotline|helpline|contact(_info|_detail)?)", "(.*_)?(home|work|office|business|contact)_(no|nr|num|number)"]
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
    phrases: ["(home|postal|street|mailing)_address", "(?<!email_)(?<!ip_)(?<!protocol_)(?<!mail_)address(es)?"]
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
    names: ["(.*_)?{subject}_{code}", "(id|number)_{subject}", "(.*_)?(mrn|medical_record_{code}|person_source_value)"]
    phrases: ["({subject}|{data_subject}|membership|medical_record|health_plan_beneficiary)_(id|number|identifier|identification)"]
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
    phrases: [free_text, "(case_)?note", comment]

  health:
    role: sensitive
    groups: [personal, special]
    words: [
      "health(?!_(care_)?(provider|plan|insur|clearing|professional|authorit|and_safety|oversight|operation))", diagnosis, disease, illness, chronic, "disab(led|ility|ilities)", "medica(l|tion)", symptom, icd, bmi, blood,
      "pregnan(t|cy)", hiv, "diabet(es|ic)", cancer, "smok(er|ing)", "allerg(y|ies)", "hospitali[sz](ed|ation)",
      "sick(ness)?", prescription, therapy, surgery, cholesterol, glucose, depression, clinical, abortion, miscarriage,
      addiction, alcohol, tobacco, "substance_(use|abuse|misuse)", overdose, opioid, methadone, insulin, asthma, copd, dementia,
      "autis(m|tic)", adhd, ptsd, anxiety, mental, "suicid(e|al)", self_harm, stroke, "tumou?r", hepatitis, tuberculosis, malaria,
      covid, "infect(ion|ed)", "injur(y|ies|ed)", "impair(ment|ed)", wheelchair, "deaf(ness)?", "blind(ness)?", "obes(e|ity)",
      dialysis, transplant, biopsy, ivf, "(?<!soil_)(in)?fertility", "vaccin(e|ation|ated)(?!_animal)", "lab(oratory)?_(result|test|value)",
      viral_load, "(heart|pulse|respiratory)_rate", "(sys|dia)stolic", vital_sign, cause_of_death, body_mass, special_needs,
      "hb_?a_c", snomed, loinc, rxnorm, ndc, drg, cpt, hcpcs, phq, gad, egfr, ldl, hdl, apgar, triage, hospice, "ill(_health)?",
      "body_?site", llti, mmse, epipen, ventilated, inhaler, pacemaker, "hearing_(aid|loss)", adverse_event, side_effect, spo, oxygen, dnr, dental, imaging, last_period, ovulation, self_rated_health, srh, "reasonable_adjustment", sante, salud, salute, malade, maternity, "menopaus(e|al)", seizure, fracture, drug,
    ]
    stems: [
      diagnos, medicat, medicament, medicau, medicin, medizin, metaboli, medikament, medicijn, pharma, farmac, "prescri[bp]", oncolog, "cardi[oa]", psych, patholog, morbid,
      diabet, hypertens, epilep, schizo, carcino, chemothera, therap, "immuni[sz]at", immunol, allerg, gestation, obstetr, natal,
      menstru, "h(a?e)moglob", creatinin, neurodiver, dyslex, disabil, handicap, invalidi, incapacit, discapacid, behinder, krank,
      gesundheit, schwanger, pflege(grad|stufe), impfung, blut, bloed, befund, maladi, grossesse, enfermedad, embaraz, malatti, gravidanz,
      patolog, terapi, vacun, ziekte, aandoening, gezondheid, zwanger, ongeschikt, sanguin,
    ]
    columns: [
      "(?<!item_)(?<!product_)(?<!vehicle_)(?<!weather_)(?<!road_)(?<!soil_)(?<!house_)(?<!property_)(?<!and_)condition", procedure,
      treatment, "dos(e|age)", rx, med, bp, sbp, dbp, "st[di]", aids, tb, chemo, pain, chief_complaint, careplan,
      care_plan, health, fit_for_work, fit_note, audit_c, medica, medico, fhir, encounter, cigarette, rehab, sen, iep, fmla, behandlung, traitement, tratamiento, behandeling, raucher, fumeur, fumador, gdb,
    ]
    tables: [
      "(in|out)?patient", clinic, icu, trial, nurse, nursing, "care_(home|resident)", "(?<!weather_)observation", measurement, vital, lab,
      device_exposure, specimen, optician, emr, ehr, omop, adverse_event,
    ]
    phrases: [health, "health_(status|condition|history)", medical, "medical_(condition|history)", clinical]
    values: ['[A-TV-Z]\d\d\.[0-9A-Z]{1,4}', '(A|B|AB|O|0) ?([+-]|(?i:pos|neg)\w*)']
    labels: [
      '\w{3,}(itis|osis|a?emia|opathy|ectomy|oscopy|plasty|algia|noma|phoma|coma)', disorder, syndrome, disease, cancer, infection,
      asthma, copd, hiv, depression, anxiety, bipolar, dementia, stroke, migraine, obesity, fracture, pneumonia, influenza, covid,
      adhd, autism, ptsd, smoker, nausea, headache, rash, dizziness, cough, vomiting, "diarrho?ea", pain, wheelchair, dialysis, stent, pacemaker, defibrillator, catheter, implant, seizure, blind, deaf, impairment, abscess, caries, ulcer, injury, sprain, fever, "tumou?r", cardiac,
      'pregnan\w+', "(heart|renal|kidney) failure", '\d+ ?(mg|mcg)', insulin, aspirin, ibuprofen, paracetamol,
      '\w{2,}(pril|statin|olol|mab|cillin|mycin|prazole|azepam|zolam|formin|sartan|dipine|oxetine|traline|alopram|thyroxine|tamol|terol)',
      '\w{2,}(avir|ovir|apine|idone|codone|adone|orphine|farin|gliptin|oxacin|cycline|pentin|thiazide|semide|nisolone|nisone)',
    ]
  biometric:
    role: sensitive
    groups: [personal, special]
    words: [dna, fingerprint, retina, facial, voiceprint, brca, apoe, hla, allele, snp, "(iris|palm|face|voice|vein)_(scan|template|print|embedding|vector|encoding|image|hash|pattern)"]
    stems: ["geneti[ckqs]", genom, genotyp, phenotyp, polygen, haplo, karyotyp, chromosom, biometr, fingerabdr, vingerafdr]
    columns: [gene, mutation, "^rs(_?id)?$", hgvs, prs, pgx, cyp, biobank, zygosity, empreinte, huella, impronta]
    phrases: [biometric]
    values: ['[cgp]\.[\w*>+-]*\d[\w*>+-]*', 'rs\d{3,}']
    labels: ['brca\d', '(homo|hetero)zygous', pathogenic]
  ethnicity:
    role: sensitive
    groups: [personal, special]
    words: [
      race, racial, "trib(e|al)", caste, hispanic, "latin[oax]", indigenous, aboriginal, maori, iwi, ancestry, "skin_(tone|colou?r)",
      "ba?me", roma, first_nation, national_origin, "immigra(tion|nt)", asylum, refugee, raza, razza, rasse, herkunft, herkomst, afkomst,
    ]
    stems: ["ethni[cseq]", "etni[aces]", migrationshinter, migratieachter]
    columns: [eth, minority, heritage]
    phrases: [race, ethnicity, "((racial|ethnic)_(origin|group|background))"]
    labels: [
      caucasian, hispanic, "latin[oax]", asian, "african[ -]american", "black (african|caribbean|british|or)", "white (british|irish|other)",
      "(native|indigenous) (american|hawaiian)", "american indian", "pacific islander", aboriginal, maori, roma, "(bi|multi)racial", arab,
    ]
  belief:
    role: sensitive
    groups: [personal, special]
    words: [
      faith, belief, "union_(member(ship)?|due|fee|status|affiliation|rep|name|code|flag|local)", "(trade|labour)_union", "labour_org(ani[sz]ation)?", "unioni[sz]ed",
      "vot(e|ed|ing)", church, mosque, synagogue, worship, "pray(er|ing)?", creed, tithe, zakat, halal, kosher, ramadan, muslim, jewish,
      "christian(?!_name)", catholic, hindu, atheist, "party_(affiliation|preference|member(ship)?|id|registration|support)", ideology,
      bargaining_unit, shop_steward, "born_?again", tu_member, left_right, geloof, culte, glaube,
    ]
    stems: ["religi[oöe]", "politi[ckqs]", kirche, konfession, "bapti[sz]", gewerkschaft, "s[iy]ndi?a?[ck]a[tl]", vakbond, partei, kerk]
    columns: [union, denomination, congregation, sect, confession, "parti(do|to|j)?", voto, "(?<!third_)(?<!counter_)party(?!_(size|name|type|key))"]
    labels: [
      "christian(ity)?", catholic, protestant, anglican, orthodox, baptist, methodist, muslim, islam, "jew(ish)?", judaism, "hindu(ism)?",
      'buddhis\w+', 'sikh\w*', atheist, agnostic, "no religion", katholisch, evangelisch, 'cat[oó]lic\w', catholique, 'mus[ui]lma\w+',
      "democrat(ic)?", republican, libertarian, conservative, liberal, labour, socialist, cdu, spd, fdp, afd, unison, teamsters, "ig metall",
    ]
  sex_life:
    role: sensitive
    groups: [personal, special]
    words: [sex_life, "sex_(partner|work|worker|act|with|id)", same_sex, "lgb(t[a-z]*)?", gay, lesbian, queer, transgender, "(sex|gender)_(identity|reassignment)", condom, intercourse, geaardheid]
    stems: ["se(x|ss|ks)u[ae]", contracept]
    columns: ["(?<!page_)(?<!screen_)(?<!image_)(?<!roof_)orientation(?!_date)", msm, trans_status, sogi]
    phrases: [sex_life, sexual_orientation, sexuality]
    labels: ['(hetero|homo|bi|pan|a)se[xks]+u\w+', gay, lesbian, queer, transgender]
  criminal_record:
    role: sensitive
    groups: [personal, special]
    words: [
      crime, "offen([cs]e|der|ding)", "arrest(ed)?", "felon(y|ies)?", "misdemeanou?r", parole, "probation(?!_(period|end))", "jail(ed)?", inmate,
      bail, custodial, "sentenc(ed|ing)", "sentence_(length|month|year|day|type)", plea, dui, dwi, "(background|police)_(check|record)", dbs, crb,
      casier, delito, "reat[oi]", delict, "pena(l|le|les|li)", strafblad,
    ]
    stems: [crimin, convict, prison, incarcer, recidiv, prosecut, indict, vorstraf, straftat, haftstraf, verurteil, condamn, condena, condann, veroordel]
    columns: [recid, sentence, verdict, warrant, custody, detention, "charge_(degree|statute)", priors, court, infraction, caution]
    phrases: ["criminal_(record|history|conviction|offence|offense)", conviction]
    labels: [theft, burglary, robbery, assault, homicide, murder, manslaughter, shoplifting, larceny, arson, felony, "misdemeanou?r", dui, possession, vandalism, guilty, acquitted]
  income:
    role: sensitive
    groups: [personal, money]
    words: [
      income, salary, salaries, wage, revenue, profit, sale, sold, pension, bonus, bonuses, capital, "subsid(y|ies)", remittance, payroll,
      remuneration, compensation, "earn(ed)?", "commission_(amount|earned|paid)", overtime, "(base|basic|gross|net|annual|monthly|weekly|hourly|home)_pay",
      "pay_(rate|grade|band|scale)", "(hourly|day|daily)_rate", "(total|base|annual)_comp",
    ]
    phrases: [income]
  credit:
    role: sensitive
    groups: [personal, money]
    words: [balance, debt, loan, credit, creditworthiness, mortgage, arrears, saving, asset, wealth, bank, indebtedness, "ow(e|ed|ing)", overdraft, borrowing]
  spending:
    role: sensitive
    groups: [personal, money]
    words: [
      pay, paid, payment, bill, amount, "spen(d|t|ding)", expense, expenditure, consumption, "tax(es)?", price, cost, fee,
      fare, "purchased?", transaction, invoice, rent, premium, "order_(total|value)",
    ]
    phrases: ["(purchase|order|transaction|payment|billing)_history", spending]
  welfare:
    role: sensitive
    groups: [personal]
    words: [poverty, "hung(er|ry)", food, meal, "diet(ary)?", nutrition, welfare, "homeless(ness)?"]
  coordinates:
    role: quasi_identifier
    groups: [personal, place, farm]
    words: [gps, latitude, longitude, lat_long, geohash, geometry, coordinate, easting, northing]
    phrases: [gps, coordinate, "gps_(coordinate|position|location)"]
    values: ['(POINT ?)?\(?-?\d{1,3}\.\d{3,}[,; ] ?-?\d{1,3}\.\d{3,}\)?']
  birth_date:
    role: quasi_identifier
    groups: [personal]
    words: [birth, born]
    phrases: [date]
  age:
    role: quasi_identifier
    groups: [personal, demographic]
    words: [age, aged, how_old]
    columns: [alter]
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
    groups: [personal, demographic]
    words: ["sex(?!_life)", "(fe)?male", "(wo)?men"]
  family:
    role: quasi_identifier
    groups: [personal, demographic]
    words: [
      marital, marriage, married, relationship, "child(ren)?", "depend[ae]nt", sibling, spouse, head,
      "(household|hh|family)_(size|member|type)",
    ]
  education:
    role: quasi_identifier
    groups: [personal, demographic]
    words: [education, degree, school, "litera(te|cy)", qualification, language]
  employment:
    role: quasi_identifier
    groups: [personal]
    words: [occupation, job, "(un)?employ(er|ment|ed)", "work(class|ed|ing)?", profession, labour, "hours_per_(day|week)", department]
    phrases: [employment]
  event_date:
    role: quasi_identifier
    groups: [personal]
    words: [date, "(?<!per_)year", timestamp, admission, discharge, death]
    phrases: [date, timestamp]
