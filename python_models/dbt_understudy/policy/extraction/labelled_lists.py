"""Finds data that a document lists under a name: a defined term, or a class in a table, a heading or a sentence."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from dbt_understudy.policy.documents.outline import Sentence
from dbt_understudy.policy.extraction.class_clauses import DATA_NOUN, MEANS, class_clauses
from dbt_understudy.policy.extraction.class_names import NUMBERED_CLASS, class_key, label_level, phrase_level
from dbt_understudy.policy.extraction.class_tables import Membership, read_row
from dbt_understudy.policy.extraction.readings import LISTS_EXCEPTIONS
from dbt_understudy.policy.extraction.terms import listed_data
from dbt_understudy.policy.rules import Clause

_QUOTED = r"[\"\u201c\u2018']([^\"\u201c\u201d]{2,60}?)[\"\u201d\u2019']"
_NAME = r"((?:[A-Z][\w-]*|\d)(?: [\w-]+){0,4}?)"
_DEFINED = rf"(?:.{{0,80}}?[,:\u2014] ?|(?:the terms?|an?) )?{_QUOTED}(?: \([^)]*\))?,? (?:{MEANS}|is|are)\b:?(.*)"
_DEFINED_BARE = rf"(?:[^,]{{0,60}}, (?:the )?)?{_NAME}(?: \([^)]*\))? {MEANS}\b:?(.*)"
_LABELLED = rf"({_NAME}(?: \([^)]*\))?)(?::| [\u2013\u2014=-]) (.+)"
_MARKED = r"([^()]+) [(\[]([^()]+)[)\]][.;]?"
_EXAMPLES = (
    r"(?i)^(examples?|for example|e\.g\.|includes|fields|this (class|level|tier) (includes|covers))( include| are)?:? "
)
_PROSE = r"(?i)\b(is|are|be|has|have|was|were|will|would|could|that|which)\b"
# Under one of these, a class's list is not of its data.
_OTHER_LIST = r"(?i)handling|controls?|requirements?|storage|(\w+ )?(exceptions?|excludes?)"
MAX_LEAD_IN_WORDS = 60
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
            lists.clauses[sentence] += class_clauses(member, sentence, written)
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
    text = re.sub(
        rf"(?i)^(?:when|where) .* (?:says?|refers? to|speaks? of|mentions?) ({_QUOTED}), (?:it|we) (?=mean)",
        r"\1 ",
        sentence.text,
    )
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
        parts = re.split(rf"[,;] (?:and )?(?={_QUOTED} {MEANS})", text)[::2]
        named = [found for part in parts if (found := _named(part, is_a_rule=is_a_rule))]
        yield from named or filter(None, [None if is_a_rule else _framed(sentence, title)])
    for data, name in re.findall(_NAMED_IN_BRACKETS, text):
        yield Membership(listed_data(data), name)
    if called := re.match(_CALLED, text):
        yield Membership(called[1], called[2])


def _named(text: str, *, is_a_rule: bool) -> Membership | None:
    """A sentence that gives both the data and the name."""
    classed = re.fullmatch(_CLASSED, text)
    if (
        classed
        and _is_a_class(classed[2])
        and not re.search(r"(?i)\b(not|no|none|neither|that|which|if)\b", classed[1])
    ):
        is_formal = re.search(r"(?i)classif|classed|marked|rated|labell|designat|categori", text)
        return Membership(classed[1], classed[2], label_level(classed[2])) if is_formal or not is_a_rule else None
    if not is_a_rule and (marked := re.fullmatch(_MARKED, text)) and _is_a_class(marked[2]):
        return Membership(marked[1], marked[2], label_level(marked[2]))
    return _defined(text) or (None if is_a_rule else _labelled(text))


def _defined(text: str) -> Membership | None:
    if quoted := re.fullmatch(_DEFINED, text):
        # "Open Data" is only a name, until a rule says what may be done with it.
        return Membership(quoted[2].strip(" .:"), quoted[1], "high" if label_level(quoted[1]) == "high" else None)
    if (bare := re.fullmatch(_DEFINED_BARE, text)) and (re.search(DATA_NOUN, bare[1]) or _is_a_class(bare[1])):
        return Membership(bare[2].strip(" .:"), bare[1], label_level(bare[1]))
    return None


def _labelled(text: str) -> Membership | None:
    """ "Secret: pay and rent", or "Pay: secret"."""
    if not (found := re.fullmatch(_LABELLED, text)):
        return None
    label, name, rest = found[1], found[2], found[3].strip(" .")
    if _is_a_class(name) or phrase_level(name):
        return Membership(rest, name, phrase_level(label) or phrase_level(name))
    if phrase_level(rest) and len(rest.split()) <= 6:
        return Membership(name, rest if _is_a_class(rest) else "", phrase_level(rest))
    return Membership(rest, name) if re.search(DATA_NOUN, name) and name.istitle() else None


def _framed(sentence: Sentence, title: str) -> Membership | None:
    """An item, or a bare list, under a lead-in or a heading that names its class."""
    text, leads = re.sub(_EXAMPLES, "", sentence.text), [lead.text for lead in reversed(sentence.lead_in)]
    verb = re.match(_VERB, text)
    is_listed = text != sentence.text or not re.search(_PROSE, text) or (sentence.is_item and verb)
    is_a_frame = sentence.text == title or _is_a_class(text) or (not sentence.is_item and text in sentence.headings)
    is_an_answer = re.match(r"(?i)(A: ?)?(yes|no)\b[,.!]", text)
    if not is_listed or is_a_frame or is_an_answer or any(re.match(_OTHER_LIST, lead) for lead in leads):
        return None
    data = re.split(r"(?i) (?:to|with|outside) ", text[verb.end() :])[0] if verb else text
    for frame in (*leads, title, *reversed(sentence.headings)):
        if (defined := _defined(frame)) and len(defined.data.split()) <= MAX_LEAD_IN_WORDS:
            return defined._replace(data=data)
        if re.search(rf"(?i)\b(when|if|where|unless)\b[^,]*:$|{LISTS_EXCEPTIONS}", frame):
            return None
        classed = re.fullmatch(_CLASSED, frame.rstrip(":"))
        name = classed[2] if classed and _is_a_class(classed[2]) else frame
        level = phrase_level(name)
        if verb and not level and re.search(r"(?i)\b(may|can|allowed|permitted|dos?)\b", frame):
            level = phrase_level(f"may {text}") or "medium"
        if level or re.search(NUMBERED_CLASS, name) or (frame in leads and re.search(DATA_NOUN, name.rstrip(":"))):
            return Membership(data, name, level)
    return None


def _is_a_class(text: str) -> bool:
    return bool(label_level(text) or re.fullmatch(rf"(?:{NUMBERED_CLASS})(?: data| information)?", text))
