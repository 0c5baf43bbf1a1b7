"""Opens a policy document of any supported kind, and refuses one that cannot be read as English text."""

import re
from dataclasses import replace
from pathlib import Path

from dbt_understudy.errors import UnderstudyError
from dbt_understudy.policy.documents.blocks import Block, reflow
from dbt_understudy.policy.documents.languages import foreign_language
from dbt_understudy.policy.documents.markup import read_html, read_markdown
from dbt_understudy.policy.documents.outline import MAX_SENTENCE_CHARACTERS, Sentence, sentences
from dbt_understudy.policy.documents.pdf import read_pdf
from dbt_understudy.policy.documents.tables import with_typed_tables
from dbt_understudy.policy.documents.word import read_docx

MAX_BYTES = 50_000_000
MAX_CHARACTERS = 5_000_000
# Of the foreign text. With more English than this, each foreign passage is reported instead.
MIN_ENGLISH_SHARE = 0.1
_ENGLISH = r"(?i)\b(the|be|not|shall|must|may|with|and|are|can|should|public|confidential)\b"
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def read_document(path: Path) -> list[Sentence]:
    if path.stat().st_size > MAX_BYTES:
        raise UnderstudyError(f"{path.name}: the file is over the limit of {MAX_BYTES // 10**6} MB. Split it.")
    blocks = _blocks(path.read_bytes(), path) if path.stat().st_size else []
    text = " ".join(block.text for block in blocks)
    if not text:
        raise UnderstudyError(f"{path.name}: the document is empty. Put the policy's text in it, or remove it.")
    if len(text) > MAX_CHARACTERS:
        raise UnderstudyError(f"{path.name}: the text is over the limit of {MAX_CHARACTERS:,} characters. Split it.")
    found = [replace(sentence, language=foreign_language(sentence.text)) for sentence in sentences(blocks)]
    said = [sentence for sentence in found if not sentence.is_title]
    english = sum(
        len(sentence.text) for sentence in said if not sentence.language and re.search(_ENGLISH, sentence.text)
    )
    if english < MIN_ENGLISH_SHARE * sum(len(sentence.text) for sentence in said if sentence.language):
        raise UnderstudyError(
            f"{path.name}: the document is not in English, the only language read. "
            "Supply a translation, or write its rules as a pack."
        )
    if endless := next((sentence for sentence in found if len(sentence.text) > MAX_SENTENCE_CHARACTERS), None):
        raise UnderstudyError(
            f"{path.name}, {endless.location}: a sentence is over the limit of {MAX_SENTENCE_CHARACTERS:,} characters. "
            "Break it up with full stops or empty lines."
        )
    return found


def _blocks(content: bytes, path: Path) -> list[Block]:
    ending = path.suffix.lower()
    try:
        if ending in (".txt", ".text", ""):
            return reflow(with_typed_tables(content.decode("utf-8-sig").splitlines()))
        if ending in (".md", ".markdown"):
            return read_markdown(content.decode("utf-8-sig"))
        if ending in (".html", ".htm", ".xhtml"):
            return read_html(content)
        if ending == ".pdf":
            return read_pdf(content, path.name)
        if ending == ".docx" and content.startswith(_OLE_SIGNATURE):
            raise UnderstudyError(f"{path.name}: the document is encrypted. Save a copy as DOCX without its password.")
        if ending == ".docx":
            return read_docx(content)
    except UnicodeDecodeError:
        raise UnderstudyError(f"{path.name}: the text is not UTF-8. Save it again as UTF-8.") from None
    except UnderstudyError:
        raise
    except Exception as error:
        raise UnderstudyError(
            f"{path.name}: it cannot be read as {ending[1:].upper()} ({error}). Save it again."
        ) from None
    raise UnderstudyError(
        f"{path.name}: a policy must be text, Markdown, HTML, DOCX, PDF or a YAML pack. Save it as one of these."
    )
