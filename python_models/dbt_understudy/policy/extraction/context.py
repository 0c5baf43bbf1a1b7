"""Reads each clause beside the rest of its document: what its words stand for, what limits it and what ends it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from dbt_understudy.policy.documents.outline import Sentence
from dbt_understudy.policy.extraction.class_names import phrase_level
from dbt_understudy.policy.extraction.class_tables import read_row
from dbt_understudy.policy.extraction.parts import QUALIFIER
from dbt_understudy.policy.extraction.references import REFERENCE, Index
from dbt_understudy.policy.extraction.terms import Definitions, Terms, is_a_list, listed_data
from dbt_understudy.policy.instructions import ASKS_FOR_HANDLING
from dbt_understudy.policy.mentions import mentions
from dbt_understudy.policy.rules import ANY_CLAUSE, Clause
from dbt_understudy.policy.taxonomy import content_words, snake
from dbt_understudy.policy.wording import says

MAX_REFERRED, MAX_BORROWED = 60, 500
_PRONOUN = (
    r"(?i)^\W*((none|all|any|either|neither|both|each) of )?(it|they|them|these|those|this|that|both|either"
    r"|neither|none|all|the (above|foregoing|former|latter|same)"
    r"|(no )?(this|these|that|those|such|said|the above|the same) (\w+ )?\w+|the \w+ (\w+ )?above)\W*$"
)
_DATA = (
    r"\b(?:data|information|fields?|items?|records?|details|particulars|entries|columns?|categories|elements|variables"
    r"|attributes|those|\w+thing|matters)\b"
)
_REFERS_TO_DATA = (
    rf"(?i){_DATA}(?: (?:that|which) (?:is|are))?(?: \w+ed| set out| kept| held| shown| given)?(?: to)? (?:in|at|under"
    rf"|by|of)\b|\d {_DATA}"
)
_POINTS_BACK = (
    r"(?i)^(however|but|provided|only|no such|such|this|that|these|those|they|it"
    r"|the (above|foregoing|\w+ (permission|right))|any such|before|first|in (each|every|all|that|either) case"
    r"|doing so|except|prior|otherwise)\b"
)
_LIMITS = (
    r"(?i)\b(only|not|no|never|unless|except|subject to|provided|condition|consent|approv|permission|authori[sz]|sign"
    r"|agree|first|before|until|if|aggregat|anonym|opt|object|limited|restricted|confined|exclud|requir|expire|lapse"
    r"|suspend)"
)
_EXEMPTS = (
    r"(?i)\b(?:(?:does|do|shall|will) not (?:apply|extend) to|(?:does|do) not (?:cover|include)|excludes?"
    r"|(?:only )?exceptions? (?:is|are)(?: for)?) (.+)"
)
_ENDED = (
    r"(?:repealed|deleted|revoked|rescinded|withdrawn|superseded|replaced|struck out|cancelled|void|obsolete|expired"
    r"|suspended)"
)
_REPEALS = (
    rf"(?i)\b(?:is|are|was|were|ha(?:s|ve) been|stands?|shall be) (?:hereby |now )?{_ENDED}"
    r"|no longer (?:appl|in (?:force|effect)|ha(?:s|ve) effect|valid)|ceas\w+ to (?:apply|have effect)"
    r"|substitute(?=:| the| \W)"
)
_REPEALS_OTHERS = r"(?i)\b(?:repeals|revokes|supersedes|replaces|deletes|^delete|^omit)\b"
_THIS_CLAUSE = r"(?i)(this|that|the above) (clause|section|rule|paragraph|permission|provision)"
_BEFORE_A_PART = (
    r"(?i)\W*((the|provisions?|of|former|for|whole|all|old|permission|restriction|prohibition|rule|given|granted|in"
    r"|contained|with effect from .*)\W+)*"
)
_STRUCK_WORDS = r"(?i)\b(?:words?|references? to) (.+)"
_EXTENDS = r"(?i)\b(?:also (?:applies|extends) to|also covers|(?:applies|extends) (?:equally|also) to) (.+)"
_LIKEWISE = (
    r"(?i)(?:the same (?:applies|goes|holds|is true)|th(?:is|at)(?: \w+)? (?:also (?:applies|goes|extends)"
    r"|(?:applies|extends) (?:equally|also))) (?:to|for|of) (.+)"
)
_REPEALED = (
    rf"(?i)[(\[:\u2013\u2014-] ?{_ENDED}\b|^{_ENDED}\b(?! data| records)|no longer in (force|effect)"
    r"|^(former|previous|old|earlier) (policy|rules?|version|wording|text)"
)
_DESPITE = (
    r"(?i)\b(notwithstanding|nothing in|despite|in spite of|by way of (derogation|exception)|as an exception"
    r"|regardless of|irrespective of|overrid\w+|prevails? over|takes? precedence over)\b[^,]*"
)
_YIELDS = (
    r"(?i)\b(subject to|(except|save|other than|unless) (as |where |to the extent )?(\w+ ){0,4}?(in|by|under))\b.*"
)


@dataclass
class _Draft:
    clause: Clause
    sentence: Sentence
    context: list[str] = field(default_factory=list)

    def update(self, **changes: object) -> None:
        self.clause = self.clause.model_copy(update=changes)

    def extend(self, part: str, text: str) -> None:
        self.update(**{part: "; ".join(filter(None, [getattr(self.clause, part), text]))})

    @property
    def data(self) -> str:
        """For another clause that points here. A chain of references must not grow without end."""
        return self.clause.meaning if 0 < len(self.clause.meaning) <= MAX_BORROWED else self.clause.data

    @property
    def permits(self) -> bool:
        return self.clause.type == "permission" or self.clause.level in ("low", "medium")


def in_context(
    sentences: Sequence[Sentence], clauses: Mapping[Sentence, Sequence[Clause]], definitions: Definitions
) -> list[Clause]:
    return _Document(sentences, clauses, definitions).read()


class _Document:
    def __init__(
        self, sentences: Sequence[Sentence], clauses: Mapping[Sentence, Sequence[Clause]], definitions: Definitions
    ) -> None:
        self._sentences, self._index = sentences, Index(sentences)
        self._places = {sentence: place for place, sentence in enumerate(sentences)}
        self._drafts = {sentence: [_Draft(clause, sentence) for clause in found] for sentence, found in clauses.items()}
        self._terms = Terms(definitions)

    def read(self) -> list[Clause]:
        drafts = [draft for found in self._drafts.values() for draft in found]
        for draft in drafts:
            self._follow_data(draft)
            self._read_frames(draft)
            self._read_neighbours(draft)
            self._read_precedence(draft)
        for sentence in self._sentences:
            self._read_remarks(sentence)
        return [draft.clause.model_copy(update={"context": tuple(dict.fromkeys(draft.context))}) for draft in drafts]

    def _follow_data(self, draft: _Draft) -> None:
        clause, data = draft.clause, draft.clause.data
        if clause.type in ("definition", "unread"):
            return
        if (
            REFERENCE.search(clause.action)
            and not REFERENCE.search(data)
            and re.search(r"(?i)\b(referred|listed|set out|described|specified|named)$", data)
        ):
            data = f"{data} {clause.action.partition(data)[2]}"
        is_bare = not data.strip(" ,") and (draft.sentence.is_in_row or not clause.who)
        referred = self._index.referred_to(data, draft.sentence) if re.search(_REFERS_TO_DATA, data) else []
        if referred:
            referred = referred if len(referred) <= MAX_REFERRED else []
            data = ", ".join(
                [
                    re.sub(r"(?i)[^,]*\b(referred|listed|set out|described|specified|named|in)\b[^,]*", "", data)
                    if referred
                    else data,
                    *map(self._data_of, referred),
                ]
            )
            draft.context += [sentence.text for sentence in referred]
        elif (
            is_bare or re.search(_PRONOUN, data) or (re.search(_PRONOUN, clause.who) and not content_words(snake(data)))
        ):
            data = ", ".join(filter(None, [self._antecedent(draft), "" if draft.permits else data]))
        elif (
            REFERENCE.search(data)
            and re.search(_REFERS_TO_DATA, data)
            and _forbids_sharing(clause)
            and not (mentions(data).is_known or mentions(data).broad)
        ):
            draft.update(problem="it refers to a part that this document does not have", is_opaque=True)
        data, sources = self._terms.expanded(data, keeps_terms=not draft.permits)
        exceptions, more = self._terms.expanded(clause.exceptions, keeps_terms=True)
        draft.context += [*sources, *more]
        draft.update(meaning=data if data != clause.data else "", exceptions=exceptions)

    def _data_of(self, sentence: Sentence) -> str:
        if sentence.is_title and not sentence.is_item and sentence.text in sentence.headings:
            return ""
        found = [d.data for d in self._drafts.get(sentence, ()) if d.clause.type != "unread"]
        data = ", ".join(filter(None, found)) or listed_data(sentence.text.replace(" | ", ", "))
        return data if is_a_list(data) else ""

    def _antecedent(self, draft: _Draft) -> str:
        """The row's data, the list or the sentence before, or else the heading."""
        sentence, place = draft.sentence, self._places[draft.sentence]
        earlier = self._sentences[max(place - MAX_REFERRED, 0) : place]
        if sentence.is_in_row and (
            row := next((s for s in reversed(earlier) if s.cells and s.paragraph == sentence.paragraph), None)
        ):
            draft.context.append(row.text)
            return ", ".join(member.data or member.name for member in read_row(row.cells))
        nearby = list(
            takewhile(lambda s: s.headings == sentence.headings and s.text not in s.headings, reversed(earlier))
        )
        for step, before in enumerate(nearby[:3]):
            listed = _same_list(nearby[step:])
            sources = listed if listed and not sentence.is_item else [before]
            data = ", ".join(map(self._data_of, reversed(sources)))
            if (
                not before.text.endswith(":")
                and content_words(snake(data))
                and len(data.split()) <= 20 * len(sources)
                and not re.search(_PRONOUN, data)
            ):
                draft.context += [source.text for source in sources]
                return data
        return sentence.headings[-1] if sentence.headings else ""

    def _read_frames(self, draft: _Draft) -> None:
        """A permission under "For internal use only" is no more than that."""
        sentence = draft.sentence
        frames = [*sentence.headings, *(lead.text for lead in sentence.lead_in)]
        draft.context += frames
        if any(re.search(_REPEALED, text) for text in (*frames, sentence.text)):
            draft.update(is_repealed=True)
        for frame in (frame for frame in frames if draft.permits and frame not in draft.clause.sentence):
            is_limiting = (
                phrase_level(frame) in ("medium", "high")
                and frame not in sentence.headings[:-1]
                and not re.fullmatch(r"(?i)confidential\w*|(restricted|prohibited) \w+", frame)
            )
            is_tentative = re.search(
                r"(?i)\b(draft|propos(ed|als?)|myths?|mistakes|not (yet )?(adopted|approved|in force))\b", frame
            )
            is_conditional = QUALIFIER.match(frame) or (frame.endswith(":") and re.search(_LIMITS, frame))
            if is_tentative or (draft.clause.type == "permission" and (is_limiting or is_conditional)):
                draft.extend("conditions", frame.rstrip(":"))

    def _read_neighbours(self, draft: _Draft) -> None:
        sentence, place = draft.sentence, self._places[draft.sentence]
        for step in (-1, 1, 2):
            if not 0 <= place + step < len(self._sentences):
                continue
            other = self._sentences[place + step]
            is_beside = other.paragraph == sentence.paragraph or (
                other.location == sentence.location and not other.is_item
            )
            points_back = step > 0 and other.headings == sentence.headings and bool(re.search(_POINTS_BACK, other.text))
            if (
                other.is_title
                or other.cells
                or sentence.cells
                or other.text in draft.clause.sentence
                or not (is_beside or points_back)
            ):
                continue
            draft.context.append(other.text)
            exempted = re.search(_EXEMPTS, other.text) if points_back else None
            if step == 1 and (added := re.match(_LIKEWISE, other.text)):
                draft.update(meaning=f"{draft.data}, {added[1].rstrip('.')}")
            elif exempted and (step == 1 or draft.permits):
                draft.extend("exceptions", f"except {exempted[1].rstrip('.')}")
            elif draft.permits and self._qualifies(other, is_later=step > 0):
                draft.extend("conditions", other.text.rstrip("."))

    def _qualifies(self, neighbour: Sentence, *, is_later: bool) -> bool:
        could = (is_later or says(neighbour.text, "approval")) and not neighbour.text.endswith(("?", ":"))
        return could and _limits(neighbour.text) and not self._is_about_other_data(neighbour)

    def _is_about_other_data(self, sentence: Sentence) -> bool:
        """Then it is a rule of its own, which reaches what it names."""
        said = [draft.clause for draft in self._drafts.get(sentence, ()) if draft.clause.type != "unread"]
        is_a_rule = any(
            c.level
            or (c.type in ("permission", "prohibition") and says(c.action, "disclosing"))
            or ASKS_FOR_HANDLING.search(c.action)
            or says(f"{c.trigger} {c.action}", "secrecy")
            for c in said
        )
        points_back = re.search(_POINTS_BACK, sentence.text) and not re.match(
            r"(?i)however|but|(it|they) \w+ (not |never )?(?!be |not |never )", sentence.text
        )
        return is_a_rule and not points_back and all(content_words(snake(clause.data)) for clause in said)

    def _read_precedence(self, draft: _Draft) -> None:
        text, place = draft.clause.sentence, self._places[draft.sentence]
        referred = self._index.referred_to(text, draft.sentence)
        draft.context += [sentence.text for sentence in referred[:MAX_REFERRED]]
        if draft.permits and (yields := re.search(_YIELDS, text)):
            # What the other part names is its concern, whether or not its own wording was understood.
            others = [
                other for other in self._index.referred_to(yields[0], draft.sentence) if not self._permissions([other])
            ]
            if spared := ", ".join(filter(None, map(self._data_of, others[:MAX_REFERRED]))):
                draft.update(meaning=f"{draft.data}, except {spared}")
        if draft.permits and (despite := re.search(_DESPITE, text)):
            draft.update(overrides=self._ids(self._index.referred_to(despite[0], draft.sentence)) or (ANY_CLAUSE,))
        elif (
            draft.permits
            and place
            and re.search(r"(?i)^(but|nevertheless|nonetheless)\b|\bhowever\b|\bexception\b", text)
        ):
            draft.update(overrides=self._ids(self._sentences[place - 1 : place]))
        elif not draft.permits and (yields := re.search(_YIELDS, text)):
            for other in self._permissions(self._index.referred_to(yields[0], draft.sentence)):
                other.update(overrides=(*other.clause.overrides, draft.clause.rule_id))
                other.context.append(text)

    def _read_remarks(self, sentence: Sentence) -> None:
        """What one sentence says about other parts: that they are repealed, limited or extended."""
        text = sentence.text
        passive, active = re.search(_REPEALS, text), re.search(_REPEALS_OTHERS, text)
        about = text[: passive.start()] if passive else text[active.end() :] if active else text
        referred, struck = self._index.referred_to(about, sentence), re.search(_STRUCK_WORDS, about)
        # In "consent under Article 6 is withdrawn", it is not the article that ends.
        is_repeal = (passive or active) and (
            struck or re.fullmatch(_BEFORE_A_PART, REFERENCE.split(about)[0].split(",")[-1])
        )
        if passive and not referred and re.match(_THIS_CLAUSE, text):
            before = self._sentences[max(self._places[sentence] - MAX_REFERRED, 0) : self._places[sentence]]
            referred = [other for other in before if other.location == sentence.location] or list(before[-1:])
        exempted, added = re.search(_EXEMPTS, text), re.search(_EXTENDS, text)
        if len(referred) > MAX_REFERRED and not is_repeal:
            return
        for other in (other for target in referred for other in self._drafts.get(target, ())):
            other.context.append(text)
            if is_repeal and not struck:
                other.update(is_repealed=True)
            elif re.search(f"{_DESPITE}|{_YIELDS.removeprefix('(?i)')}", text):
                continue
            elif spared := (struck if other.permits and is_repeal else exempted):
                other.extend("exceptions", f"except {spared[1].split(', which')[0].rstrip('.')}")
            elif added:
                other.update(meaning=f"{other.clause.meaning or other.clause.data}, {added[1].rstrip('.')}")
            elif other.permits and _limits(text):
                other.extend("conditions", text.rstrip("."))

    def _permissions(self, sentences: Sequence[Sentence]) -> list[_Draft]:
        return [draft for sentence in sentences for draft in self._drafts.get(sentence, ()) if draft.permits]

    def _ids(self, sentences: Sequence[Sentence]) -> tuple[str, ...]:
        return tuple(draft.clause.rule_id for sentence in sentences for draft in self._drafts.get(sentence, ()))


def _forbids_sharing(clause: Clause) -> bool:
    return (
        clause.type == "prohibition" and says(clause.action, "sharing") and not (clause.conditions or clause.exceptions)
    )


def _limits(sentence: str) -> bool:
    """ "No approval is needed" sets no limit."""
    lifted = (
        r"(?i)\bno (\w+ ){1,3}(is |are )?(needed|required|necessary|appl(y|ies))|\b(not|no) need\b.*"
        r"|\bnot (personal|sensitive|confidential|identif\w+)"
    )
    return bool(re.search(_LIMITS, re.sub(lifted, "", sentence)))


def _same_list(latest_first: Sequence[Sentence]) -> list[Sentence]:
    last = latest_first[0]
    return list(
        takewhile(
            lambda s: s.is_item and s.lead_in == last.lead_in and (s.lead_in or s.location == last.location),
            latest_first,
        )
    )
