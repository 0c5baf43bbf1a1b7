"""What one part of a document says of another: that it prevails, yields, is limited, is extended or has ended."""

import re
from collections.abc import Sequence

from dbt_understudy.policy.documents.outline import Sentence
from dbt_understudy.policy.extraction.drafts import MAX_REFERRED, Document, Draft
from dbt_understudy.policy.extraction.references import REFERENCE
from dbt_understudy.policy.extraction.surroundings import EXEMPTS, sets_a_limit
from dbt_understudy.policy.rules import ANY_CLAUSE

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
_DESPITE = (
    r"(?i)\b(notwithstanding|nothing in|despite|in spite of|by way of (derogation|exception)|as an exception"
    r"|regardless of|irrespective of|overrid\w+|prevails? over|takes? precedence over)\b[^,]*"
)
_YIELDS = (
    r"(?i)\b(subject to|(except|save|other than|unless) (as |where |to the extent )?(\w+ ){0,4}?(in|by|under))\b.*"
)
_MARKED_ENDED = rf"(?i)^[(\[]{_ENDED}|[(\[]{_ENDED}[^()]*[)\]]\.?$"
_HEADS_ENDED = (
    rf"(?i)[:\u2013\u2014-] ?{_ENDED}$|no longer in (force|effect)"
    rf"|^({_ENDED}|former|previous|old|earlier)( (policy|rules?|clauses?|provisions?|version|wording|text)\b|$)"
)
_BUT = r"(?i)^(but|nevertheless|nonetheless)\b|\bhowever\b|\bexception\b"


def read_precedence(draft: Draft, document: Document) -> None:
    text, sentence = draft.clause.sentence, draft.sentence
    frames = [*sentence.headings, *(lead.text.rstrip(":") for lead in sentence.lead_in)]
    is_marked = any(re.search(_MARKED_ENDED, part) for part in (*frames, sentence.text))
    draft.update(is_repealed=is_marked or any(re.search(_HEADS_ENDED, frame) for frame in frames))
    draft.context += [other.text for other in document.index.referred_to(text, sentence)[:MAX_REFERRED]]

    yields = re.search(_YIELDS, text)
    for other in document.index.referred_to(yields[0], sentence)[:MAX_REFERRED] if yields else ():
        permissions = [found for found in document.drafts_of([other]) if found.permits]
        if not draft.permits:
            for permission in permissions:
                permission.update(overrides=(*permission.clause.overrides, draft.clause.rule_id))
                permission.context.append(text)
        elif not permissions and (spared := document.data_of(other)):
            # What the other part names is its concern, whether or not its own wording was understood.
            draft.add_data(f"except {spared}")

    if draft.permits and (despite := re.search(_DESPITE, text)):
        _overrides(draft, document.drafts_of(document.index.referred_to(despite[0], sentence)), or_any=True)
    elif draft.permits and re.search(_BUT, text):
        _overrides(draft, document.drafts_of(document.before(sentence, 1)), or_any=False)


def _overrides(draft: Draft, others: Sequence[Draft], *, or_any: bool) -> None:
    ids = [other.clause.rule_id for other in others] or ([ANY_CLAUSE] if or_any else [])
    draft.update(overrides=(*draft.clause.overrides, *ids))


def read_remark(sentence: Sentence, document: Document) -> None:
    """A sentence about other parts is part of their context."""
    text = sentence.text
    passive, active = re.search(_REPEALS, text), re.search(_REPEALS_OTHERS, text)
    about = text[: passive.start()] if passive else text[active.end() :] if active else text
    referred, struck = document.index.referred_to(about, sentence), re.search(_STRUCK_WORDS, about)
    # In "consent under Article 6 is withdrawn", it is not the article that ends.
    is_repeal = (passive or active) and re.fullmatch(_BEFORE_A_PART, REFERENCE.split(about)[0].split(",")[-1])
    if passive and not referred and re.match(_THIS_CLAUSE, text):
        earlier = document.before(sentence)
        referred, is_repeal = (
            [other for other in earlier if other.location == sentence.location] or earlier[:1],
            passive,
        )
    if len(referred) > MAX_REFERRED and not is_repeal:
        return
    for other in document.drafts_of(referred):
        other.context.append(text)
        if struck and (passive or active):
            if other.permits:
                other.add_exception(struck[1])
        elif is_repeal:
            other.update(is_repealed=True)
        elif not (re.search(_DESPITE, text) or re.search(_YIELDS, text)):
            _amend(other, text)


def _amend(draft: Draft, remark: str) -> None:
    if exempted := re.search(EXEMPTS, remark):
        draft.add_exception(exempted[1].split(", which")[0])
    elif added := re.search(_EXTENDS, remark):
        draft.add_data(added[1])
    elif draft.permits and sets_a_limit(remark):
        draft.add_condition(remark)
