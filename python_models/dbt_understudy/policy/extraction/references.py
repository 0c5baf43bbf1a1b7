"""Follows references from one part of a document to another."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence

from dbt_understudy.policy.documents.outline import Sentence

_PART = r"(?:clause|section|sec\.|article|paragraph|rule|regulation|point|item|subsection|subdivision|§)"
_ATTACHMENT = r"(?:schedule|annex|appendix|exhibit|table|part)"
_NUMBER = r"(?:\d+[a-z]?(?:\.\d+)*)?(?: ?\(\w{1,4}\))+|\d+[a-z]?(?:\.\d+)*"
REFERENCE = re.compile(
    rf"(?i:\b(?P<kind>{_ATTACHMENT})) (?P<letter>\d+|[A-Z]|[IVX]+)\b"
    rf"|(?i:(?:\b{_PART}s?|§) ?|\b(?:in|to|under|of|despite|notwithstanding) (?=\d+\.\d"
    rf"|\(\w\)))(?P<numbers>(?:{_NUMBER})(?:(?:,| and| or| to) (?:{_NUMBER}))*)"
    rf"(?: of (?i:{_PART}) ?(?P<outer>{_NUMBER}))?(?P<elsewhere> of (?!(?i:this|these"
    r"|the (?:agreement|policy|contract))))?"
    rf"|(?P<previous>(?i:\b(?:preceding|previous|last|foregoing) {_PART}))"
)
_TITLE = re.compile(rf"(?i){_ATTACHMENT} \w+")
Address = tuple[str, ...]


class Index:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self._within, self._titled = defaultdict[Address, list[Sentence]](list), defaultdict[str, list[Sentence]](list)
        # By a label such as "a": each item that has it.
        self._labelled = defaultdict[str, list[Sentence]](list)
        for sentence in sentences:
            place = address(sentence.location)
            for depth in range(1, len(place) + 1):
                self._within[place[:depth]].append(sentence)
            for title in filter(None, map(_TITLE.match, sentence.headings)):
                self._titled[title[0].lower()].append(sentence)
            if place and sentence.is_item and not place[-1].isdigit():
                self._labelled[place[-1]].append(sentence)

    def referred_to(self, text: str, origin: Sentence) -> list[Sentence]:
        """The sentences of every part that the text refers to, in this document."""
        found = []
        for reference in REFERENCE.finditer(text):
            if reference["previous"]:
                *outer, last = address(origin.location) or ("",)
                found += self._within[(*outer, str(int(last) - 1))] if last.isdigit() else []
            elif reference["kind"]:
                name = f"{reference['kind']} {reference['letter']}"
                found += self._within[address(name)] or self._titled[name.lower()]
            elif not reference["elsewhere"]:
                for number in re.findall(_NUMBER, reference["numbers"]):
                    wanted = (*address(reference["outer"] or ""), *address(number))
                    is_relative = not reference["outer"] and (number.strip()[0] == "(" or "aragraph" in reference[0])
                    found += self._nearest(wanted, origin) if is_relative else self._within[wanted]
        return [sentence for sentence in dict.fromkeys(found) if sentence != origin]

    def _nearest(self, wanted: Address, origin: Sentence) -> list[Sentence]:
        """ "Paragraph 2" is this article's if it has one, and "point (a)" is the last one so lettered."""
        here = address(origin.location)
        starts = (here[:depth] for depth in range(len(here), -1, -1))
        found = next((found for start in starts if (found := self._within[(*start, *wanted)])), [])
        labelled = self._labelled[wanted[-1]]
        return found or labelled[: bisect(labelled, origin.paragraph, key=lambda item: item.paragraph)][-1:]


def address(location: str) -> Address:
    """ "Section 2.1(a), page 3" is 2, 1, a."""
    place = re.sub(r",? ?page \d+$", "", location).lower()
    if place.startswith(('"', "recital")) or re.fullmatch(r"paragraph \d+", place):
        return ()
    return tuple(re.findall(r"\w+", re.sub(rf"^{_PART}", "", place.strip('"'))))
