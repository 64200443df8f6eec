"""The columns of nodes in a list whose header does not name them, where its values prove them."""

import math
from itertools import chain, combinations, pairwise

from netdist._utils.errors import InputError, Option
from netdist.io import names
from netdist.io.errors import Choice, NodeTableError, ask
from netdist.io.matrix import AS_INCIDENCE
from netdist.io.parsed import Job, is_count
from netdist.io.tables.table import Table
from netdist.io.tables.values import (
    MANY_ROWS,
    are_distinct,
    counts_up,
    holds_counts,
    holds_fractions,
    holds_numbers,
    holds_times,
    holds_words,
    is_fraction,
    is_in_order,
    is_index,
    is_number,
    is_value,
    overlap,
)

RELATIONS = {"pp", "pd", "->", "--"}
SIGNS = {"+", "-", "?", "+-"}
_CHANCE_MATCHING = 5
"""In a list of up to this many edges, it may be chance that no first node has two."""
Pair = tuple[int, int]


def find_ends(
    table: Table, by: int | None, weight: int | None, job: Job
) -> tuple[tuple[int, ...], int | None]:
    """The columns of the ends, and ``by`` or else that of the layers or times, if there is one."""
    options = job.options
    if options.format is None and _may_be_incidence(table, job):
        problem = "as a list of edges it would be full of loops, repeats or weights of 0"
        raise ask(problem, [("if it is one", {"format": "edgelist"}), AS_INCIDENCE], table.shown)
    if by is None and (layer := _declared_layer(table, weight, job)) is not None:
        (by,) = table.claim(layer)
    elif by is None and options.format is None and _starts_with_time(table, weight):
        if not (options.window is not None or _is_multiplex(table, weight, job)):
            raise _ask_time(table)
        (by,) = table.claim(table.free[0])
        return table.claim(*table.free[:2]), by
    columns = _candidates(table, job)
    if len(columns) < 2:
        choices: list[Choice] = [("if one unusual character sets cells apart", {"delimiter": ...})]
        error = ask("an edge needs two nodes, and its rows have one", choices, table.shown)
        is_names = all(row[-1].replace("_", "").isalnum() for row in table.rows)
        raise NodeTableError(*error.args) if is_names and len(table.rows) > 1 else error
    if options.format is not None:
        return table.claim(*columns[:2]), by
    ends = (columns[0], columns[1]) if len(columns) == 2 else None
    is_bare_three = len(columns) == 3 and weight is None and not table.called(names.WEIGHT)
    if is_bare_three and not _may_be_web(table, columns):
        ends = _ends_of_three(table, *columns)
    if ends is None:
        raise _ask_ends(table, columns, weight)
    _check_nodes(table, ends)
    if table.names and options.bipartite is None:
        _doubt_two_kinds(table, ends, job)
    return table.claim(*ends), by


def _may_be_incidence(table: Table, job: Job) -> bool:
    """Whether two or three columns of counts have more zeros, loops and repeats than a list has."""
    if len(table.free) != table.width or table.width not in (2, 3) or table.called(names.WEIGHT):
        return False
    cells = [*chain(*map(table.cells, table.free))]
    if len(table.rows) < 3 or 8 * cells.count("0") < len(cells) or not holds_counts(cells):
        return False
    first, second, *third = map(table.more_cells, table.free)
    n, n_nodes = len(first), len({*first, *second})
    repeats = n - len(set(zip(first, second, strict=True)))
    if not repeats and 2 * n > n_nodes**2 > 4:
        return False  # a matrix in long form has loops and zeros too
    loops, zeros = _count_equal(first, second), [*chain(*third)].count("0")
    if (third and not zeros and loops < 2) or (job.options.bipartite and not repeats + zeros):
        return False
    # Repeats alone are ordinary in a list, and so are zeros.
    is_odd = 10 * (loops + min(repeats, zeros)) >= n and loops + repeats + zeros > max(1, n / 4)
    return is_odd or n_nodes <= 2


def _may_be_web(table: Table, columns: list[int]) -> bool:
    """Whether there is a row for each node, with its name and nothing but numbers about it."""
    first, *rest = map(table.more_cells, columns)
    is_keyed = len(first) > 1 and are_distinct(first) and not any(map(is_value, first))
    return is_keyed and not holds_times(first) and all(map(holds_numbers, rest))


def _candidates(table: Table, job: Job) -> list[int]:
    """The free columns, less those that are empty, or hold weights or times, if two remain."""
    columns = table.free[:2] + [i for i in table.free[2:] if any(table.cells(i))]
    if not table.names and job.options.format is not None:
        return columns
    others = [i for i in table.called(names.WEIGHT) if not holds_words(table.cells(i))]
    others += table.called(names.TIME)
    others += [i for i in columns[3:] if holds_times(table.cells(i))]
    rest = [i for i in columns if i not in others]
    return rest if len(rest) > 1 else columns


def _declared_layer(table: Table, weight: int | None, job: Job) -> int | None:
    """The column of layers, in a file that is a multiplex by its name, company or format."""
    file, free = job.file, table.free
    if job.options.format is not None or len(free) < 3:
        return free[0] if job.options.format == "multiplex" and len(free) > 2 else None
    is_named = names.MULTIPLEX_NAME.search(file.name) or file.suffix == ".mpx"
    if not (is_named or (file.suffix == ".edges" and file.beside(f"{file.stem}_layers.txt"))):
        return None
    second, third = (table.cells(i) for i in free[1:3])
    if any(map(is_fraction, third)) or (weight is not None and weight < free[2]):
        return None
    if len(free) > 4:
        raise ask(
            "rows of 'node layer node layer weight' join layers, which separate graphs cannot show",
            [("to read other columns", {"by": ..., "source_column": ..., "target_column": ...})],
        )
    if holds_numbers(third):
        return free[0] if holds_numbers(second) else None
    if len(pairs := _sharing_labels(table, free[:3])) == 1:
        return next(i for i in free if i not in pairs[0])
    raise ask(
        "it is not clear which column names the layers",
        [(f"if column {i + 1} does", {"by": i + 1}) for i in (free[0], free[2])],
        table.shown,
    )


def _starts_with_time(table: Table, weight: int | None) -> bool:
    """Whether rows may be "time node node" or "layer node node", with nodes that are numbers."""
    if len(table.free) < 3 or (weight is not None and weight < table.free[2]):
        return False
    first, second, third = (table.cells(i) for i in table.free[:3])
    if not holds_counts(second + third) or _may_be_web(table, table.free):
        return False
    if holds_times(first) and not holds_times(second):
        return True
    # Weights are few, and now and then one equals the node beside it. A node never meets itself.
    if 3 * len(set(third)) < len(set(second)) or _count_equal(second, third):
        return False
    first, second, third = (table.more_cells(i) for i in table.free[:3])
    if not holds_counts(second + third) or _count_equal(second, third) > len(third) / 100:
        return False
    as_contacts, as_weighted = overlap(second, third), overlap(first, second)
    if not is_in_order(first):
        return as_contacts > max(0.2, 2 * as_weighted)
    t, i, j = (list(map(int, cells)) for cells in (first, second, third))
    if len(set(t)) > 2 and math.gcd(*(x - t[0] for x in t)) > 4 * math.gcd(*(x - i[0] for x in i)):
        return True  # it goes by a clock's steps, and the nodes do not
    repeats = len(t) - len(set(zip(t, i, strict=True)))
    if as_weighted == 0:  # with one first node and no repeats, it is a star
        return min(j) <= max(i) and min(i) <= max(j) and (t[0] < t[-1] or repeats > 0)
    if all(map(int.__lt__, t, i)) and repeats < 2:  # as in a sorted list of edges
        return False
    is_odd_list = repeats + _count_equal(first, second) > 0
    if _span_alike(i, j) and (is_odd_list or not _span_alike(t, i)):
        return True
    lead = 0 if is_odd_list else 1 if len(t) >= MANY_ROWS else 2
    return as_contacts >= 0.2 and as_contacts > lead * as_weighted


def _span_alike(first: list[int], second: list[int]) -> bool:
    """Whether the largest numbers are of a size, as those of two columns of nodes are."""
    return max(first) <= 2 * max(second) and max(second) <= 2 * max(first)


def _count_equal(first: list[str], second: list[str]) -> int:
    return sum(map(str.__eq__, first, second))


def _is_multiplex(table: Table, weight: int | None, job: Job) -> bool:
    """Whether a file that is to give several graphs can only be "layer node node weight"."""
    first, last = table.cells(table.free[0]), table.cells(table.free[-1])
    return (
        job.wanted == "several"
        and len(table.free) + (weight is not None) == 4
        and is_in_order(table.more_cells(table.free[0]))
        and int(first[0]) <= 2
        and (weight is not None or (holds_numbers(last) and not holds_times(last)))
    )


def _ask_time(table: Table) -> InputError:
    first, second, third = table.free[:3]
    contacts = table.ends_options((second, third))
    layers = contacts | {"by": table.address(first)}
    choices: list[Choice] = [
        ("for one graph of 'time node node'", contacts),
        (
            "to cut that into windows",
            contacts | {"time_column": table.address(first), "window": ...},
        ),
        (
            "for a graph per layer or time",
            layers if len(table.free) > 4 else {"format": "multiplex"},
        ),
    ]
    if not holds_times(table.cells(first)):
        choices.append(("if rows are 'node node weight'", {"format": "edgelist"}))
    problem = f"column {table.address(first)!r} may be a time column, or hold layers or nodes"
    return ask(problem, choices, table.shown)


def _ends_of_three(table: Table, a: int, b: int, c: int) -> Pair | None:
    first, second, third = map(table.cells, (a, b, c))
    if set(second) <= RELATIONS or (holds_fractions(second) and not holds_fractions(third)):
        return a, c
    if holds_numbers(third) and not any(map(is_number, second)) and holds_numbers(first):
        if len(set(second)) == 1 < len(second):  # 1 likes 2, 2 likes 3
            return a, c
        is_relation = 4 * len(set(second)) < len(second) and overlap(first, third) > 0.2
        return None if is_relation else (a, b)
    if holds_numbers(third):
        # In a path or ring the second column counts up too.
        counts_rows = len(first) >= MANY_ROWS and counts_up(first) and second[:-1] != first[1:]
        return None if counts_rows and all(map(is_count, second + third)) else (a, b)
    if (is_index(first) or holds_times(first)) and not any(map(is_number, second)):
        return b, c
    if (holds_numbers(first) and holds_numbers(second)) or set(third) <= SIGNS | RELATIONS:
        return a, b
    pairs = _sharing_labels(table, [a, b, c])
    return pairs[0] if len(pairs) == 1 else None


def _sharing_labels(table: Table, columns: list[int]) -> list[Pair]:
    """The pairs of columns that have labels in common, as the two ends of edges mostly do."""
    labels = {
        i: {x for x in table.more_cells(i) if is_count(x) or not is_value(x)} for i in columns
    }
    return [(i, j) for i, j in combinations(columns, 2) if not labels[i].isdisjoint(labels[j])]


def _check_nodes(table: Table, ends: Pair) -> None:
    """Refuse a column of times, measurements or categories as nodes."""
    if set(ends) <= set(table.called(names.INSTANT)):
        raise ask_node_table(table, ends)
    if len(set(table.cells(ends[0]))) == len(table.rows) > _CHANCE_MATCHING:
        first, second = map(table.more_cells, ends)
        is_lookup = table.width == 2 and holds_numbers(first) != holds_numbers(second)
        if (table.names or is_lookup) and are_distinct(first) and not overlap(first, second):
            raise ask_node_table(table, ends)
    measures = [i for i in table.called(names.WEIGHT) if holds_numbers(table.cells(i))]
    for cells in [table.cells(i) for i in ends if i in measures or holds_fractions(table.cells(i))]:
        problem = f"it is no square matrix, and {max(cells, key=is_fraction)!r} looks like no node"
        raise ask(problem, [("if it is one", table.ends_options(ends)), AS_INCIDENCE], table.shown)


def ask_node_table(table: Table, ends: Pair) -> NodeTableError:
    choices = [("if each row is an edge", table.ends_options(ends))]
    return NodeTableError(*ask("it looks like a table of nodes", choices, table.shown).args)


def _doubt_two_kinds(table: Table, ends: Pair, job: Job) -> None:
    """Under "user_id, film_id", user 1 is not film 1."""
    titles = list({names.plain(str(table.address(i))) for i in ends})
    if len(titles) < 2 or not overlap(*map(table.more_cells, ends)):
        return
    if len(names.matching(names.ITEM, titles)) == 1 and holds_counts(table.cells(ends[0])):
        choices: list[Choice] = [("if they are different things", {"bipartite": True})]
        choices.append(("if they are one node", {"bipartite": False}))
        raise ask("the same ids stand in both columns", choices, table.shown)
    if all(title.endswith("id") for title in titles):
        advice = "; if they are different things, pass ", Option("bipartite", True)
        job.doubt("an id in both columns is taken for one node", *advice)


def _name_one_thing(table: Table, pair: Pair) -> bool:
    """Whether most rows have the same label in both columns, as under "species" and "taxon"."""
    return 2 * _count_equal(*map(table.more_cells, pair)) > len(table.more_cells(pair[0]))


def _ask_ends(table: Table, columns: list[int], weight: int | None) -> InputError:
    columns = columns[:12]
    words = [i for i in columns if not holds_numbers(table.cells(i))]
    labels = (
        words if len(words) > 1 else [i for i in columns if not holds_fractions(table.cells(i))]
    )
    variety = {i: len(set(table.cells(i))) for i in labels}  # there are more nodes than sites
    likely = [pair for pair in _sharing_labels(table, labels) if not _name_one_thing(table, pair)]
    others = [pair for pair in pairwise(labels) if not _name_one_thing(table, pair)]
    likely = likely or sorted(others, key=lambda x: -min(variety[x[0]], variety[x[1]]))
    if not table.names or _sharing_labels(table, columns[:2]):
        likely = list(dict.fromkeys([(columns[0], columns[1]), *likely]))
    choices: list[Choice] = [("for those two", table.ends_options(pair)) for pair in likely[:3]]
    if not table.names and weight is None and len(words) > 1 and len(columns) > max(len(words), 3):
        # Columns of numbers remain, so the ends alone would only raise the next question.
        choices = [(f"{text} without weights", ends | {"weight": None}) for text, ends in choices]
    if len(columns) > 3 or not choices:
        choices.append(("for others", {"source_column": ..., "target_column": ...}))
    if not table.names and holds_numbers(table.cells(columns[2])) and len(words) in (0, 2):
        choices.append(("if rows start 'node node weight'", {"format": "edgelist"}))
    if not table.names and len(columns) == 4 and len(words) != 2 and columns[3] not in words:
        choices.append(("if rows are 'layer node node weight'", {"format": "multiplex"}))
    if words == columns[: len(words)] and len(columns) > 2 * len(words):
        choices.append(AS_INCIDENCE)
    return ask("it is not clear which columns hold the nodes", choices, table.shown)
