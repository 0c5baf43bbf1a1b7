"""Rules with no modal: an order, a statement of practice, or a question with its answer."""

import re
from typing import NamedTuple

from dbt_understudy.policy.documents.outline import Sentence
from dbt_understudy.policy.extraction.lexicon import ORDERS, could_bind
from dbt_understudy.policy.extraction.readings import Reading
from dbt_understudy.policy.instructions import ASKS_FOR_HANDLING, smallest_cell, treatments
from dbt_understudy.policy.rules import Clause
from dbt_understudy.policy.wording import says

_SHARE = (
    r"(?:shar|publish|disclos|releas|reveal|divulg|sell|sold|giv|pass|export"
    r"|includ(?=\w* .*\b(?:release|extract|export))|le(?:av|ft)|ma[kd]e (?:\w+ ){0,6}?public|sen[dt]|show|tell"
    r"|discuss)"
)
_PRACTICES = [
    (rf"(?i)\b(?:is|are) (?:not|never) (?:ever )?(?={_SHARE}\w*(?:ed|en|ld|ft|nt|wn|de)?\b)", "must not be "),
    (rf"(?i)\b(?:do(?:es)? not|don.t|doesn.t|never) (?:ever )?({_SHARE}\w*?)s?\b", r"must not \1"),
    (
        r"(?i)\b(?:is|are) (?:strictly )?not (?:for (?:publication|release|disclosure|sharing)|public|publishable"
        r"|shareable)",
        "must not be published",
    ),
    (r"(?i)\b(?:stays?|remains?) (?=within|inside|internal|in.house|private|confidential)", "must remain "),
    (
        r"(?i)\b(?:is|are) (?:always )?(?=(?:kept|held|treated) (?:\w+ ){0,3}?(?:confiden|secret|private)"
        r"|(?:removed|excluded|withheld|suppressed|redacted|omitted|left out|rounded|truncated|reduced|banded"
        r"|capped|top-coded|grouped|erased|deleted|dropped|stripped|masked|blanked|snapped|cut|shortened)\b)",
        "must be ",
    ),
    (
        r"(?i)\b(?:is|are) (?:\w+ly )?(?=published|made public|shared (?:only )?with"
        r"|only (?:shared|published|released|disclosed))",
        "may be ",
    ),
    (
        r"(?i)\b(?:is|are) (?:safe|fine|ok|okay|approved|cleared|suitable"
        r"|free) (?:to (?:publish|be published|make public)|for (?:publication|public release))",
        "may be published",
    ),
    (r"(?i)\b(?:is|are) (?:open to|available (?:to|for)) (?:the )?public(?: inspection)?", "may be published"),
    (
        r"(?i)^there (?:is|are) no (?:restrictions?|limits?) on (?:the )?(?:sharing|publishing|publication of"
        r"|disclosing|releasing)",
        "We may publish",
    ),
    (r"(?i)^.*\b(?:not apply to|except for|exception is) (.+), which (?=(?:may|can) be )", r"However, \1 "),
    (r"(?i)\b(?:is|are) (?:released|made available|treated) as open data", "may be published"),
    (
        r"(?i)\b(?:(?:is|are) not (?:\w+ or )?(?:confidential|sensitive|secret),? and )?(?:can"
        r"|may) appear (?=(?:in|on) )",
        "may be published ",
    ),
    (r"(?i)^[\w ]+ (?:authori[sz]es|permits|allows) ((?:the )?\w+) to (?=disclose|share|publish|release)", r"\1 may "),
    (r"(?i)^.*\bno objection to (?:the )?(?:publication of|publishing)", "We may publish"),
    (
        rf"(?i)^(?:.* who|whoever) (?:\w+ly )?({_SHARE}\w*?)s? (.+) (?:commits|is guilty of|is liable"
        r"|will be (?:dismissed|disciplined)).*",
        r"We must not \1 \2.",
    ),
    (
        r"(?i)^it is (?:an? (?:\w+ )?(?:offen[cs]e|breach)(?: of \w+)?|unlawful|illegal"
        r"|(?:gross )?misconduct)(?: for .+?)? to ",
        "We must not ",
    ),
    (r"(?i)^we (?:(?:also|still|now|routinely|continue to) )?(?=publish )", "We may "),
    (r"(?i)^we (?:list|post|show|display|put) (.+) on (?:our|the) (?:public )?web ?site", r"We may publish \1"),
    (r"(?i)^we (?:also |routinely )?(?=(?:share|pass|send|disclose|give|provide|supply) .+ (?:to|with) )", "We may "),
    (r"(?i)^we (?=remove|exclude|suppress|round|keep .* (?:confidential|private|secret))", "We must "),
]
_QUESTION = (
    r"(?i)(?:Q: ?)?(?:(?:can|may|could|should|will|do|does|am|are|is) (?:(?:I|we|you|staff)(?: allowed to| able to)? "
    r"|it (?:ok|okay|fine|safe) to )(?P<action>.+)|(?:can|may|will|is"
    r"|are) (?P<data>.+?) (?:be )?(?P<passive>(?:published|shared|released|disclosed|made public|public|included|given"
    r"|sent).*))\?"
)
_SAVING = (
    r"(?i)Nothing in (.+?) (?:shall )?(?:prevents?|prohibits?|restricts?|stops?|precludes?) (?:.*? from "
    r"|the (?=\w+ of ))?((?:\w+ing|publication|disclosure) .*)"
)
_VERBS = {
    "publishing": "publish",
    "publication": "publish",
    "sharing": "share",
    "giving": "give",
    "disclosing": "disclose",
    "disclosure": "disclose",
    "releasing": "release",
    "making": "make",
}
MAX_WORDS = 40


class Statement(NamedTuple):
    written: str
    # The same with a modal, for the parser.
    plain: str


def opens_with_an_order(text: str) -> bool:
    """A modal later in the sentence must not hide it, as in "Drop the notes; they must not be seen"."""
    return bool(
        re.match(rf"(?i)(?:{ORDERS})(?: out)? (?:the|all|any|each|every)\b", text) and ASKS_FOR_HANDLING.match(text)
    )


def restated(reading: Reading, following: str) -> Statement | None:
    text = reading.text
    if text.endswith("?"):
        return _answered(text, following)
    if len(text.split()) > MAX_WORDS:
        return None
    if saved := re.match(_SAVING, text):
        acts = (re.sub(r"^\w+", _base_form, act) for act in re.split(r",? or from ", saved[2]))
        return Statement(text, f"Notwithstanding {saved[1]}, we may {', and we may '.join(acts)}")
    for pattern, replacement in _PRACTICES:
        if (plain := re.sub(pattern, replacement, text)) != text and not re.search(
            r"(?i)\b(that|which|who|if|where|when) (\w+ )?(must|may) ", plain
        ):
            return Statement(text, plain)
    has_instruction = bool(
        treatments(text) or smallest_cell(text) or re.search(r"(?i)epsilon|\u03b5|differential(ly)? priva", text)
    )
    if order := re.match(rf"(?i)(.*[,:] )??(?:always |please )?((?:{ORDERS}) .*)", text):
        is_restricting = (
            ASKS_FOR_HANDLING.match(order[2])
            or order[2].lower().startswith(("delete", "erase"))
            or says(order[2], "secrecy")
            or says(order[2], "approval")
        )
        if has_instruction or (
            is_restricting and (text.endswith(".") or reading.sentence.is_in_row or reading.sentence.is_item)
        ):
            orders = re.sub(
                rf"(?:,|;|,? and|,? then) (?=(?:{ORDERS}) (?:the|all|any|each|every|only)\b)",
                ", and we must ",
                order[2],
            )
            return Statement(text, f"{order[1] or ''}we must {orders[0].lower()}{orders[1:]}")
    if has_instruction and not (reading.sentence.is_in_row or could_bind().search(text)):
        data, colon, rest = text.partition(": ")
        return Statement(text, f"{data} must be shown {rest}" if colon else f"We must show {text}")
    return None


def _answered(question: str, answer: str) -> Statement | None:
    asked = re.fullmatch(_QUESTION, question)
    said = re.match(r"(?i)(?:A: ?)?(no|never|not|absolutely not|yes|only)\b[\s,.:;!\u2013\u2014-]*(.*)", answer)
    if not (asked and said):
        return None
    modal = "may" if said[1].lower() in ("yes", "only") else "must not"
    plain = f"We {modal} {asked['action']}" if asked["action"] else f"{asked['data']} {modal} be {asked['passive']}"
    is_limited = said[1].lower() == "only" or re.search(
        r"(?i)\b(but|only|if|provided|once|after|unless|except|with|as long)\b", said[2]
    )
    limit = f" if {said[2].rstrip('.')}" if is_limited and modal == "may" else ""
    return Statement(f"{question} {answer}", f"{plain.replace(' be public', ' be made public')}{limit}.")


def unread(sentence: Sentence) -> list[Clause]:
    """A passage that may restrict data, and from which no rule came."""
    text, problem = sentence.text, ""
    if sentence.language and not sentence.is_title:
        problem = f"it is not in English (it looks like `{sentence.language}`)"
    elif not (sentence.is_title or text.endswith(("?", ":"))):
        is_about_sharing = says(text, "sharing") or re.search(
            r"(?i)\b(confidential|secret|off[- ]limits|out of bounds|tell|leaves?)\b", text
        )
        is_descriptive = re.search(
            r"(?i)\b(means|(does|do|shall) not (apply|include|mean|affect|prevent|limit|require|constitute"
            r"|supersede)|not (considered|deemed)|nothing in|not (confidential|sensitive|secret)"
            r"|appl(y|ies) only)\b",
            text,
        )
        if is_about_sharing and says(text, "restricting") and not is_descriptive and len(text.split()) <= MAX_WORDS:
            problem = "it seems to restrict data, and its wording was not understood"
    return (
        [
            Clause(
                location=sentence.location,
                type="unread",
                sentence=text,
                data=text,
                problem=problem,
                is_opaque=bool(sentence.language),
            )
        ]
        if problem
        else []
    )


def _base_form(verb: re.Match[str]) -> str:
    return _VERBS.get(verb[0], verb[0])
