"""Large lists, whose text is read in pieces on threads, against Python's own reading of it."""

import csv
import io
import random
from decimal import Decimal

import numpy as np
import pytest

from netdist._core.text.cells import Splitter, read_bytes
from netdist._utils.parallel import Session, run
from netdist.io.tables.sample import call_both


def take_turns(worker_class, *args):
    """A pass in which a helper does all the work, whatever the machine's cores."""
    lead = worker_class(None, *args)
    workers = [lead, worker_class(lead, *args)]
    for worker in reversed(workers):
        worker.run(lambda: None)
    return workers


def read_columns(text, delimiter, ends, numbers=(0, 0), width=1, decimal="."):
    """Labels by first appearance, the rows' labels and their numbers, from pieces of 40 bytes."""
    rows = Splitter(text.encode(), delimiter, "#")
    layout = ends, (), *numbers, width, width, decimal, False
    (words,), codes, values = rows.columns(*layout, take_turns, piece_bytes=40)
    words = list(map(str, words))
    return words, [[words[code] for code in row] for row in codes.T.tolist()], values


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("letters", ['ab ,;é#"', 'ab ,;é#\n"'])
def test_splitter_reads_what_csv_writes(delimiter, quoting, letters):
    rng = random.Random(0)
    labels = ["".join(["x", *rng.choices(letters, k=i % 20), "x"]) for i in range(500)]
    numbers = [f"{rng.uniform(-9, 9) * 10 ** rng.randint(-9, 9):.{rng.randrange(19)}{kind}}"
               for kind in "fge" * 500]  # fmt: skip
    rows = [[*rng.choices(labels, k=2), number] for number in numbers]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)
    assert [row[2] for row in Splitter(text.getvalue().encode(), delimiter, "#")] == rows
    words, ends, values = read_columns(text.getvalue(), delimiter, (0, 1), (2, 3), 3)
    assert words == list(dict.fromkeys(label for row in rows for label in row[:2]))
    assert ends == [row[:2] for row in rows]
    assert values[:, 0].tolist() == [float(number) for number in numbers]


def test_a_label_is_the_same_however_it_is_quoted():
    words, ends, _ = read_columns('a"b\n"a""b"\n7\n"7"\n', ",", (0,))
    assert (words, ends) == (['a"b', "7"], [['a"b'], ['a"b'], ["7"], ["7"]])


def test_numbers_round_as_float_does():
    rng = random.Random(0)
    texts = ["-0.0", ".5", "5.", "1e5", "1E+05", "1e-400", "0." + "0" * 30 + "1"]
    texts += ["9" * digits for digits in range(15, 22)]
    for _ in range(5000):
        value = rng.uniform(-1, 1) * 10 ** rng.randint(-6, 18)
        tie = (Decimal(value) + Decimal(np.nextafter(value, 0))) / 2
        texts += [repr(value), f"{value:.18e}", f"{value:.7e}", f"{tie:.18e}", f"{tie:.19g}"]
    values = read_columns("\n".join(texts), ",", (), (0, 1))[2]
    assert values.tobytes() == np.array([float(text) for text in texts]).tobytes()


@pytest.mark.parametrize("prefixes", [[""], ["", "", "0", "-", "x"]])
def test_numbers_of_any_size_and_other_labels_share_one_order(prefixes):
    rng = random.Random(0)
    sizes = range(1, 19 if prefixes == [""] else 22)
    labels = [
        f"{rng.choice(prefixes)}{rng.randrange(10 ** rng.choice(sizes))}" for _ in range(4000)
    ]
    labels += rng.choices(labels, k=4000)
    words, rows, _ = read_columns("\n".join(labels), ",", (0,))
    assert words == list(dict.fromkeys(labels))
    assert [label for (label,) in rows] == labels


def test_plain_numbers_are_not_made_strings():
    (words,), _, _ = Splitter(b"5,3\n3,9", ",", "").columns(
        (0, 1), (), 0, 0, 2, 2, ".", False, take_turns
    )
    assert words.tolist() == [5, 3, 9]


@pytest.mark.parametrize("delimiter", ", \t")
@pytest.mark.parametrize("width", [2, 3])
def test_pieces_keep_rows_and_line_numbers(delimiter, width):
    rng = random.Random(0)
    nodes = [*map(str, range(300)), "007", "00", "x", "9" * 9, "1" * 25, "-1", "1.5"]
    weights = ["1", "0.25", "-3e-05", "1e5", "0.1234567890123456789012"]
    rows = [[*rng.choices(nodes, k=2), rng.choice(weights)][:width] for _ in range(3000)]
    endings = ["\n"] * 9 + ["\r\n", "\r", " \n", "\n\n", "\n# 1 2\n"]
    text = "".join(delimiter.join(row) + rng.choice(endings) for row in rows)
    layout = delimiter, (0, 1), (2, 3) if width == 3 else (0, 0), width
    _, ends, values = read_columns(text, *layout)
    assert ends == [row[:2] for row in rows]
    assert values.tolist() == [list(map(float, row[2:])) for row in rows]
    with pytest.raises(ValueError, match=f"^line {len(text.splitlines()) + 1}: expected"):
        read_columns(f"{text}5\n{text}6\n", *layout)


def test_a_decimal_comma_excludes_the_point():
    assert read_columns("1;2;0,5", ";", (0, 1), (2, 3), 3, ",")[2].tolist() == [[0.5]]
    with pytest.raises(ValueError, match="not a number"):
        read_columns("1;2;0.5", ";", (0, 1), (2, 3), 3, ",")


@pytest.mark.parametrize("size", [0, 1, 3, 9])
def test_a_file_may_be_shorter_than_its_size_said(size):
    assert read_bytes(io.BytesIO(b"abc"), size) == b"abc"[:size]


def test_labels_are_numbered_while_later_rows_are_split():
    rng = random.Random(0)
    rows = [[rng.choice(["", "n"]) + str(rng.randrange(10**9)) for _ in "uv"] for _ in range(4000)]
    splitter = Splitter("\n".join(map(",".join, rows)).encode(), ",", "")
    with Session(n_jobs=2):
        (words,), codes, _ = splitter.columns(
            (0, 1), (), 0, 0, 2, 2, ".", False, run, False, call_both, 99
        )
    assert [[words[code] for code in row] for row in codes.T.tolist()] == rows
