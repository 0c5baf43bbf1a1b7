# What makes a sentence a rule.

# Table II of "Privacy-Preserving Data Sharing in Agriculture: Enforcing Policy Rules for Secure and Confidential Data
# Synthesis". Only the benchmark's baseline matches it plainly: it has no entitlements, and sees no distant negation.
paper:
  obligation: [
    shall be required, will be required, shall be obligated, shall, must, will, have to, should, ought to have,
    will be paid, shall be paid, agree, agrees, acknowledges, acknowledge, represents and warrants,
    shall be responsible for, will be responsible for,
  ]
  prohibition: [
    shall not, will not, must not, may not, cannot, shall have no right, can not, shall not be allowed,
    will not be allowed, shall not assist, shall be prohibited, will be prohibited, nor shall, not to be,
    neither lessor nor lessee may, in no event shall, nor will, will not allow, nor may,
  ]
  permission: [
    shall be permitted, shall also be permitted, can, may, could, shall be allowed, will be allowed, is permitted,
    will allow, has the right, or at landlord's option, shall be permitted to,
  ]

# The extractor builds those phrases, and their variants, from a modal, a predicate and a negation.
modals:
  obligation: [shall, must, will, should, ought]
  permission: [may, can, could]

# Regular expressions. {be} is a form of "be" and any adverbs after it.
predicates:
  entitlement: [
    "{be}entitled",
    "(ha(s|ve)|retains?|reserves?|enjoys?|{be}(given|granted)) (\\w+ ){0,3}?rights? (to|not to|of|at any time)",
  ]
  prohibition: ["{be}(prohibited|forbidden|banned|barred|off[- ]limits)", "refrains? from", "(prohibits|forbids)"]
  permission: [
    "{be}(permitted|allowed|empowered|permissible|lawful|at liberty)", "{be}(authori[sz]ed|free|welcome) to",
    "ha(s|ve) (\\w+ ){0,4}?(powers?|discretion|permission)\\b", "{be}(public|open) (information|data|knowledge|records?)", "{be}public(?=[.;,])",
  ]
  obligation: [
    "{be}(required|obliged|obligated|bound|expected) (by [\\w ]{1,30}? )?(not )?to", "{be}(responsible|liable)",
    "ha(s|ve) to", "needs? to", "is (essential|vital|mandatory|necessary) (for [\\w ]{1,60}? )?(to|that)", "(is|are) (not |never )?to be", "(agrees?|undertakes?|promises?|commits?)( not| never)? (to|that)",
    "acknowledges?( and agrees?)? that", "represents? and warrants?", "guarantees", "(is|are|remains?) (\\w+ly )?(confidential|secret|private)(?=[.;,]| and)",
  ]

negations: [
  in no (event|case|way|circumstances?), under no circumstances?, at no (time|point), on no account, by no means,
]

# After "shall" or "will", these state what the text means or does, and bind nobody.
declarative: [
  apply, mean, refer, enter into force, enter into application, come into force, take effect, have effect, have the meaning,
  have the same meaning, be without prejudice, be deemed, be considered, be construed, be understood, be presumed, be regarded,
  be interpreted, be read, be governed, constitute, prevail, control in, expire, lapse, affect, prejudice, preclude, be repealed,
  be replaced, be amended as, be binding, remain in force, remain valid, be valid, start, begin, commence, survive, cease to apply,
  continue to apply, continue until, end, put an end, count,
]

# After "may", "can" or "could", these say what is possible, not what is allowed.
possible: [
  affect, appear, arise, become, benefit, cause, change over, consist, constitute, contain, contribute, create a risk,
  depend, differ, entail, exist, face, fail, give rise, happen, harm, have, help, impair, include, increase, involve, lead,
  leave, need, occur, play, pose, present a risk, produce, prove, range, reduce, relate, rain, result, reveal, seem, suffer,
  take time, turn out, undermine, vary, wish,
]

# Verbs, as stems. Restricting one of these makes data `high`.
disclosing: [
  disclos, shar, publish, releas, reveal, divulg, transfer, transmit, sell, sold, "(re)?sale", distribut, disseminat, pass, hand, give, provid,
  export, leav, send, sent, communicat, expos, suppl, show, post, circulat, "ma[kd]e .*(public|available|known)", access, "seen?\\b", "tell", told, discuss,
  report, confirm, notifi, advertis, furnish, quot, print, upload, email, forward, leak, displa,
]
using: [appear, contain, "includ", mention, receiv, process, "us(e|ing)", collect, stor, retain, "ke(ep|pt)", hold, held, analys, analyz, combin, "record(ed)?\\b"]
# An obligation with one of these restricts disclosure as a prohibition does.
secrecy: [confiden, undisclosed, unpublished, hidden, secret, "privat", "withh[eo]ld", "(stay|remain|kept|keep .*) (within|inside|internal|in.house|with)", "in (strict\\w* )?confidence", redact, anonymi, suppress, "(as|be) (highly |strictly )?(restricted|sensitive)"]
# Anywhere in a sentence, these show that it is about sharing, about secrecy, about asking first, or about a value's form.
sharing: [disclos, "shar(e|es|ed|ing)\\b", publish, publication, releas, reveal, divulg, export, "made? public", "give\\w* out", outside, external, third part, "synthetic"]
confiding: [disclos, shar, "publi[cs]", releas, reveal, divulg, confiden, secret, "privat", sell, sold, sale, "giv", "transfer", "process", leave, "us(e|ed)\\b", receiv, "export", "provid", "pass", "tell", "includ", "appear"]
# A ban for one purpose or period is not what protects the data.
for_a_purpose: ["for (\\w+ ){0,4}purposes?", "for longer", "for marketing", "in order to"]
compelled: ["(required|compelled|obliged|ordered) (\\w+ ){0,3}by (\\w+ ){0,2}(law|court|statute|regulat)", "legally (required|obliged)", "court order", subpoena, "comply with (\\w+ ){0,2}(law|legal)"]
approval: [consent, approv, "permission", "authori[sz]ation", "sign(ed)?[- ]off", clearance]
presenting: [publish, releas, shar, disclos, report, show, "giv", express, present, provid, replac, convert, retain, "ke(ep|pt)", suppl, group, aggregat, record, only, limit, "stat(e|ed)\\b", appear, export, combin, "us(e|ed)\\b", "includ"]
# A sentence with one of these and no modal may still restrict.
restricting: [
  "never\\b", "(?<!or )not\\b", "no\\b", "only\\b", confidential, secret, prohibit, forbid, "ban(ned|s)?\\b", "restricted\\b", "off[- ]limits", "out of bounds", embargo,
  "stays? (with|in)", "requires?\\b", "needs?\\b", "(disciplinary|criminal) (offence|offense|matter)", misconduct, "nobody", "no-one",
]
# Only a permission to make data public makes it `low`.
publishing: ["publish", advertis, "post(ed)?\\b", publication, "(is|are|be) (public|open)"]
# These make any other disclosure public, and the next keep even publishing from being so.
openly: ["publicly", "openly", "freely", "open data", "public$", "public (information|knowledge|record)", "(any|every)(one|body)", "the (general )?public\\b", "any person\\b", "without restriction"]
in_house: [internal, staff, intranet, members, private, secure, restricted, partner, supplier, customer]
inwardly: ["(to|with|among|inside|for) (?!(any members? of )?(the )?(general )?public\\b|any person\\b|(any|every)(one|body))", within]
# What follows one of these is not the data itself.
summaries: [
  "averages?\\b", "(?:mean|median)s? ", aggregat, anonymi, "de-?identif", pseudonymi, "findings", "statistics", "summar(?:y|ies)", "derived", "trends?\\b",
  "(?:description|explanation|method\\w*|formula|criteria|polic(?:y|ies)|guidance) (?:of|for|on|about|by)", "how (?!much|many|old)",
  "(?:totals|counts|numbers|percentages|distributions?|breakdowns?|analys[ie]s) (?:of|by)", "(?:reports|results|charts|figures) (?:on|about|based)",
]
# Where a publication may go, and the other words that it may have, and still be outright.
venues: [
  "(on|in|via|through|as|to|under) ([\\w'\u2019-]+ ){0,5}?(web ?site|web ?pages?|portal|public register|open data\\w*|annual reports?|licen[cs]e|internet|catalog(ue)?|press|platform|public \\w+|social media)\\b",
  "without (any |further |prior )?(restriction|limit\\w*|charge|approval|consent|review|conditions?)s?", "for (each|every) \\w+", "in (all|any) cases?", "at (any time|(row|record|individual) level)",
  "for any purpose",
]
harmless: [
  be, is, are, made, make, published, publish, released, release, shared, share, disclosed, posted, publicly, public, freely, openly, open, available, data, as, it,
  they, to, with, the, general, anyone, anybody, everyone, online, in, full, and, or, also, information, knowledge, by, outright, unchanged, unaltered,
  records, any, member, members, of, person, inspection, externally, used, reused, them, now, always, still, both, all, nevertheless, however, recorded, held, form, original, their, its, stand, stands,
]

# What a class's name, a heading or a table's cell says about the data under it. The first level that fits is taken.
classes:
  high: [
    "(strictly |highly |very |top |company |most )?(confidential|restricted|secret|sensitive|private|protected|critical|prohibited|forbidden|closed|regulated)",
    "(very )?high", red, orange, "official[ -]sensitive", "special category",
  ]
  medium: ["internal( use)?( only)?", "(staff|members?|employees?|partners?) only", medium, moderate, limited, controlled, amber, yellow, official, safeguarded, shared, shareable]
  low: ["public(ly available)?", open, low, green, unrestricted, unclassified, "non-?(sensitive|confidential)", publishable, "not (sensitive|confidential|restricted)"]

# Duties that software cannot enforce, by what the sentence speaks of.
duties:
  consent: [consent, "(prior|explicit|express|written) (permission|approval|authori[sz]ation)", "opt[- ]out"]
  retention: [retention, "retain(ed)? .*(data|record|for)", "(kept|keep|stored?) .*(longer|years|months|days|as long)", delet, eras, destro]
  breach: [breach, security incident]
  security: [securely, encrypt, pseudonymi, "security (measure|of processing)", safeguard, access control]
  transparency: ["inform(ed)?\\b", notif, notice]
  transfer: ["transfer.* (countr|abroad|outside|international)"]
  purpose: ["(specified|specific|agreed|other|stated) purposes?"]

# Subjects that can act, as the last word of a noun phrase. Most nouns in -er, -or, -ee and -ant count as well.
actors: [
  "(part(y|ies)|persons?|people|individuals?|subjects?|staff|personnel|recipients?|patients?|clients?|respondents?|agents?)\\s*$",
  "(authorit|entit|bod|agenc|compan|secretar)(y|ies)\\s*$", "(states?|commission|board|council|court|office|cooperative|co-op)\\s*$",
  "(organi[sz]ations?|institutions?|associations?|associates?|teams?|plans?|banks?|representatives?|parliament)\\s*$",
  "^\\s*(we|you|he|she|i|anyone|everyone|anybody|nobody|no one)\\s*$",
]
