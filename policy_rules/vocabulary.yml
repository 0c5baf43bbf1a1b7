# Words that column names and policy sentences share. categories.yml refers to each list as {name}.
lists:
  # People whom a table is about.
  subject: [
    applicant, borrower, candidate, child, citizen, client, customer, donor, farmer, grower, guest, hh, household,
    individual, member, participant, passenger, patient, person, pupil, resident, respondent, student, subject,
    subscriber, tenant, user, visitor, voter,
  ]
  # People who may be its subjects, or may only appear in it.
  other_person: [
    actor, administrator, adviser, advisor, agent, analyst, approver, artist, assignee, assistant, athlete, attendee,
    attorney, author, collector, contributor, coordinator, founder, inspector, investigator, lawyer, leader, observer,
    operator, organiser, organizer, partner, practitioner, presenter, president, professor, provider, rep, researcher,
    salesperson, secretary, speaker, submitter, technician, trainer, tutor, witness, writer,
    beneficiary, buyer, caller, coach, contact, creator, director,
    doctor, driver, editor, employee, enumerator, father, guardian, head, holder, instructor, interviewer, kin, manager,
    mother, nurse, officer, owner, parent, payee, physician, player, recipient, reporter, representative, requester,
    reviewer, seller, sender, spouse, staff, supervisor, teacher, volunteer, worker,
  ]
  code: [id, uid, uuid, guid, key, "no", nr, nbr, num, number, ref, code]
  # Things that have names and are not people.
  thing: [
    account, app, application, area, attribute, bank, branch, brand, browser, building, business, campaign, category,
    channel, class, cluster, column, company, course, currency, database, dataset, day, department, device, domain,
    event, feature, field, file, folder, form, function, gene, group, host, hospital, institution, item, library, list,
    menu, method, metric, model, module, month, org, organisation, organization, package, page, param, parameter, place,
    plan, plot, product, program, programme, project, property, repo, role, room, sample, scientific, school, server,
    service, sheet, shop, site, species, station, status, store, supplier, table, tag, task, team, test, type, unit,
    variable, variety, vendor, venue, zone,
  ]
  # Things that many people share, and the lists that classify them. An account or a device is not among them.
  goods: [
    article, band, barcode, basket, batch, branch, brand, campaign, carrier, category, channel, class, clinic, course,
    cpt, currency, department, depot, diagnosis, drg, drug, ean, event, facility, film, flight, form, grade, gtin,
    hospital, icd, industry, invoice, isbn, item, loinc, medication, merchant, model, ndc, occupation, order, outlet,
    page, plan, procedure, product, program, programme, proj, project, promotion, route, school, service, shop, site,
    sku, snomed, store, supplier, team, till, track, upc, variety, vendor, venue, warehouse,
  ]
  area: [airport, cluster, dest, destination, ea, fips, lsoa, origin, psu, state, station, strata, territory, tract, zone]
  # The last word of an amount's name.
  unit: [
    area, byte, cent, count, day, distance, duration, eur, gbp, gram, hour, kg, km, mile, minute, ms, pence, population,
    qty, quantity, rate, score, second, size, sum, time, total, usd, value, weight,
  ]

# Whole column names that say what a repeating code or a number stands for. They guide the search for people.
meanings:
  household: ["(.*_)?(hh|household)(_.*)?"]
  place: ["(.*_)?{area}(_({code}|name))?"]
  thing: ["(.*_)?{goods}(_({code}|name|title|type|description))*", "id_{goods}"]
  amount: ["(.*_)?{unit}"]
  date: ["(.*_)?(?<!per_)(?<!a_)(date|datetime|dt|timestamp|day(?!s)|week(?!s)|month(?!s)|quarter(?!s)|year(?!s))(_(key|num|number|name|text|of_.*))?"]
  code: ["(.*_)?({code}|card)"]

# Abbreviations and synonyms, read as the word before the colon.
spellings:
  account: [acct, acc]
  address: [addr, adr, addy]
  amount: [amt]
  balance: [bal]
  birth_date: [dob, birthdate, birthday, bday, dateofbirth]
  customer: [cust]
  diagnosis: [dx, diag, diagnoses]
  education: [edu, educ, schooling]
  email: [e_mail, eml]
  employee: [emp]
  employer: [workplace]
  fertiliser: [fertilizer, fert]
  first_name: [fname, fn, forename, prenom, vorname, voornaam]
  income: [inc, earnings]
  individual: [indiv]
  labour: [labor]
  last_name: [lname, surname, apellido, nachname, achternaam, cognome]
  latitude: [lat]
  licence: [license]
  livestock: [lvstck]
  longitude: [lon, lng]
  name: [nm, nme, nom, nombre, nome, naam]
  payment: [pmt]
  phone: [telephone, tel, phn, cellphone, telno, telefon, telefono, telefone, telefoon]
  postcode: [zip, zcta, zipcode, zip_code, postal_code, post_code, postalcode]
  salary: [sal]
  sex: [gender]
  type: [kind, classification, sort]
  yield: [harvest, harvested, harv, yld]

# Words that add nothing to what a sentence says the data is.
filler: [
  a, about, all, an, and, any, concerning, data, dataset, detail, each, every, farm, field, figure, following, for, from,
  her, his, in, info, information, its, measurement, of, "on", our, plot, reading, record,
  regarding, relating, report, result, s, statistic,
  such, the, their, these, this, those, to, value, your,
]
