"""Find the table in a file: its header, its rows, and which columns hold numbers."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from unicodedata import normalize

from ilab.compute import Array
from ilab.data.reading import numbers
from ilab.data.reading.numbers import MISSING, is_gap, is_number
from ilab.data.reading.rows import SAMPLE, WORKBOOK, Grid, Row, split
from ilab.data.reading.source import Source, quoted, take
from ilab.data.table import Table
from ilab.models import checks

MOST_CHARACTERS = 100_000_000  # NumPy pads each cell of a text column to the longest
TOTALS = ("total", "totals", "grand total", "sum", "mean", "average")

Columns = dict[str, Sequence[str]]


def read_table(
    path: Source,
    encoding: str | None = None,
    *,
    text: bool | Collection[str] = False,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
) -> Table:
    """Read a CSV, TSV or xlsx file. The table's `missing` counts gaps; its `notes` say the rest.

    Args:
        path: A path, or a file opened in binary mode.
        encoding: Needed only if it is not UTF-8, UTF-16 or Windows-1252.
        text: True keeps every column as it is written, so that 007 stays 007. Or name the columns.
        separator: The character between cells, if it is not to be worked out.
        decimal: "." or ",". Needed only where nothing in the file tells what 1,234 means.
        header: Whether the first row names the columns. By default it does, unless it holds
            numbers as the others do; then they are "column 1", "column 2" and so on.
        sheet: The name of a workbook's sheet; by default the first that holds anything.
    """
    checks.one_of("decimal", decimal, (None, ".", ","))
    file = take(path)
    grid = split(file, encoding, separator, sheet)
    columns, lines = _cut(file.name, grid, header)
    if isinstance(text, bool):
        text = list(columns) if text else []
    kept = [text] if isinstance(text, str) else text
    for title in kept:
        checks.one_of("A column to keep as text", title, columns)
    measured = _measure(
        file.name, {k: v for k, v in columns.items() if k not in kept}, lines, grid, decimal
    )
    for title in (title for title in columns if title not in measured):
        if max(map(len, columns[title])) * len(lines) > MOST_CHARACTERS / len(columns):
            raise ValueError(f"Column {quoted(title)} of {file.name} has cells that are too long.")
        if title not in kept:
            columns[title] = ["" if cell in MISSING else cell for cell in columns[title]]
            grid.notes.extend(spellings(columns[title]))
    return Table(
        {title: measured.get(title, cells) for title, cells in columns.items()}, grid.notes
    )


def _cut(name: str, grid: Grid, header: bool | None) -> tuple[Columns, list[int]]:
    """The cells by column, and the line of each row, without what stands around the table."""
    rows, lines = grid.rows, grid.lines
    numeric = _numeric_places(rows[:SAMPLE])
    top, is_header = _top(grid, numeric, header)
    titles = rows[top] if is_header else ()
    start = top + is_header
    if titles and start + 1 < len(rows) and _holds_units(rows[start], numeric):
        grid.notes.append(f"Left out a row of units: {quoted(' '.join(rows[start]).strip())}.")
        start += 1
    width, end = len(titles or rows[top]), _end(grid, start, numeric)
    body = [
        i
        for i in range(start, end)
        if rows[i] != titles and not (len(rows[i]) == 1 < width and _is_remark(rows[i][0]))
    ]
    if not body:
        raise ValueError(f"{name} has no rows of data below {quoted(', '.join(rows[top]))}.")
    for i in body:
        if titles and len(rows[i]) > width and grid.separator != WORKBOOK:
            raise ValueError(
                f"Line {lines[i]} of {name} has {len(rows[i])} cells, but the header on line "
                f"{lines[top]} names {width}. Name every column, and put quotation marks round "
                f"a cell that holds “{grid.separator}”."
            )
    for where, skipped in {"above": rows[:top], "below": rows[end:]}.items():
        if skipped:
            first = quoted(" ".join(skipped[0]).strip()) + " and more" * (len(skipped) > 1)
            grid.notes.append(f"Left out {where} the table: {first}.")
    if width == 1 and (blank := lines[body[-1]] - lines[body[0]] + 1 - len(body)):
        grid.notes.append(f"Left out among the rows: blank lines, which may be gaps ({blank:,}).")
    if not titles and header is None:
        grid.notes.append("The first row holds numbers, so it was read as data and not as names.")
    columns: Columns = {}
    for place, cells in enumerate(_by_place([titles, *map(rows.__getitem__, body)]), 1):
        if any(cells):
            title = " ".join(cells.pop(0).split()) or f"column {place}"
            while title in columns:
                title = f"{title} ({place})"
            columns[title] = cells
    return columns, [lines[i] for i in body]


def _by_place(rows: list[Row]) -> list[list[str]]:
    """The columns, with empty cells where a row is short."""
    width = max(map(len, rows))
    cells = list(chain.from_iterable(row + ("",) * (width - len(row)) for row in rows))
    return [cells[place::width] for place in range(width)]


def _holds_units(row: Row, numeric: set[int]) -> bool:
    """Whether a row has words such as mm or (kg) over the numbers, and nothing over the text."""
    filled = {place: cell for place, cell in enumerate(row) if not is_gap(cell)}
    words = [cell for place, cell in filled.items() if place in numeric]
    if not words or any(is_number(cell) or re.search(r"(^|\s)\d", cell) for cell in words):
        return False
    return len(words) > 1 or len(words) == len(filled)


def _is_remark(cell: str) -> bool:
    return cell.startswith(("#", "//")) and not is_gap(cell)


def _numeric_places(rows: list[Row]) -> set[int]:
    """The columns that hold mostly numbers, judged away from the titles."""
    later = _by_place(rows[len(rows) // 2 :][:20])
    return {
        place
        for place, cells in enumerate(later)
        if (found := sum(map(is_number, cells))) and 2 * found >= sum(not is_gap(c) for c in cells)
    }


def _top(grid: Grid, numeric: set[int], header: bool | None) -> tuple[int, bool]:
    """The row on which the table begins, and whether that row names the columns."""
    rows = grid.rows[:SAMPLE]

    def holds_data(row: Row) -> bool:
        cells = [row[place] for place in numeric if place < len(row) and not is_gap(row[place])]
        return bool(cells) and all(map(is_number, cells))

    def holds_names(row: Row) -> bool:
        return sum(map(bool, row)) > 1 and not any(map(is_number, row))

    # Titles are shorter or emptier than the rows of the table.
    usual = Counter(len(row) for row in reversed(rows) if len(row) > 1 or len(rows[0]) == 1)
    width = max((w for w, count in usual.items() if 4 * count >= max(usual.values())), default=1)
    width = min(width, max(2, usual.most_common(1)[0][0])) if usual else 1
    margin = min(next(place for place, cell in enumerate(row) if cell) for row in rows)
    full = (
        i
        for i, row in enumerate(rows)
        if len(row) >= width and 2 * sum(map(bool, row)) >= width - margin
    )
    top = next(full, 0)
    if top and holds_data(rows[top]) and holds_names(rows[top - 1]):
        top -= 1
    # A title with commas in it is as wide as a header, but a blank line parts it from the names.
    for i in range(top + 1, min(top + 10, len(rows) - 1)):
        if holds_data(rows[i]) or not numeric:
            break
        is_parted = grid.lines[i] > grid.lines[i - 1] + 1 and len(rows[i]) >= width
        if is_parted and not any(is_number(cell) or cell in MISSING - {""} for cell in rows[i]):
            top = i if all(rows[i][place] for place in numeric if place < len(rows[i])) else top
    if header is None:
        header = not holds_data(rows[top]) or _counts_up(rows[top])
    return top, header


def _counts_up(row: Row) -> bool:
    """Whether a row names its columns by year, or from 0 as pandas does."""
    found = [int(cell) for cell in row if cell.isdecimal() and len(cell) <= 4]
    if len(found) < max(3, len(row) - 2) or 0 < found[0] < 1900:
        return False
    return found == list(range(found[0], found[0] + len(found)))


def _end(grid: Grid, start: int, numeric: set[int]) -> int:
    """The row after the last of the data: before any footnotes, and a row of totals."""
    rows, end = grid.rows, len(grid.rows)
    for i in range(len(rows) - 1, start, -1):
        if len(rows[i]) > 1 or len(rows[start]) == 1 or is_number(rows[i][0]) or is_gap(rows[i][0]):
            break
        if 0 in numeric or grid.lines[i] > grid.lines[i - 1] + 1:
            end = i
    is_total = numeric and end > start + 1 and rows[end - 1][0].casefold().rstrip(":") in TOTALS
    return end - bool(is_total and all(r[0] != rows[end - 1][0] for r in rows[start : end - 1]))


def _measure(
    name: str, columns: Columns, lines: list[int], grid: Grid, decimal: str | None
) -> dict[str, Array]:
    """The columns that hold numbers, with NaN for gaps."""
    quick = {title: numbers.plain(cells) for title, cells in columns.items()}
    measured = {title: column for title, column in quick.items() if column is not None}
    if len(measured) < len(columns) or decimal == "," or grid.separator == ";":
        possible = {
            title: _marks(title, cells, lines, grid.notes)
            for title, cells in columns.items()
            if title not in measured
        }
        # A plain 1.234 is in doubt only where a comma might be the decimal mark.
        is_suspect = decimal == "," or grid.separator == ";" or "," in possible.values()
        if is_suspect and grid.separator != WORKBOOK:
            possible |= {title: _marks(title, columns[title], lines, []) for title in measured}
        seen = {found for found in possible.values() if len(found) == 1}
        if not seen and grid.separator in (",", WORKBOOK):
            seen = {"." for title in measured if numbers.in_doubt(columns[title])}
        usual = decimal or (seen.pop() if len(seen) == 1 else "")
        for title, found in possible.items():
            cells, mark = columns[title], found if len(found) == 1 else usual
            if found and not mark and (cell := numbers.in_doubt(cells)):
                raise ValueError(
                    f"Line {lines[cells.index(cell)]} of {name} has {quoted(cell)}, and nothing "
                    "tells whether that mark is for decimals or for thousands. Save the file "
                    "without marks for thousands, or pass decimal='.' or decimal=','."
                )
            if found and not (mark != "," and title in measured):
                measured[title] = numbers.column(cells, mark or ".")
    return measured


def _marks(title: str, cells: Sequence[str], lines: list[int], notes: list[str]) -> str:
    """The decimal marks with which a whole column is numbers."""
    possible = {".", ","}
    for mark in possible.intersection(map(numbers.marks, cells[:SAMPLE])):
        if numbers.plain(cells, mark) is not None:
            return mark
    for cell in dict.fromkeys(cells):
        if not is_gap(cell) and not (possible := possible.intersection(numbers.marks(cell))):
            sample = [cell for cell in cells[:SAMPLE] if not is_gap(cell)]
            if 2 * sum(map(is_number, sample)) > len(sample):
                notes.append(
                    f"Column {quoted(title)} was read as text, because line "
                    f"{lines[cells.index(cell)]} has {quoted(cell)}"
                    + (", with another decimal mark than the rest." if is_number(cell) else ".")
                )
            return ""
    is_empty = all(map(is_gap, cells))
    return "" if is_empty and not MISSING.issuperset(cells) else "".join(sorted(possible))


def spellings(cells: Iterable[str]) -> list[str]:
    """Names that are nearly the same may be one thing or two (Aa and AA), so point them out."""
    first: dict[str, str] = {}
    for cell in dict.fromkeys(cells):
        if (
            other := first.setdefault(normalize("NFKC", cell).casefold().rstrip("."), cell)
        ) != cell:
            return [f"{quoted(other)} and {quoted(cell)} are counted as different."]
    return []
