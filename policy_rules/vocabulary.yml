# Words that column names and policy sentences share. categories.yml refers to each list as {name}.
lists:
  # People whom a table is about.
  subject: [
    applicant, borrower, candidate, child, citizen, client, customer, donor, farmer, grower, guest, hh, household,
    individual, member, participant, passenger, patient, person, pupil, resident, respondent, student, subject,
    subscriber, tenant, user, visitor, voter,
  ]
  # More people whom a policy can be about.
  data_subject: [
    employee, staff, worker, personnel, consumer, policyholder, claimant, learner, rider, driver, traveller, shopper, buyer,
    cardholder, accountholder, producer, occupant, hr, beneficiary, recipient, colleague, people, someone, anyone,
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
    attending, cardholder, claimant, clinician, consignee, dependent, guarantor, insured, landlord, payer, policyholder, prescriber,
    recruiter, defendant, inmate, offender, prisoner, refugee, suspect, therapist, victim, surgeon, reviewer, seller, sender, spouse, staff, supervisor, teacher, volunteer, worker,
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
    variable, variety, vendor, venue, zone, action, activity, agency, airline, airport, album, article, asset, bucket, carrier, catalog,
    clinic, code, collection, colour, color, component, concept, coupon, depot, discount, division, document, experiment, facility,
    genre, index, industry, ingredient, label, line, location, make, manufacturer, market, material, measure,
    merchant, network, object, office, option, part, period, pipeline, platform, policy, position, process,
    promotion, publisher, queue, report, resource, route, rule, schema, season, segment, series, sku, source, stage, state, step,
    stop, subcategory, survey, system, tariff, template, territory, tier, topic, track, variant, version,
    vocabulary, warehouse, workflow, charity, dest, destination, origin, establishment, issuer, font, theme, merk, marque, marke, supp,
  ]
  # Things that many people share, and the lists that classify them. An account or a device is not among them.
  goods: [
    article, band, barcode, basket, batch, branch, brand, campaign, carrier, category, channel, class, clinic, course,
    cpt, currency, department, depot, diagnosis, drg, drug, ean, event, facility, film, flight, form, grade, gtin,
    hospital, icd, industry, invoice, isbn, item, loinc, medication, merchant, model, ndc, occupation, order, outlet,
    page, plan, procedure, product, program, programme, proj, project, promotion, route, school, service, shop, site,
    sku, sic, nace, naics, "cost_cent(er|re)", snomed, store, supplier, team, till, track, upc, variety, vendor, venue, warehouse,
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
  named_thing: ["{thing}", "{goods}", company, employer, fertiliser]
  # Tables whose `name` is a thing's. In a table of accounts or orders it could be a person's.
  catalogue: [
    product, item, sku, "categor(y|ie)", brand, vendor, supplier, merchant, store, shop, "branch(e)?", concept, language, "countr(y|ie)", "cit(y|ie)",
    region, district, "municipalit(y|ie)", "currenc(y|ie)", department, plan, channel, campaign, airline, airport, school, hospital, clinic,
    "compan(y|ie)", "organi[sz]ation", "facilit(y|ie)", site, station, film, genre, warehouse, carrier, tariff, tag, type, theme,
    "colou?r", font, module, course, route, model, ingredient, material, variety, species, catalog, catalogue,
  ]
  person: ["{subject}", "{other_person}", "{data_subject}"]
  amount: ["(.*_)?{unit}"]
  date: ["(.*_)?(?<!per_)(?<!a_)(date|datetime|dt|timestamp|day(?!s)|week(?!s)|month(?!s)|quarter(?!s)|year(?!s))(_(key|num|number|name|text|of_.*))?"]
  code: ["(.*_)?({code}|card)"]

# Abbreviations and synonyms, read as the word before the colon.
spellings:
  account: [acct, acc]
  address: [addr, adr, addy, adresse, anschrift, direccion, domicilio, indirizzo, adres, morada, endereco]
  age: [edad, eta_anni, leeftijd, idade]
  amount: [amt, betrag, montant, importe, importo, bedrag]
  balance: [bal]
  birth_date: [dob, birthdate, birthday, bday, dateofbirth, geburtsdatum, geboortedatum, "(date|fecha|data)_(de_|di_)?(naissance|nacimiento|nascita)"]
  city: [stadt, wohnort, ville, ciudad, citta, stad, woonplaats, plaats, ort]
  company: [firma, firmen, entreprise, societe, bedrijf, bedrijfs, azienda, empresa, unternehmen]
  country: [pais, paese]
  customer: [cust, kunde, kunden, cliente, klant]
  date: [datum, fecha]
  diagnosis: [dx, diag, diagnoses]
  education: [edu, educ, schooling]
  email: [e_mail, eml, courriel, "correo(_electronico)?", posta_elettronica]
  employee: [emp, mitarbeiter, empleado, dipendente, medewerker]
  employer: [workplace]
  fertiliser: [fertilizer, fert]
  first_name: [fname, fn, forename, prenom, vorname, voornaam]
  income: [inc, earnings, einkommen, revenu, ingreso, reddito, inkomen]
  individual: [indiv]
  labour: [labor]
  last_name: [lname, surname, nom_de_famille, familienname, apellido, nachname, achternaam, cognome]
  latitude: [lat]
  licence: [license]
  religion: [relig]
  livestock: [lvstck]
  longitude: [lon, lng]
  municipality: [commune, gemeinde, gemeente, comune, municipio]
  name: [nm, nme, nom, nombre, nome, naam]
  number: [nummer, numero]
  occupation: [beruf, profesion, professione, beroep, metier]
  patient: [paciente, paziente, patienten]
  payment: [pmt]
  price: [preis, prix, precio, prezzo, prijs]
  product: [produkt, produit, producto, prodotto, artikel]
  phone: [telephone, tel, phn, cellphone, telno, telefon, telefono, telefone, telefoon, "(telefon|telefoon|handy|mobil|ruf)nummer", movil, cellulare, mobiel]
  postcode: [zip, zcta, zipcode, zip_code, postal_code, post_code, postalcode, plz, postleitzahl, "(code|codigo)_postal"]
  salary: [sal, gehalt, gehalter, lohn, lohne, salaire, salario, sueldo, stipendio, salaris, salarissen]
  sex: [gender, geschlecht, sexe, sexo, sesso, geslacht]
  street: [strasse, straße, rue, calle, straat]
  supplier: [lieferant, fournisseur, proveedor, fornitore, leverancier]
  type: [kind, classification, sort]
  yield: [harvest, harvested, harv, yld]

# What a policy and a column can call the same data. Each pattern is read as the word before the colon.
synonyms:
  salary: [
    "((base|basic|gross|net|annual|monthly|weekly|hourly|take_home)_)?pay(?!_(date|day|period|method|type|grade|band))", wage, remuneration,
    compensation, "(total|base|annual)_comp", "(hourly|pay|day)_rate", rate_of_pay, "(how_much|what)_([a-z]+_){1,3}(earn|paid)",
  ]
  occupation: ["job(_title|_role)?(?!_(grade|level|family|code))", profession, line_of_work, "what_([a-z]+_){1,3}do(es)?_for_a_living"]
  age: ["how_old(_[a-z]+){0,3}_(is|are)"]
  debt: [indebtedness, "(amount|sum|money)s?_ow(ed|ing)", "(how_much|what)_([a-z]+_){1,3}owe"]
  birth_date: ["dates?_of_birth", "(year|month)s?_of_birth", birth_year, "when_([a-z]+_){1,3}born"]
  city: [town]
  department: [dept, team]
  quantity: [qty]
  ethnicity: [race, "(racial|ethnic)(_(origin|group|background))?"]
  religion: [faith, "religious(_(belief|affiliation|conviction))?", denomination]
  unionism: ["(trade|labour)_union(_(member(ship)?|affiliation))?", "union_(member(ship)?|affiliation|status)"]
  sexuality: [sexual_orientation]
  medication: [medicine, drug, prescription]
  diagnosis: ["(medical|health)_condition", icd, illness, disease]
  conviction: ["criminal_(record|history|conviction)"]
  marital: [marital_status, civil_status, married]
  note: [comment, remark, free_text]
  energy: [electricity]
  vendor: [supplier]
  coordinate: [latitude, longitude, "gps(_(coordinate|position|location))?"]
  livestock: [animal]
  ip: [internet_protocol]
  person: [data_subject]
  pickup: [pick_up]
  dropoff: [drop_off]
  make: [manufacturer, brand]
  vehicle: [car]
  colour: [color]
  price: [fare]
  shift: [working_pattern, rota]
  mileage: ["distance_(driven|travelled)"]
  size: [area, acreage]
  nationality: [citizenship]

# Words that leave a column's meaning as it is: of a label, of a measure, and of either.
label: [type, category, class, code, name, group, status, description, desc, flag, title, label, cd, indicator]
measure: [
  amount, total, value, sum, level, count, number, num, quantity, figure, score, rate, size, volume, consumption, usage, use, used, applied,
  received, paid, claimed, outstanding, due, awarded, day, month, year, hour, minute, min, sec, per, kg, g, t, tonne, ton, ha, hectare, acre, l, litre,
  liter, km, mile, m, cm, mm, sqm, sqft, kwh, mwh, kw, pct, percent, percentage, usd, gbp, eur, cent, pence, cc, ml, lb, oz, gb, mb, mph, kph, bar, psi, degree, celsius, ppm, mg, sq, ft,
  time, duration, length, week, unit,
]
modifier: [annual, yearly, monthly, weekly, daily, current, gross, net, base, home, main, primary, latest, is, has, at]

# Other words of ordinary names. A name with a word that is known nowhere could mean anything, and no category lowers it.
ordinary: [
  accepted, access, accrued, acquired, acquisition, active, actual, added, additional, adjusted, adjustment, adult, advance, after,
  agreed, allowance, allowed, amt, anniversary, appointment, approval, approved, arrival, assigned, available, average, avg, award, back,
  band, before, begin, benefit, billed, billing, bin, book, booked, booking, bought, bracket, budget, calendar, call, cancel,
  cancellation, canceled, cancelled, cart, cash, change, changed, charge, charged, check, checkin, checkout, churn, claim, click, close,
  closed, closing, completed, completion, confirmed, consumed, contract, conversion, coverage, covered, create, created, creation,
  cultivated, cumulative, cycle, deadline, deal, deductible, deduction, default, deleted, delivered, delivery, departure, deposit,
  discounted, dispatch, dispatched, earned, effective, end, ended, ending, enrolled, enrollment, enrolment, entry, equivalent, estimate,
  estimated, exchange, excl, exit, expected, experience, expiration, expires, expiry, extra, family, final, financial, finish, first, fiscal, fixed,
  freight, fuel, fulfilled, fulfillment, full, gain, gift, graduation, grand, grant, handling, highest, hire, hired, history, holiday,
  house, housing, incl, initial, installment, instalment, insurance, interest, interview, issue, issued, join, joined, joining, last, late,
  launch, lease, leave, leaving, length, life, lifetime, limit, living, load, loaded, local, login, loss, lost, mailing, margin, maturity, max,
  maximum, mean, median, membership, meter, minimum, modified, move, native, new, next, non, "off", offer, old, online, open, opened,
  opening, ordered, original, other, out, overall, owned, past, pickup, placed, planned, point, post, posted, posting, preferred, prev,
  previous, prior, processed, processing, produced, published, quarter, quote, range, rank, ratio, receipt, recorded, ref, refund,
  refunded, registered, registration, release, renewal, rental, repayment, reported, request, requested, reservation, residence,
  resolved, response, retail, retirement, return, returned, review, sales, schedule, scheduled, second, secondary, seen, sent, service,
  settled, settlement, share, ship, shipment, shipped, shipping, sign, signed, signup, since, snapshot, standard, start, started,
  statement, stock, sub, submission, submitted, subscription, subtotal, target, term, termination, ticket, tip, trade, transfer,
  travel, trial, trip, txn, until, update, updated, utc, valid, vat, visit, week, wholesale, withdrawal, ytd, above, below, college, control, derived,
  diff, difference, grp, high, iso, log, low, offfarm, proportion, replacement, shortage, under, university, who,
]

# Words that add nothing to what a sentence says the data is.
filler: [
  a, about, all, an, and, any, both, column, concerning, data, dataset, detail, each, every, exact, farm, field, figure, following, for, from,
  full, her, his, in, info, information, its, item, measurement, "no", of, "on", only, our, plot, raw, reading, record,
  regarding, related, relating, report, s, statistic, such, that, the, their, them, these, they, this, those, to, we, you, your, it, altogether, entirely, completely, needed, element, down, whether, over, out, kept, held,
]
