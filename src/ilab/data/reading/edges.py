"""Read a graph from a list of its edges."""

import re
import warnings
from collections import Counter
from itertools import chain
from operator import itemgetter

import numpy as np

from ilab.compute import Vector
from ilab.data.reading import numbers
from ilab.data.reading.numbers import is_number
from ilab.data.reading.rows import SAMPLE, WORKBOOK, Grid, Row, split
from ilab.data.reading.source import Source, quoted, take
from ilab.data.reading.tables import TOTALS, spellings
from ilab.models import checks
from ilab.models.graph import Graph
from ilab.models.graph_sources import from_ends

_SOURCE = re.compile(r"(source|src|from|origin|start|parent|citing)([ _]?(node|page|id|name))*")
_TARGET = re.compile(r"(target|dst|dest|destination|to|end|child|cited)([ _]?(node|page|id|name))*")
_NUMBERED = re.compile(r"(node|vertex|id|name|person|page|user|character)[ _]?([12ab])")
_WEIGHT = re.compile(r"weights?|w|value|count|strength")
_ARROW = re.compile(r"\s*(?:-+>|→|=>)\s*")


def read_graph(
    path: Source,
    encoding: str | None = None,
    *,
    directed: bool = True,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
) -> Graph:
    """Read one edge a row: a source, a target and perhaps a weight. A name alone is a node.

    The file is text or xlsx. Names are text, unless all are plain whole numbers. A first row such
    as "source, target" or "from, to" is known to be a header; for any other, pass `header=True`.
    A warning tells of anything that was left out or is in doubt.
    """
    graph, notes = edge_list(path, encoding, directed, header, separator, decimal)
    if notes:
        warnings.warn(" ".join(notes), stacklevel=2)
    return graph


def edge_list(
    path: Source,
    encoding: str | None = None,
    directed: bool = True,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
) -> tuple[Graph, list[str]]:
    """The graph, and notes on what was left out."""
    checks.one_of("decimal", decimal, (None, ".", ","))
    file = take(path)
    grid = split(file, encoding, separator, pairs=True)
    grid.rows[:] = [row if len(row) == 2 else _without_arrows(row) for row in grid.rows]
    start, places = _layout(file.name, grid, header)
    titles = grid.rows[start - 1] if start else ()
    is_named = len(titles) > 1
    width = max(len(titles), 3)
    pick, padding = itemgetter(*places), ("",) * width  # so that a missing cell, or −1, is empty
    ends: list[str] = []
    weights, alone, last = {}, [], grid.lines[-1]
    for line, row in zip(grid.lines[start:], grid.rows[start:], strict=True):
        if (is_named and row == titles) or (row[0].startswith("#") and not row[-1].startswith("#")):
            continue
        source, target, weight = pick(row + padding)
        if len(row) > width or not source:
            raise ValueError(
                f"Line {line} of {file.name} has {quoted(' '.join(row).strip())}, and not a "
                "source, a target and perhaps a weight. If names have spaces, part them by commas."
            )
        if line == last and not target and source.casefold().rstrip(":") in TOTALS:
            grid.notes.append(f"Left out below the edges: {quoted(source)}.")
        elif target:
            ends += source, target
            weights[line] = weight
        else:
            alone.append(source)
    if not ends:
        raise ValueError(f"{file.name} has no edges. Write one a line, such as “A, B”.")
    if alone:
        grid.notes.append(f"Rows with no target, read as nodes alone: {len(alone):,}.")
    names = dict.fromkeys(chain(ends, alone))
    grid.notes.extend(spellings(names))
    are_whole = all(re.fullmatch(r"0|[1-9][0-9]{0,17}", name) for name in names)
    position = {name: place for place, name in enumerate(names)}
    numbered = np.fromiter(map(position.__getitem__, ends), np.int64, len(ends))
    amounts = _weights(file.name, weights, decimal or "." * (grid.separator == WORKBOOK))
    try:
        nodes = tuple(map(int, names) if are_whole else names)
        return Graph.from_parts(from_ends(numbered, amounts, nodes, directed)), grid.notes
    except ValueError as error:
        raise ValueError(f"{file.name} is not a graph that can be used. {error}") from None


def _without_arrows(row: Row) -> Row:
    if len(row) == 1:
        return tuple(_ARROW.split(row[0], 1))
    if row[2:] == ("{}",):  # which networkx writes for an edge with no attributes
        return row[:2]
    return row[:1] + row[2:] if _ARROW.fullmatch(row[1]) else row


def _layout(name: str, grid: Grid, header: bool | None) -> tuple[int, list[int]]:
    """The first row of edges, and the places of source, target and weight (−1 for none)."""
    rows = grid.rows[:SAMPLE]
    for i, row in enumerate(rows[:20] if header is not False else []):
        titles = [cell.casefold().lstrip("#") for cell in row]
        source, target, weight = (
            next((p for p, title in enumerate(titles) if pattern.fullmatch(title)), -1)
            for pattern in (_SOURCE, _TARGET, _WEIGHT)
        )
        if len(row) > 1 and all(map(_NUMBERED.fullmatch, titles[:2])) and not i:
            others = {cell for later in rows[1:] for cell in later}
            source, target = (-1, -1) if any(map(_NUMBERED.fullmatch, others)) else (0, 1)
        # Further down, "start, end" may well be an edge.
        if (
            source >= 0
            and target >= 0
            and not any(len(r) == len(row) for r in rows[: max(i - 2, 0)])
        ):
            if any(row[source] in other or row[target] in other for other in rows if other != row):
                continue
            is_third = weight < 0 and len(row) == 3 and source + target == 1
            return i + 1, [
                source,
                target,
                2 if is_third and _has_weights(rows[i + 1 :]) else weight,
            ]
    width = Counter(len(row) for row in reversed(rows) if len(row) > 1).most_common(1)
    if not width:
        raise ValueError(f"{name} has no edges. Write one a line, such as “A, B”.")
    # A title is a phrase that does not split as the edges do.
    top = next(
        i
        for i, row in enumerate(rows)
        if len(row) == width[0][0] or (len(row) <= 3 and (len(row) > 1 or " " not in row[0]))
    )
    if top:
        grid.notes.append(f"Left out above the edges: {quoted(' '.join(rows[0]))}.")
    first, rest = rows[top], rows[top + 1 :]
    if header is None:
        numbered = [all(map(is_number, row)) for row in rest]
        header = (
            len(first) > 1
            and bool(rest)
            and not is_number(first[-1])
            and (
                (all(numbered) and not is_number(first[0]))
                or (len(first) > 2 and _has_weights(rest))
            )
        )
        if (
            not header
            and len(rest) > 2
            and not any({*first[:2]} & {*row} for row in grid.rows[top + 1 :])
        ):
            grid.notes.append(f"{quoted(', '.join(first))} was read as an edge, not as a header.")
    return top + header, [0, 1, 2 if not header or _has_weights(rest) else -1]


def _has_weights(rows: list[Row]) -> bool:
    return 2 * sum(len(row) > 2 and is_number(row[2]) for row in rows) > len(rows)


def _weights(name: str, cells: dict[int, str], decimal: str) -> Vector:
    if not any(cells.values()):
        return np.ones(len(cells))
    possible, lines = {".", ","}, {cell: line for line, cell in reversed(cells.items())}
    for cell in dict.fromkeys(cells.values()):
        possible &= {*numbers.marks(cell)} if cell else possible
        if not possible or cell.startswith("-"):
            raise ValueError(
                f"Line {lines[cell]} of {name} has {quoted(cell)} where a weight, a number of 0 "
                "or more, belongs. If names have spaces, part them by commas."
            )
    if "" in lines:
        gaps = sum(not cell for cell in cells.values())
        raise ValueError(
            f"{gaps:,} of the {len(cells):,} edges in {name} lack a weight, first on line "
            f"{lines['']}. Give every edge a weight, or none."
        )
    mark = possible.pop() if len(possible) == 1 else decimal
    if not mark and (doubtful := next((cell for cell in lines if "," in cell), None)):
        raise ValueError(
            f"Line {lines[doubtful]} of {name} has {quoted(doubtful)}, and nothing tells whether "
            "that comma is for decimals or for thousands. Pass decimal='.' or decimal=','."
        )
    return numbers.column(list(cells.values()), mark or ".")
