"""Splits a trigger's clause into who, the action, the data, conditions and exceptions."""

import re
from typing import TypedDict

from dbt_understudy.policy.extraction.deontic import Trigger
from dbt_understudy.policy.extraction.lexicon import is_an_actor

_CONDITION = (
    r"only (?:if|where|when|with|for|after|once|to the extent)|if|where|when(?:ever)?|provided(?: that)?(?=,"
    r"| that)|providing that"
    r"|subject to|on condition|(?:as|so) long as|to the extent|in ?so ?far as|once|after|until|upon|in the event"
    r"|in case|before|during|from (?=\d|\w+ \d{4})|under (?:an? |the )?(?:\w+ ){0,3}?(?:contract|agreement|nda)"
    r"|with (?:[\w'\u2019]+ ){0,5}?(?:consent|permission|approval|agreement|authori[sz]ation)"
    r"|in (?:an? )?(?:aggregat|anonym|summar|pseudonym|de-?identif)\w+|as (?:an? )?(?:aggregat|average|total"
    r"|summar)\w*|at \w+ level"
)
_EXCEPTION = (
    r"unless|except|save (?:as|for|where)|other than|apart from|excluding|with the exception of|but not"
    r"|without(?! (?:undue |any )?(?:delay|prejudice|restriction|limit|charge"
    r"|(?:further|prior|any) (?:approval|review)))"
)
QUALIFIER = re.compile(rf"(?i)\b(?:(?P<conditions>{_CONDITION})|(?P<exceptions>{_EXCEPTION}))\b")
# What follows these is the recipient or the purpose, not the data.
_END_OF_OBJECT = (
    r"(?i)(?<!relating )(?<!related )(?<!access )(?<!referred )\b(?:to|with|for|by|outside|beyond|within|through"
    r"|under|in order"
    r"|(?:on|in) (?:the|its|our|an?) (?:\w+ ){0,2}(?:website|pages?|report|newsletter|register))\b"
)
_CONNECTIVE = (
    r"(?i)^(?:(?:however|furthermore|in addition|therefore|in particular|also|otherwise|but|nevertheless"
    r"|for (?:this|that) reason|accordingly|so),? "
    r"|(?:notwithstanding|despite|in spite of|by way of|as an exception|regardless of|for the avoidance of)\b[^,]*, )+"
)
_MANNER = r"(?i)\b(?:publicly|public|freely|openly|available|confidential|secret|private|strictly|anywhere)\b"


class Parts(TypedDict):
    who: str
    action: str
    data: str
    conditions: str
    exceptions: str


def split_clause(trigger: Trigger, end: int) -> Parts:
    doc, span, verb = trigger.span.doc, trigger.span, trigger.verb
    qualifiers: dict[str, list[str]] = {"conditions": [], "exceptions": []}
    # A condition that opens the sentence also covers its later clauses.
    if trigger.start and (opening := QUALIFIER.match(doc.text)) and opening.lastgroup:
        qualifiers[opening.lastgroup].append(doc.text.partition(",")[0])
    subject = without_qualifiers(doc[trigger.start : span.start].text, qualifiers, to_the_end=False)
    verb_at = verb.i if verb is not None and span.end <= verb.i < end else span.end
    aside = without_qualifiers(doc[span.end : verb_at].text, qualifiers, to_the_end=False)
    action = without_qualifiers(doc[verb_at:end].text, qualifiers, to_the_end=True)
    if re.match(r"(?i)(in no |under no |at no |on no |nor\b)", subject) and len(subject.split()) <= 3:
        subject = aside
    elif re.fullmatch(r"\w+ly", aside) and aside not in ("only", "solely"):
        action = f"{aside} {action}"
    subject = re.sub(_CONNECTIVE, "", subject)
    # In "prices are not secret, and may be published", the subject is the prices.
    subject = re.sub(r"(?<!that)(?<!which)(?<!who) (?:is|are) .* and$", "", subject)

    is_passive = bool(re.match(r"(?i)(\w+ly )?(be|remain|stay|leave)\b", action)) or (verb is None and bool(subject))
    is_passive |= bool(
        re.search(r"(?i)\b(be|confidential|secret|private|public)\b( \w+)?$", span.text)
    ) and not is_an_actor(subject)
    is_about_subject = not is_an_actor(subject) or re.match(
        r"(?i)(\w+ly )?be (published|disclosed|released|shared|revealed|made)", action
    )
    if told := re.match(r"(?i)be (?:told|given|sent|shown) ((?:the|each|an?) .*)", action):
        # In "contractors may be told the date", the subject is the recipient.
        who, data = "", told[1]
        action = f"be given to {subject}"
    elif is_passive and is_about_subject and (subject.lower() != "it" or action.startswith("be ")):
        agent = re.search(r"\bby ((?:\w+ ?){1,4})", action)
        # In a list, the items say what "the following" are.
        who, data = (
            agent[1] if agent else "",
            ", ".join([subject, *([] if action.startswith("be:") else action.split(":")[1:])]),
        )
    else:
        who, data = subject, _object(action)
        if trigger.type == "prohibition" and subject.lower() != "it" and not is_an_actor(subject):
            # "Yields must not appear in reports" and "reports must not show yields" both protect yields.
            data = f"{subject}, {data}"
    return Parts(
        who=_trimmed(who),
        action=_trimmed(action),
        data=_trimmed(data),
        conditions="; ".join(map(_trimmed, qualifiers["conditions"])),
        exceptions="; ".join(map(_trimmed, qualifiers["exceptions"])),
    )


def without_qualifiers(text: str, found: dict[str, list[str]], *, to_the_end: bool) -> str:
    """Moves conditions and exceptions into `found`. Before the verb each ends at a comma; after it, at the next one."""
    kept = ""
    while (match := QUALIFIER.search(text)) and match.lastgroup:
        kept, text = kept + text[: match.start()], text[match.start() :]
        following = QUALIFIER.search(text, len(match[0]) + 1)
        if to_the_end and not kept.rstrip().endswith((",", "(")):
            stop = following.start() if following else len(text)
        else:
            closer = re.search(r"[,)]", text) if kept.strip() else re.search(r",(?!.*,)", text)
            stop = closer.end() if closer else len(text)
        found[match.lastgroup].append(text[:stop])
        text = text[stop:]
    return " ".join((kept + text).split())


def _object(action: str) -> str:
    """What follows the verb or verbs, up to the recipient. Where the recipient comes first, what follows that."""
    head, _, items = action.partition(":")
    rest = re.sub(
        r"^\W*(?:(?!supply|apply)\w+ly )?[\w-]+(?:(?:,|,? (?:and|n?or|and/or)) (?:otherwise )?[\w-]+)*",
        "",
        head,
        count=1,
    )
    rest = "" if re.match(r" (by|for)\b", rest) else re.sub(r"^ access to\b", "", rest)
    if re.match(r"(?i)tell|give|send|show", head):
        # In "tell our partners the price", the recipient comes first.
        rest = re.sub(
            r"^ (?:(?:our|the|its|an?) )?(?:\w+ )?(?:\w+[^s']s|anyone|them) (?=(?:the|what|how|an?) )", " ", rest
        )
    first, *others = re.split(_END_OF_OBJECT, rest, maxsplit=1)
    return ", ".join(
        filter(
            None,
            [
                re.sub(_MANNER, "", first if first.strip() and not is_an_actor(first) else "".join(others)).strip(),
                items,
            ],
        )
    )


def _trimmed(text: str) -> str:
    return re.sub(r"^[\s,;:]+|(?:[\s,;:.(]|\b(?:and|or|but)\b)+$", "", text)
