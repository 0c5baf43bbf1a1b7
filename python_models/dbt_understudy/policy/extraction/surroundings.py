"""What a clause's headings, lead-ins and neighbouring sentences add to it."""

import re

from dbt_understudy.policy.documents.outline import Sentence
from dbt_understudy.policy.extraction.class_names import phrase_level
from dbt_understudy.policy.extraction.drafts import Document, Draft
from dbt_understudy.policy.extraction.parts import QUALIFIER
from dbt_understudy.policy.instructions import ASKS_FOR_HANDLING
from dbt_understudy.policy.rules import Clause
from dbt_understudy.policy.taxonomy import content_words, snake
from dbt_understudy.policy.wording import says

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
EXEMPTS = (
    r"(?i)\b(?:(?:does|do|shall|will) not (?:apply|extend) to|(?:does|do) not (?:cover|include)|excludes?"
    r"|(?:only )?exceptions? (?:is|are)(?: for)?) (.+)"
)
_LIKEWISE = (
    r"(?i)(?:the same (?:applies|goes|holds|is true)|th(?:is|at)(?: \w+)? (?:also (?:applies|goes|extends)"
    r"|(?:applies|extends) (?:equally|also))) (?:to|for|of) (.+)"
    r"|(?:and )?(?:so|nor|neither) (?:may|can|must|shall|should|is|are) ((?:[\w'-]+,? ){0,8}[\w'-]+)\.$"
)
_TENTATIVE = r"(?i)\b(draft|propos(ed|als?)|myths?|mistakes|not (yet )?(adopted|approved|in force))\b"
# A contract puts its exceptions under these headings too.
_TOPIC = r"(?i)confidential\w*|(restricted|prohibited) \w+"
# It opens like a remark on the sentence before, and has data of its own.
_STANDS_ALONE = r"(?i)however|but|(it|they) \w+ (not |never )?(?!be |not |never )"


def read_frames(draft: Draft) -> None:
    """A permission under "For internal use only" is no more than that."""
    sentence = draft.sentence
    frames = [*sentence.headings, *(lead.text for lead in sentence.lead_in)]
    draft.context += frames
    for frame in (frame for frame in frames if draft.permits and frame not in draft.clause.sentence):
        is_nearest = frame not in sentence.headings[:-1]
        is_limiting = is_nearest and phrase_level(frame) in ("medium", "high") and not re.fullmatch(_TOPIC, frame)
        is_conditional = QUALIFIER.match(frame) or (frame.endswith(":") and re.search(_LIMITS, frame))
        if re.search(_TENTATIVE, frame) or (draft.clause.type == "permission" and (is_limiting or is_conditional)):
            draft.add_condition(frame)


def read_neighbours(draft: Draft, document: Document) -> None:
    sentence = draft.sentence
    for other in document.before(sentence, 1):
        if _is_prose(other, draft) and _is_beside(other, sentence):
            draft.context.append(other.text)
            if draft.permits and says(other.text, "approval") and _qualifies(other, document):
                draft.add_condition(other.text)
    for step, other in enumerate(document.after(sentence, 2)):
        points_back = other.headings == sentence.headings and re.search(_POINTS_BACK, other.text)
        if not (_is_prose(other, draft) and (points_back or _is_beside(other, sentence))):
            continue
        draft.context.append(other.text)
        if step == 0 and (added := re.match(_LIKEWISE, other.text)):
            draft.add_data(added[1] or added[2])
        elif points_back and (step == 0 or draft.permits) and (exempted := re.search(EXEMPTS, other.text)):
            draft.add_exception(exempted[1])
        elif draft.permits and _qualifies(other, document):
            draft.add_condition(other.text)


def sets_a_limit(sentence: str) -> bool:
    """ "No approval is needed" sets no limit."""
    lifted = (
        r"(?i)\bno (\w+ ){1,3}(is |are )?(needed|required|necessary|appl(y|ies))|\b(not|no) need\b.*"
        r"|\bnot (personal|sensitive|confidential|identif\w+)"
    )
    return bool(re.search(_LIMITS, re.sub(lifted, "", sentence)))


def _is_prose(other: Sentence, draft: Draft) -> bool:
    return not (other.is_title or other.cells or draft.sentence.cells or other.text in draft.clause.sentence)


def _is_beside(other: Sentence, sentence: Sentence) -> bool:
    return other.paragraph == sentence.paragraph or (other.location == sentence.location and not other.is_item)


def _qualifies(neighbour: Sentence, document: Document) -> bool:
    """A rule about data of its own does not. It reaches what it names."""
    if neighbour.text.endswith(("?", ":")) or not sets_a_limit(neighbour.text):
        return False
    said = [draft.clause for draft in document.drafts_of([neighbour]) if draft.clause.type != "unread"]
    points_back = re.search(_POINTS_BACK, neighbour.text) and not re.match(_STANDS_ALONE, neighbour.text)
    points_back = points_back and not re.match(r"(?i)(those|the \w+) (in|at|under) ", neighbour.text)
    has_data = all(content_words(snake(clause.data)) for clause in said)
    return bool(points_back) or not (has_data and any(map(_governs_data, said)))


def _governs_data(clause: Clause) -> bool:
    shares = clause.type in ("permission", "prohibition") and says(clause.action, "disclosing")
    hides = says(f"{clause.trigger} {clause.action}", "secrecy")
    return bool(clause.level or shares or hides or ASKS_FOR_HANDLING.search(clause.action))
