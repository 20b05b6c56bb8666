"""The text of a web page or a Word file, with its headings, lists and tables as in Markdown."""

import re
import zlib
from pathlib import Path
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from convert.errors import ConvertError
from convert.layout.html import without_html
from convert.sources.fields.contents import opens_case
from convert.sources.files.text_files import open_archive

_MAX_WORD_BYTES = 50_000_000


def word_text(path: Path) -> str:
    """As with its tracked changes accepted, and without its comments."""
    import mammoth

    try:
        with open_archive(path) as file:
            if sum(part.file_size for part in ZipFile(file).infolist() if ".xml" in part.filename) > _MAX_WORD_BYTES:
                raise ConvertError(f"{path.name} unpacks to over {_MAX_WORD_BYTES:,} bytes of text. Divide it.")
            # A picture is never opened: it only leaves its mark, so that the case is flagged.
            picture = mammoth.images.img_element(lambda _: {"src": ""})
            result = mammoth.convert_to_html(file, convert_image=picture, include_embedded_style_map=False)
    except (BadZipFile, zlib.error, EOFError, OSError, ExpatError, KeyError, ValueError, RecursionError) as error:
        cause = f"{path.name} is not a readable Word file ({error})"
        raise ConvertError(f"{cause}. Save it again as .docx, with no password.") from error
    if any("oMath" in message.message for message in result.messages):
        raise ConvertError(f"{path.name} has an equation, whose value would be lost. Type it as ordinary text.")
    return html_text(result.value)


def html_text(page: str) -> str:
    parser = etree.HTMLParser(encoding="utf-8", no_network=True)
    root = etree.fromstring(re.sub(r"<(?![A-Za-z/!?])", "&lt;", page).encode(), parser)
    if root is None:
        return ""
    etree.strip_elements(root, "nav", "footer", "button", "script", "style", "noscript", with_tail=False)
    _inline_footnotes(root)
    for listing in list(root.iter("ol")):
        _mark_questions(listing)
    return without_html(etree.tostring(root, encoding="unicode", method="html")).strip()


def _words(element: Element) -> str:
    return "".join(map(str, element.itertext())).strip()


def _inline_footnotes(root: Element) -> None:
    """Word's notes go in brackets where they are cited, as at the end they would be apart from what they qualify."""
    notes = {f"#{note.get('id')}": note for note in root.iter("li") if re.match("(foot|end)note-", note.get("id", ""))}
    for link in list(root.iter("a")):
        if (note := notes.get(link.get("href", ""))) is not None:
            link.text = f" ({_words(note).rstrip(' ↑.')})"
    for note in notes.values():
        note.clear()


def _mark_questions(listing: Element) -> None:
    """Word numbers questions and letters options by itself, and those labels are not in the text."""
    above, parent = listing.getprevious(), listing.getparent()
    before = "" if above is None else _words(above) + (above.tail or "")
    if parent is not None and parent.tag in ("li", "p"):
        before = (parent.text or "") + before
    if before.rstrip().endswith("?"):
        listing.set("type", "A")
    elif len(listing) > 1 and all(opens_case(_words(item)[:80]) for item in listing):
        listing.tag = "div"
        for item in listing:
            item.tag = "p"
