"""Split delimited text or a workbook into rows of cells."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from io import BytesIO
from itertools import chain, islice, repeat
from operator import add, methodcaller
from typing import Any, NamedTuple
from zipfile import ZipFile

from ilab.data.reading.numbers import is_number
from ilab.data.reading.source import File, decode

MOST_CELLS = 5_000_000
MOST_COLUMNS = 5_000
SAMPLE = 200  # rows, from which the layout of a file is judged
WORKBOOK = "xlsx"

_COMMENT = re.compile(r'[ \t]*"?(#|//|%)([ #%]|$)|```')
_END = "\0"  # which no text holds

Row = tuple[str, ...]  # unlike lists, these are not visited by every collection of garbage


class Grid(NamedTuple):
    """The rows that hold something, without their empty cells on the right."""

    rows: list[Row]
    lines: list[int]
    separator: str
    notes: list[str]


def split(
    file: File,
    encoding: str | None,
    separator: str | None,
    sheet: str | None = None,
    pairs: bool = False,
) -> Grid:
    """With `pairs`, a row is known to have several cells, even if only spaces part them."""
    if file.is_zip:
        return _workbook(file, sheet)
    text = decode(file, encoding)
    if re.match(r'\s*(<[?!a-zA-Z][^\n,;\t]*>\s*[<\n]|[\[{]\s*["\[{])', text):
        raise ValueError(f"{file.name} holds HTML, XML or JSON, and not rows. Save it as CSV.")
    _check_size(file.name, text.count("\n"))
    lines = text.split("\n")
    if any(mark in text for mark in "#/%`"):
        lines = ["" if _COMMENT.match(line) else line for line in lines]
    if declared := re.fullmatch(r'"?sep=(.)"?\W*', lines[0], re.IGNORECASE):
        separator, lines[0] = separator or declared[1], ""
    if separator is None:
        sample = islice(filter(str.strip, lines), SAMPLE)
        separator = _separator([line[:20_000] for line in sample], pairs)
    elif not isinstance(separator, str) or len(separator) != 1 or separator in '"\r\n':
        raise ValueError(f"separator must be one character, such as ';', but it is {separator!r}.")
    _check_size(file.name, text.count(separator) - 2 * text.count("  ") * (separator == " "))
    return _gather(file.name, _delimited(file.name, lines, separator), separator)


def _reader(lines: Iterable[str], separator: str) -> Any:
    if separator == " ":
        lines = map(str.strip, map(methodcaller("replace", "\t", " "), lines))
    return csv.reader(map(add, lines, repeat("\n")), delimiter=separator, skipinitialspace=True)


def _separator(lines: list[str], pairs: bool) -> str:
    """The mark that cuts most lines into the same number of cells."""
    is_column = len(lines) > 1 and all(is_number(x) and " " not in x.strip() for x in lines[1:])
    if is_column and not pairs and "," not in lines[0]:
        return "\t"  # any commas are inside numbers
    agreement: dict[str, int] = {}
    for mark in "\t;,| ":
        try:
            rows = list(_reader(lines, mark))
        except csv.Error:
            continue
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if mark == " " and (agreement or not (pairs or _are_aligned_numbers(rows))):
            continue
        # Titles may outnumber the rows of a short table, but then it ends the file.
        if 2 * widths.total() > len(rows) or (widths.total() > 1 and len(rows[-1]) > 1):
            agreement[mark] = max(widths.values())
    return max(agreement, key=agreement.__getitem__, default="\t")


def _are_aligned_numbers(rows: list[list[str]]) -> bool:
    """Whether words are columns, and not names with spaces in them."""
    cells = [cell for row in rows for cell in row[:50]]
    found = sum(map(is_number, cells))
    return 2 * found > len(cells) or (found > 0 and len({*map(len, rows)}) == 1)


def _delimited(name: str, lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    reader, line, end = _reader(chain(lines, [_END]), separator), 1, [_END]
    try:
        for row in reader:
            if row == end:
                return
            yield line, row
            began, line = line, reader.line_num + 1
    except csv.Error:
        began = line
    raise ValueError(
        f"Line {began} of {name} opens a quotation mark that is never closed, or has a cell of "
        f"over {csv.field_size_limit():,} characters."
    )


def _gather(name: str, numbered: Iterable[tuple[int, list[str]]], separator: str) -> Grid:
    rows: list[Row] = []
    lines, width, strip = [], 0, str.strip
    for line, row in numbered:
        while row and not strip(row[-1]):
            row.pop()
        if row:
            rows.append((*map(strip, row),))
            lines.append(line)
            if len(row) > width or not len(rows) % 1000:
                width = max(width, len(row))
                _check_size(name, width * len(rows), width)
    if not rows:
        raise ValueError(f"{name} is empty, apart from blank lines and comments.")
    return Grid(rows, lines, separator, [])


def _check_size(name: str, cells: int, columns: int = 0) -> None:
    if columns > MOST_COLUMNS:
        raise ValueError(f"{name} has {columns:,} columns, and the limit is {MOST_COLUMNS:,}.")
    if cells > MOST_CELLS:
        raise ValueError(f"{name} has more than the limit of {MOST_CELLS:,} cells.")


def _workbook(file: File, wanted: str | None) -> Grid:
    from openpyxl import load_workbook

    unreadable = f"{file.name} is damaged, or is not an xlsx workbook. Save it as xlsx or CSV."
    try:
        unpacked = sum(part.file_size for part in ZipFile(BytesIO(file.content)).infolist())
    except Exception:
        raise ValueError(unreadable) from None
    if unpacked > file.most:
        raise ValueError(
            f"{file.name} unpacks to {unpacked // 10**6:,} MB, and the limit is "
            f"{file.most // 10**6} MB. Save the sheet as CSV, which is smaller."
        )
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # about styles and charts, which go unread
            closing(load_workbook(BytesIO(file.content), read_only=True, data_only=True)) as book,
        ):
            titles = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
            filled = (title for title in titles if any(_sheet_rows(book[title])))
            title = wanted or next(filled, titles[0])
            rows = list(_sheet_rows(book[title])) if title in book else None
    except OverflowError:
        raise ValueError(f"{file.name} has more than the limit of {MOST_CELLS:,} cells.") from None
    except Exception:  # openpyxl lets through whatever its parsers raise
        raise ValueError(unreadable) from None
    if rows is None:
        raise ValueError(f"{file.name} has no sheet {wanted!r}. Its sheets are {titles}.")
    grid = _gather(file.name, rows, WORKBOOK)
    if len(titles) > 1 and not wanted:
        grid.notes.append(f"Of {len(titles)} sheets, “{title}” was read.")
    return grid


def _sheet_rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # which many programs write wrongly
    cells = 0
    for line, row in enumerate(sheet.iter_rows(), 1):
        cells += len(row) or 1
        if cells > MOST_CELLS:
            raise OverflowError
        texts = list(map(_spell, row))
        if any(texts) and not _COMMENT.match(texts[0] + "." * any(texts[1:])):
            yield line, texts


def _spell(cell: Any) -> str:
    if cell.value is None:
        return ""
    if type(cell.value) is int and re.fullmatch("0+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))
    return str(cell.value).removesuffix(" 00:00:00")
