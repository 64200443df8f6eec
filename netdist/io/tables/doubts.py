"""Signs that a list of edges was not read as its author meant it."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from netdist._core.text.cells import Splitter
from netdist._utils.arrays import Floats
from netdist._utils.errors import Option
from netdist.io import names
from netdist.io.errors import RowError, together
from netdist.io.parsed import Job, is_count
from netdist.io.sources.files import line_at
from netdist.io.tables.sample import Row, Sample

MOST_LABELS_CHECKED = 50_000
MOST_COMMENTS_CHECKED = 50
_WHOLE_FLOAT = re.compile(r"(\d+)[.,]0+")


def check_comments(sample: Sample, labels: Sequence[str], width: int, start: int, job: Job) -> None:
    """Do not silently drop, as a comment, a row whose first label starts with a comment mark."""
    advice = "pass ", Option("comments", ""), " if it is a node"
    has_doubt = False
    for mark in sample.comments:
        rows = islice(_commented_rows(sample, mark, width, start), MOST_COMMENTS_CHECKED)
        for count, (offset, cells) in enumerate(rows, 1):
            line, rest = line_at(sample.data, offset), cells[0][1:]
            is_inside = offset > sample.rows[0].offset
            is_new = is_inside and not (sample.delimiter == " " or is_count(rest) or rest in labels)
            is_hashtag = (is_inside or count > 2) and cells[1].startswith(mark)
            if is_new or is_hashtag or any(label[0] == mark for label in labels):
                problem = f"{cells[0]!r} may be a node or start a comment; "
                raise RowError(line, problem, *advice, f", or else put a space after the {mark}")
            if not has_doubt and (has_doubt := is_inside or cells[1] in labels):
                problem = f"line {line} was taken for a comment, as it starts {cells[0]!r}; "
                job.doubt(problem, *advice)


def _commented_rows(
    sample: Sample, mark: str, width: int, start: int
) -> Iterator[tuple[int, list[str]]]:
    """The offset and cells of each comment that is as wide as a row, with no space at its start."""
    start = sample.data.find(mark.encode(), start)
    pattern = re.compile(rb"%s(?<![^\r\n].)[^\s#%%][^\r\n]*" % re.escape(mark.encode()))
    for match in pattern.finditer(sample.data, start) if start >= 0 else ():
        row = next(Splitter(match[0].replace(b'"', b""), sample.delimiter, ""), None)
        if row is not None and width in (len(row[2]), row[3]) and len(row[2]) > 1:
            yield match.start(), row[2]


def check_lookalikes(labels: Sequence[str], job: Job) -> None:
    """Labels stay as typed, so a slip of the hand or of a spreadsheet makes a second node."""
    labels = labels[:MOST_LABELS_CHECKED]
    forms = list(map(names.loose, labels))
    forms = [m[1] if x.endswith("0") and (m := _WHOLE_FLOAT.fullmatch(x)) else x for x in forms]
    if len(set(forms)) == len(forms):
        return
    seen: dict[str, str] = {}
    for form, label in zip(forms, labels, strict=True):
        if (twin := seen.setdefault(form, label)) != label:
            return job.doubt(f"{twin!a} and {label!a} look alike, and are two nodes")


def check_header_stands_once(
    sample: Sample, first: Row, header: list[str], ends: tuple[int, ...], labels: Sequence[str]
) -> None:
    """Files that were joined end to end repeat their header."""
    if all(header[i] in labels and not is_count(header[i]) for i in ends):
        for row in map(Row._make, sample.splitter(first)):
            if row.cells == header:
                raise RowError(row.line, "the header stands here a second time")


def check_zeros(weights: Floats, ends: dict[str, object], job: Job) -> None:
    """A column that is all 0, or that is to be ignored and counts from 0, may hold no weights."""
    if weights.all():
        return
    is_ignored = job.options.weight is None and weights.max() > 1 and not (weights % 1).any()
    if is_ignored or not weights.any():
        advice = together(ends | {"weight": None})
        job.doubt("rows with a weight of 0 are no edges; to keep them, pass ", *advice)
