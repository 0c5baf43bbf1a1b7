"""Finds data that a document lists under a name: a defined term, or a class in a table, a heading or a sentence."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from dbt_understudy.policy.documents.outline import Sentence
from dbt_understudy.policy.extraction.class_names import NUMBERED_CLASS, class_key, label_level, phrase_level
from dbt_understudy.policy.extraction.class_tables import Membership, read_row
from dbt_understudy.policy.extraction.parts import QUALIFIER, without_qualifiers
from dbt_understudy.policy.extraction.terms import listed_data
from dbt_understudy.policy.instructions import ASKS_FOR_HANDLING, treatments
from dbt_understudy.policy.mentions import mentions, unqualified_broad
from dbt_understudy.policy.rules import Clause
from dbt_understudy.policy.taxonomy import groups

_QUOTED = r"[\"\u201c\u2018']([^\"\u201c\u201d]{2,60}?)[\"\u201d\u2019']"
_MEANS = (
    r"(?:shall |will )?(?:means?|includes?|comprises?|consists? of|covers?|refers? to|(?:is|are) defined as"
    r"|is made up of)\b"
)
_NAME = r"((?:[A-Z][\w-]*|\d)(?: [\w-]+){0,4}?)"
_DEFINITIONS = (
    rf"(?:.{{0,80}}?[,:\u2014] ?|(?:the terms?|an?) )?{_QUOTED}(?: \([^)]*\))?,? (?:{_MEANS}|is|are)\b:?(.*)",
    rf"(?:[^,]{{0,60}}, (?:the )?)?{_NAME}(?: \([^)]*\))? {_MEANS}\b:?(.*)",
    rf"{_NAME}(?: \([^)]*\))?(?::| [\u2013\u2014=-]) (.+)",
)
_CLASSED = (
    r"(?i)(.+?) (?:is|are|(?:shall|must|will) be|counts? as|falls? (?:in|into|under)"
    r"|belongs? (?:in|to))(?: (?:classified|classed|treated|marked|rated|labell?ed|designated|considered|regarded"
    r"|categori[sz]ed|handled))?(?: as| in)? (?:the )?([^,;:]+?)\.?"
)
_VERB = (
    r"(?i)^(?:(?:do not|never) )?(?:publish|share|disclose|reveal|release|send|sell|tell|post|email|give out|give"
    r"|pass on|pass|export|include|shar|disclos|releas|giv)(?:ing)? (?:anyone )?"
)
_NAMED_IN_BRACKETS = rf"([^.:]+?) \((?:(?:together|collectively|each|hereinafter),? )*(?:the |an? )?{_QUOTED}\)"
_CALLED = rf"(.+?) (?:is|are) (?:\w+ )?(?:referred to|called|known|termed)(?: \w+){{0,3}}? (?:as )?(?:the )?{_QUOTED}"
_TO_REMOVE = r"(?i)^the following .* (?:are|is|be) (?:removed|excluded|withheld|omitted):$"
_DATA_NOUN = r"(?i)\b(data|information|details|records|fields|identifiers?)$"


@dataclass
class Lists:
    # By `class_key`: the data, and the passage that lists it.
    definitions: dict[str, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))
    clauses: dict[Sentence, list[Clause]] = field(default_factory=lambda: defaultdict(list))
    members: set[Sentence] = field(default_factory=set)


def labelled_lists(sentences: Sequence[Sentence], parsed: Mapping[Sentence, Sequence[Clause]]) -> Lists:
    lists, title, rows = Lists(), "", set[int]()
    for sentence in sentences:
        if sentence.language:
            continue
        written = " ".join([*(lead.text for lead in sentence.lead_in[-1:]), sentence.text])
        for member in _memberships(sentence, title, is_a_rule=bool(parsed.get(sentence))):
            lists.members.add(sentence)
            if member.name and member.data:
                lists.definitions[class_key(member.name)].append((member.data, written))
            lists.clauses[sentence] += _clauses(member, sentence, written)
        if sentence.cells and lists.clauses[sentence]:
            rows.add(sentence.paragraph)
        if sentence.is_in_row and sentence.paragraph in rows:
            lists.members.add(sentence)
        # A line with no full stop, or a question, heads what follows it.
        if not (sentence.is_item or sentence.is_in_row or sentence.cells):
            title = "" if sentence.text.endswith(".") and title.endswith("?") else title
            title = title if sentence.text.endswith((".", ":")) else sentence.text
        elif sentence.is_item and _is_a_class(sentence.text):
            title = sentence.text
    return lists


def _memberships(sentence: Sentence, title: str, *, is_a_rule: bool) -> Iterator[Membership]:
    text = sentence.text
    is_a_heading = sentence.is_title and not (sentence.is_item or sentence.headings or re.search("[,:]", text))
    if sentence.cells:
        yield from read_row(sentence.cells)
    elif not is_a_rule and sentence.lead_in and re.search(_TO_REMOVE, sentence.lead_in[-1].text):
        yield Membership(text, level="high", handling=f"remove {text}")
    elif text.endswith(":"):
        if (defined := _named(text, is_a_rule=False)) and not defined.level:
            yield defined
    elif not (sentence.is_in_row or is_a_heading):
        # One sentence can define several terms.
        parts = re.split(rf"[,;] (?:and )?(?={_QUOTED} {_MEANS})", text)[::2]
        named = [found for part in parts if (found := _named(part, is_a_rule=is_a_rule))]
        yield from named or filter(None, [None if is_a_rule else _framed(sentence, title)])
    for data, name in re.findall(_NAMED_IN_BRACKETS, text):
        yield Membership(listed_data(data), name)
    if called := re.match(_CALLED, text):
        yield Membership(called[1], called[2])


def _named(text: str, *, is_a_rule: bool) -> Membership | None:
    """A sentence that gives both the data and the name."""
    if (
        (classed := re.fullmatch(_CLASSED, text))
        and _is_a_class(classed[2])
        and not re.search(r"(?i)\b(not|no|none|neither|that|which|if)\b", classed[1])
    ):
        is_classed = re.search(r"(?i)classif|classed|marked|rated|labell|designat|categori", text)
        return Membership(classed[1], classed[2], label_level(classed[2])) if is_classed or not is_a_rule else None
    if (marked := re.fullmatch(r"([^()]+) [(\[]([^()]+)[)\]][.;]?", text)) and not is_a_rule and _is_a_class(marked[2]):
        return Membership(marked[1], marked[2], label_level(marked[2]))
    for number, pattern in enumerate(_DEFINITIONS):
        if found := re.fullmatch(pattern, text):
            name, data = found[1], found[2].strip(" .")
            level = label_level(text[: found.start(2)].rstrip(" :\u2013\u2014=-")) if number == 2 else label_level(name)
            # "Open Data" is only a name, until a rule says what may be done with it.
            if number < 2 and (number == 0 or re.search(_DATA_NOUN, name) or _is_a_class(name)):
                return Membership(data, name, level if level == "high" or number else None)
            if number == 2 and not is_a_rule:
                if _is_a_class(name) or (level := phrase_level(name)):
                    return Membership(data, name, level)
                if phrase_level(data) and len(data.split()) <= 6:
                    return Membership(name, data if _is_a_class(data) else "", phrase_level(data))
                if re.search(_DATA_NOUN, name) and name.istitle():
                    return Membership(data, name)
    return None


def _framed(sentence: Sentence, title: str) -> Membership | None:
    """An item, or a bare list, under a lead-in or a heading that names its class."""
    text = re.sub(
        r"(?i)^(examples?|for example|e\.g\.|includes|fields|this (class|level|tier) (includes|covers))( include"
        r"| are)?:? ",
        "",
        sentence.text,
    )
    is_bare = text != sentence.text or not re.search(
        r"(?i)\b(is|are|be|has|have|was|were|will|would|could|that|which)\b", text
    )
    if (
        not (is_bare or (sentence.is_item and re.match(_VERB, text)))
        or sentence.text == title
        or re.match(r"(?i)(A: ?)?(yes|no)\b[,.!]", text)
    ):
        return None
    if _is_a_class(text) or (sentence.is_title and not sentence.is_item and sentence.text in sentence.headings):
        return None
    leads = [lead.text for lead in reversed(sentence.lead_in)]
    if any(
        re.match(r"(?i)handling|controls?|requirements?|storage|(\w+ )?(exceptions?|excludes?)", lead) for lead in leads
    ):
        return None
    verb = re.match(_VERB, text)
    data = re.split(r"(?i) (?:to|with|outside) ", text[verb.end() :])[0] if verb else text
    for frame in (*leads, title, *reversed(sentence.headings)):
        if re.search(r"(?i)\b(when|if|where|unless)\b[^,]*:$", frame) and not re.search(_MEANS, frame):
            return None
        defined = next(
            (
                found
                for pattern in _DEFINITIONS[:2]
                if (found := re.fullmatch(pattern, frame)) and not found[2].strip(" :").count(" ") > 60
            ),
            None,
        )
        classed = re.fullmatch(_CLASSED, frame.rstrip(":"))
        name = defined[1] if defined else classed[2] if classed and _is_a_class(classed[2]) else frame
        level = (
            phrase_level(name)
            if not defined
            else label_level(name)
            if label_level(name) == "high" or frame[0].isalpha()
            else None
        )
        if verb and not level and re.search(r"(?i)\b(may|can|allowed|permitted|dos?)\b", frame):
            level = phrase_level(f"may {text}") or "medium"
        if (
            level
            or defined
            or re.search(NUMBERED_CLASS, name)
            or (re.search(_DATA_NOUN, name.rstrip(":")) and frame in leads)
        ):
            return Membership(data, name, level)
    return None


def _is_a_class(text: str) -> bool:
    return bool(label_level(text) or re.fullmatch(rf"(?:{NUMBERED_CLASS})(?: data| information)?", text))


def _clauses(member: Membership, sentence: Sentence, written: str) -> list[Clause]:
    said = Clause(
        location=sentence.location,
        type="classification",
        trigger=member.name.lower().rstrip(":"),
        sentence=written,
        action=member.handling,
        level=member.level,
    )
    if not (member.level or ASKS_FOR_HANDLING.match(member.handling) or treatments(member.handling)):
        # A law protects its "personal information" by defining it, so that is the clause to cite.
        name = mentions(member.name)
        is_special = set(groups()["special"]) & name.categories
        is_protected = re.search(_DATA_NOUN, member.name) and (unqualified_broad(member.name) or is_special)
        return [said.model_copy(update={"type": "definition", "data": member.data})] if is_protected else []
    if not member.data:
        return [said.model_copy(update={"data": member.name})] if member.name else []
    if (
        re.search(_MEANS, written)
        and len(member.data.split()) > 3 * len(member.data.split(",")) + 3
        and member.level == "high"
    ):
        said = said.model_copy(update={"type": "definition", "level": None})
    # In "age (in bands of five)", the brackets limit that item alone.
    data, limited = member.data, []
    for item in re.finditer(r"([^,;()]+) \(([^)]*)\)", data):
        if (
            QUALIFIER.search(item[2])
            or treatments(item[2])
            or re.search(r"(?i)\b(only|aggregat|average|total)", item[2])
        ):
            limited.append(said.model_copy(update={"data": item[1].strip(), "conditions": item[2]}))
            data = data.replace(item[0], "")
    qualifiers: dict[str, list[str]] = {"conditions": [], "exceptions": []}
    if member.level != "high":
        data = re.split(r"(?i)\b(?:no|not|never)\b", without_qualifiers(data, qualifiers, to_the_end=True))[0]
    whole = said.model_copy(
        update={"data": data.strip(" .,;")} | {name: "; ".join(found) for name, found in qualifiers.items()}
    )
    return [whole, *limited]
