"""Rows of a list that lack a node, a weight or a graph."""

from collections.abc import Collection, Hashable, Sequence
from typing import TypeVar

import numpy as np

from netdist._core.text.cells import MISSING
from netdist._utils.arrays import Floats, Indices
from netdist._utils.errors import InputError, Option
from netdist.io.parsed import Job, is_count
from netdist.io.tables.values import MANY_ROWS

Label = TypeVar("Label", bound=Hashable)
Tag = tuple[Sequence[str], Indices]
"""A column as its distinct words, and the position among them of each row's word."""

ASK_DROPPING = "; to leave out the rows that lack a value, pass ", Option("drop_missing", True)
ALSO_NAMES = frozenset(["NA", "nan"])
"""Marks of a missing value that are also a country, or genes."""
GAP_MARKS = MISSING | ALSO_NAMES | {"", "n/a", "NaN", "null"}


def check_unknown_nodes(labels: Sequence[Hashable], data: bytes, job: Job) -> None:
    """A mark for a missing node would become a hub that joins all the rows that have it."""
    for mark in sorted(GAP_MARKS.intersection(labels)):
        if not mark or _is_no_name(mark, labels, data):
            raise InputError(f"{mark!r} stands in place of a node", *ASK_DROPPING)
        if mark not in ALSO_NAMES:
            job.doubt(f"{mark!r} is read as one node", *ASK_DROPPING)


def _is_no_name(mark: str, labels: Sequence[Hashable], data: bytes) -> bool:
    """Whether the other labels are all numbers, or have quotes that it lacks, as R writes them."""
    others = [str(label) for label in labels if label not in GAP_MARKS]
    if len(others) >= MANY_ROWS and all(map(is_count, others)):
        return True
    *are_quoted, is_quoted = (f'"{label}"'.encode() in data for label in (*others[:3], mark))
    return len(others) > 1 and all(are_quoted) and not is_quoted


def without_unknown_nodes(
    labels: Sequence[Label], ends: Indices, data: bytes, job: Job
) -> tuple[Sequence[Label], Indices]:
    """The other labels, and a code of -1 for each end that is a mark of a missing node."""
    for mark in sorted(ALSO_NAMES.intersection(labels)):
        if not _is_no_name(mark, labels, data):
            job.doubt(f"{mark!r} was taken for a missing node; if it is a name, rename it")
    return without_marks(labels, ends, GAP_MARKS)


def without_marks(
    words: Sequence[Label], codes: Indices, marks: Collection[str] = ("",)
) -> tuple[Sequence[Label], Indices]:
    """The other words, and a code of -1 for each of these."""
    is_kept = np.array([word not in marks for word in words], bool)
    if is_kept.all():
        return words, codes
    place = np.append(np.where(is_kept, is_kept.cumsum() - 1, -1), -1).astype(codes.dtype)
    return tuple(word for word in words if word not in marks), place[codes]


def complete_rows(
    ends: Indices, weights: Floats | None, tags: dict[int, Tag], job: Job
) -> tuple[Indices, Floats | None, dict[int, Tag]]:
    """Without the rows that have a code of -1, or a weight of NaN. Their nodes stay."""
    kept = np.vstack([ends, *(codes for _, codes in tags.values())]).min(axis=0) >= 0
    if weights is not None and job.options.weight is not None:
        kept &= ~np.isnan(weights)
    if not kept.all():
        job.note(f"left out {np.count_nonzero(~kept):,} of its rows, which lack a value")
    tags = {i: (words, codes[kept]) for i, (words, codes) in tags.items()}
    return ends[:, kept], None if weights is None else weights[kept], tags
