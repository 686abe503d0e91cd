"""Finding the files that a class hands in, and reading zips and .xlsx files in memory."""

import glob
import io
import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from minineuron.support.files import LARGEST_FILE, read_bytes

LARGEST_SHEET = 4 * 1024 * 1024  # unpacked; a quiz takes a few thousand bytes
MOST_ROWS = 10_000
# What `quiz` and `mark` write for the teacher, and what systems and spreadsheets leave behind.
NOT_HANDED_IN = re.compile(
    r"\d-(question|solution)\.(txt|md|tex)$|\.feedback\.txt$|/$"
    r"|__pycache__|site-packages|(^|[/\\])(~\$|\.[_D~]|\.git\b)"
)
DATE_STYLES = [str(number) for number in range(14, 23)]  # those that are built into Excel
DATE_CODE = re.compile(r"d\W*m|m\W*[dy]", re.IGNORECASE)
UNREADABLE = "This file is in another format, too large, or damaged. Save it as .xlsx or CSV UTF-8."


def inside(path: str) -> list[str]:
    """Return the files in a folder, at any depth. Any other path stands for itself."""
    within = sorted(glob.glob(os.path.join(glob.escape(path), "**"), recursive=True))
    return [p for p in within if os.path.isfile(p) and not NOT_HANDED_IN.search(p)] or [path]


def opened(path: str) -> Iterator[tuple[str, Callable[[], bytes]]]:
    """Yield a file's name, and a function that reads it. For a zip, yield each file in it."""
    try:
        archive = ZipFile(io.BytesIO(read_bytes(path))) if path.lower().endswith(".zip") else None
    except Exception:  # zipfile raises many kinds. The file is then reported as no sheet
        archive = None
    members = archive.infolist() if archive else []
    members = [m for m in members if not NOT_HANDED_IN.search(m.filename)]
    unpacked = sum(m.file_size for m in members if m.file_size <= LARGEST_SHEET)
    if not archive or not members or unpacked > LARGEST_FILE:
        yield path, partial(read_bytes, path)
        return
    for member in sorted(members, key=lambda member: member.filename):
        # Feedback is written under this name, so it must not lead to another folder or drive.
        parts = [part for part in re.split(r"[/\\:]", member.filename) if part.strip(". ")]
        yield "/".join([path, *(parts or ["_"])]), partial(_unpacked, archive, member)


def _unpacked(archive: ZipFile, member: ZipInfo) -> bytes:
    try:
        # With any later method of packing, zipfile cannot limit how much comes out.
        if member.file_size > LARGEST_SHEET or member.compress_type > ZIP_DEFLATED:
            raise ValueError
        with archive.open(member) as file:
            return file.read(LARGEST_SHEET)
    except Exception:
        raise ValueError(UNREADABLE) from None


def first_worksheet(data: bytes) -> str:
    """Return columns A and B of an .xlsx file, as lines with a tab in the middle."""
    try:
        cells = dict(_cells(ZipFile(io.BytesIO(data))))
        if sum(map(len, cells.values())) > LARGEST_SHEET:  # many cells can share one long text
            raise ValueError
    except Exception:
        raise ValueError(UNREADABLE) from None
    rows = ([cells.get(f"{column}{row}", "") for column in "AB"] for row in range(1, MOST_ROWS))
    return "\n".join("\t".join(" ".join(cell.split()) for cell in row) for row in rows).rstrip()


def _cells(archive: ZipFile) -> Iterator[tuple[str, str]]:
    def find(part: str, path: str) -> list[Element]:
        member = archive.NameToInfo.get(part[1:] if part.startswith("/") else f"xl/{part}")
        xml = _unpacked(archive, member) if member else b"<absent/>"
        if b"<!DOCTYPE" in xml.replace(b"\0", b""):  # a few entities can fill all the memory
            raise ValueError
        return fromstring(xml).findall(path)

    def words(element: Element) -> str:
        return "".join(t.text or "" for t in element.findall("{*}t") + element.findall("{*}r/{*}t"))

    first = find("workbook.xml", "{*}sheets/*")[0].attrib.values()
    links = find("_rels/workbook.xml.rels", "*")
    [worksheet] = [link.attrib["Target"] for link in links if link.get("Id") in first]
    strings = list(map(words, find("sharedStrings.xml", "{*}si")))
    codes = [f.attrib for f in find("styles.xml", "{*}numFmts/*")]
    dates = DATE_STYLES + [f["numFmtId"] for f in codes if DATE_CODE.search(f["formatCode"])]
    is_date = [style.get("numFmtId") in dates for style in find("styles.xml", "{*}cellXfs/*")]
    for cell in find(worksheet, ".//{*}c"):
        value = cell.findtext("{*}v") or "".join(map(words, cell.findall("{*}is")))
        if not value and (formula := cell.findtext("{*}f")):  # not yet worked out
            value = f"={formula}"
        elif cell.get("t") == "s":
            value = strings[int(value)]
        elif value and is_date and is_date[int(cell.get("s", 0))] and cell.get("t", "n") == "n":
            value = "a date"  # it is kept as a count of days, which would pass for an answer
        yield cell.get("r", ""), value
