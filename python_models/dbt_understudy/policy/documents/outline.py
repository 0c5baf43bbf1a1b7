"""Follows a document's articles, sections and lettered lists, to locate each sentence and find its lead-in."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from dbt_understudy.policy.documents.blocks import MARKER, SECTION, STATUTE_SECTION, Block, Cells, starts_section
from dbt_understudy.policy.documents.markup import counter

MAX_SENTENCE_CHARACTERS = 10_000
MAX_SKIPPED = 3
_STYLES = ("1", "a", "i", "A", "I")
# A section's title that is not marked as a heading lies below all that are.
_SECTION_LEVEL = 7
_ABBREVIATION = r"(?i)(\b(e\.g|i\.e|arts?|nos?|paras?|sec|pub|inc|ltd|cf|vs?|pp?|mrs?|ms|dr|stat|seq)|\b[A-Z])\.$"
_LETTERED_PART = r"(?i)(annex|part|schedule|exhibit|appendix|table|list|tier|class|level|category|group) \w\.$"
_BOUNDARY = (
    r"\s*\u2014\s*(?=\(\w\) )"
    # A regulation runs a paragraph's title into its first item.
    r"|(?<=[a-z]{3})(?<!graph)(?<!section)(?<!and)(?<!division) (?=\(1\)(?:\(i\))? [A-Z])"
    r"|(?:(?<=[.!?])|(?<=[.!?][\"\u201d\u2019)]))\s+(?=[\"\u201c\u2018]?[A-Z]|\(\w{1,4}\) [A-Z])"
)
_OPENS_LIST = (
    r"[:\u2014]$|\b(not|shall|must|may|will|to|includes?)$|^.{0,60}\b(the following|(\w+s|listed) below)\b.{0,90}\.$"
)
_MODAL = r"\b(shall|must|may|will|can|cannot|should|is|are|has|have|not|never|agrees?)\b"


@dataclass(frozen=True)
class Sentence:
    text: str
    location: str
    # For the first sentence of a list item: what introduces its list, outermost first.
    lead_in: tuple["Sentence", ...] = ()
    # The headings above it, outermost first and without their numbers.
    headings: tuple[str, ...] = ()
    # The number of its block or, in a table, of its row.
    paragraph: int = 0
    is_title: bool = False
    is_item: bool = False
    # For a table's row: each cell, after its column's header.
    cells: Cells = ()
    is_in_row: bool = False
    # Empty for English.
    language: str = field(default="", compare=False)


@dataclass
class _Item:
    label: str
    style: str
    number: int
    # Set once the item's text ends by introducing a list.
    lead_in: tuple[Sentence, ...] = ()


def sentences(blocks: Iterable[Block]) -> list[Sentence]:
    outline = _Outline()
    return [sentence for number, block in enumerate(blocks, start=1) for sentence in outline.read(block, number)]


def split_sentences(text: str) -> list[str]:
    parts: list[str] = []
    for part in re.split(_BOUNDARY, text):
        if parts and re.search(_ABBREVIATION, parts[-1][-12:]) and not re.search(_LETTERED_PART, parts[-1][-12:]):
            parts[-1] += f" {part}"
        else:
            parts.append(part)
    return parts


class _Outline:
    def __init__(self) -> None:
        self.section = self.heading = ""
        self.items = [_Item("", "", 0)]
        self.in_recitals = False
        # Blocks of text since the section began.
        self.said = 0
        self.headings: dict[int, str] = {}
        self.row = self.section_level = 0

    def read(self, block: Block, number: int) -> Iterator[Sentence]:
        text, level = block.text, block.heading_level
        if block.cells:
            self.row = number
            yield replace(self._sentence(text, block, number), cells=block.cells)
            return
        if opens_section := starts_section(text) and not block.is_in_row:
            text, self.section_level = self._enter_section(text), level
        elif level and self.section and level <= self.section_level:
            self.section = ""
        self.in_recitals |= text.lower() == "whereas:"
        text, is_item = self._take_markers(text)
        if level or opens_section:
            # A section's first sentence can follow its number on the same line.
            self._enter_heading(level or _SECTION_LEVEL, text if level or len(text) < 150 else "")
        if self._is_title(text, block, is_item=is_item):
            if is_item and self.items[-1].label == "1" and self.said > 3:
                # Numbered headings that start long after a cover page's annex are the terms themselves.
                self.section = ""
            if not is_item:
                self.heading, self.items = text, self.items[: 1 if level or not self.section else 2]
                self.items[-1].lead_in = ()
            yield replace(self._sentence(text, block, number), is_title=True, is_item=is_item and not level)
            return
        self.said += 1
        is_a_definition = re.match(r"[A-Z][\w ()-]{2,60} means\b", text)
        if not (is_item or (self.items[-1].lead_in and not is_a_definition) or self.in_recitals):
            # Text after a list belongs to the numbered paragraph that holds the list.
            outer = [item for item in self.items if not item.label.startswith("(") and item.style != "•"]
            # In a statute, it belongs to the lettered one.
            is_lettered = self.section.startswith("§") and [item.style for item in self.items[1:2]] == ["a"]
            self.items = self.items[:2] if is_lettered else outer
        lead_in = self.items[-2].lead_in if is_item else ()
        last = None
        for place, part in enumerate(split_sentences(text)):
            part = self._take_markers(part)[0] if place else part
            if part:
                last = self._sentence(part, block, number)
                last = last if place else replace(last, lead_in=lead_in, is_item=is_item and not level)
                yield last
        opens_list = last is not None and text.lower() != "whereas:" and re.search(_OPENS_LIST, last.text)
        self.items[-1].lead_in = (*last.lead_in, last) if last and opens_list else () if text else lead_in

    def _sentence(self, text: str, block: Block, number: int) -> Sentence:
        return Sentence(
            text,
            self._location(block, number),
            headings=tuple(filter(None, self.headings.values())),
            paragraph=self.row if block.is_in_row else number,
            is_in_row=block.is_in_row,
        )

    def _is_title(self, text: str, block: Block, *, is_item: bool) -> bool:
        is_listed = is_item and (self.items[-2].lead_in or self.items[-1].style == "•") and not block.heading_level
        looks_like_one = len(text) < 90 and text[:1].isupper() and text[-1] not in ".;:,?"
        is_heading = block.heading_level or (looks_like_one and not block.is_in_row)
        return bool(is_heading and not re.search(_MODAL, text) and not is_listed)

    def _enter_section(self, text: str) -> str:
        """Returns what follows the section's number."""
        found = re.match(f"{SECTION}|({STATUTE_SECTION})", text)
        assert found
        word, _, rest = (f"§{found[0]}" if found[1] else found[0]).replace("§", "§ ").partition(" ")
        self.section, self.items = f"{word.capitalize()} {rest.strip()}", [_Item("", "", 0)]
        self.in_recitals, self.said = False, 0
        return text[found.end() :].lstrip(" .:\u2013\u2014-")

    def _enter_heading(self, level: int, text: str) -> None:
        self.headings = {above: title for above, title in self.headings.items() if above < level} | {level: text}

    def _take_markers(self, text: str) -> tuple[str, bool]:
        taken = False
        while found := re.match(MARKER, text):
            # In "(2)(i) ...", the outer item passes its lead-in down.
            if taken:
                self.items[-1].lead_in = self.items[-2].lead_in
            self._enter(found[0])
            text, taken = text[found.end() :].lstrip(), True
        return text, taken

    def _enter(self, marker: str) -> None:
        value = marker.strip("().")
        if not value[0].isalnum():
            self.items = [*(item for item in self.items if item.style != "•"), _Item("", "•", 0)]
            return
        if "." in value:
            self.items = [self.items[0], _Item(value, ".", 0)]
            return
        is_paragraph = value.isdigit() and marker.endswith(".")
        label = value if is_paragraph else f"({value})"
        readings = [
            (s, n)
            for s in _STYLES
            for n in ([int(value)] if value.isdigit() else range(1, 53))
            if counter(n, s) == value
        ]
        style, number = min(readings, key=lambda reading: reading[1], default=("a", 27))
        follows = [
            (depth, reading)
            for depth, item in enumerate(self.items)
            for reading in readings
            if reading == (item.style, item.number + 1) and item.label.isdigit() == is_paragraph
        ]
        if follows and not (number == 1 and self.items[-1].lead_in):
            depth, (style, number) = follows[-1]
        elif is_paragraph:
            depth = len(self.items) if number == 1 and self.items[-1].lead_in else 1
        else:
            alike = [d for d, item in enumerate(self.items) if item.style == style and not item.label.isdigit()]
            depth = alike[-1] if alike and not (number == 1 and self.items[-1].lead_in) else len(self.items)
            # One that is far out of turn is a reference that happens to begin a line.
            if alike and number > 1 and not 0 < number - self.items[alike[-1]].number <= MAX_SKIPPED:
                return
        self.items = [*self.items[:depth], _Item(label, style, number)]

    def _location(self, block: Block, number: int) -> str:
        labels = [item.label for item in self.items if item.label]
        path = "".join(label if label[0] == "(" else f"({label})" for label in labels)
        if self.in_recitals and labels:
            place = f"Recital {labels[0].strip('()')}"
        elif (
            labels
            and "." in labels[0]
            and not self.section.startswith(("Annex", "Schedule", "Appendix", "Exhibit", "§"))
        ):
            place = f"Section {labels[0]}{path[len(labels[0]) + 2 :]}"
        elif self.section:
            place = self.section + path
        elif labels and labels[0].isdigit():
            place = f"Section {labels[0]}{path[len(labels[0]) + 2 :]}"
        elif self.heading and block.page is None:
            place = f'"{self.heading}" {path}' if path else f'"{self.heading}"'
        else:
            place = "" if block.page else f"paragraph {number}"
        return ", ".join(filter(None, [place, f"page {block.page}" if block.page else ""]))
