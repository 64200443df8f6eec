"""Which columns of an edge list hold the nodes, the weight, and the graph or time.

The options speak first, then the header, then the values. What none of them settles is an error
that gives the options for each plausible reading. Files and DataFrames share these rules.
"""

import re
from dataclasses import dataclass

from netdist._utils.errors import InputError, Option
from netdist.io import names
from netdist.io.errors import Choice, ask, together
from netdist.io.parsed import Job
from netdist.io.tables import values
from netdist.io.tables.layout import WIDEST_LONG_LIST
from netdist.io.tables.sample import is_series_header
from netdist.io.tables.shapes import find_ends
from netdist.io.tables.table import Table

DIRECTION_WORDS = {"directed": True, "undirected": False, "mutual": False, "->": True, "--": False}
TRUTH_WORDS = {"true": True, "false": False}
_NOT_WEIGHTS = (names.NO_WEIGHT, names.TIME, names.GROUP, names.LAYER, names.GRAPH, names.INDEX)


@dataclass
class Columns:
    """Positions from 0."""

    ends: tuple[int, ...] = ()
    """Two columns, or one that holds Cytoscape's "a (pp) b"."""
    weight: int | None = None
    """Found even if weights are not wanted, since a row of weight 0 is no edge."""
    by: int | None = None
    """The graph of each edge or, for windows, its time."""
    direction: int | None = None
    directed: bool | None = None
    """True if the names of the ends mean arcs."""
    shared_nodes: bool = True

    def used(self) -> list[int]:
        return [i for i in (*self.ends, self.weight, self.by, self.direction) if i is not None]


def choose_columns(table: Table, job: Job) -> Columns:
    options, chosen = job.options, Columns()
    if (by := options.time_column if options.window is not None else options.by) is not None:
        chosen.by = table.take(by)
    elif options.time_column is not None:
        table.take(options.time_column)
    if options.weight is not None and options.weight != "weight":
        chosen.weight = table.take(options.weight)
    if options.source_column is not None and options.target_column is not None:
        chosen.ends = table.take(options.source_column), table.take(options.target_column)
        if table.names and (ends := names.named_ends([table.names[i] for i in chosen.ends])):
            chosen.directed = ends.directed or None
    if table.names:
        _by_names(chosen, table, job)
    if not chosen.ends:
        chosen.ends, chosen.by = find_ends(table, chosen.by, chosen.weight, job)
    between = min(chosen.ends) + 1
    if between in table.free and set(table.cells(between)) <= {"->", "--"}:
        (chosen.direction,) = table.claim(between)
    if options.window is not None and chosen.by is None:
        chosen.by = _find_time(table)
    if chosen.weight is None:
        chosen.weight = _find_weight(chosen, table, job)
    if options.shared_nodes is not None:
        chosen.shared_nodes = options.shared_nodes

    if chosen.weight is not None:
        job.report.weights = f"column {table.address(chosen.weight)!r}"
        if options.weight == "weight":
            _check_signs(chosen.weight, table, job)
    if chosen.directed:
        job.report.direction = "the header names arcs"
    elif chosen.direction is None and any(_holds_regulation(table.cells(i)) for i in table.free):
        chosen.directed, job.report.direction = True, "a column says what regulates what"
    if ignored := [repr(table.address(i)) for i in table.free if any(table.cells(i))]:
        job.note(f"ignored column{'s' * (len(ignored) > 1)} {', '.join(ignored[:8])}")
    return chosen


def _holds_regulation(cells: list[str]) -> bool:
    return 3 * len(names.matching(names.REGULATION, cells)) > len(cells)


def _by_names(chosen: Columns, table: Table, job: Job) -> None:
    header, free = table.names or [], table.free
    if not chosen.ends:
        _name_ends(chosen, header, table)
    may_be_index = len(free) > 2 - len(chosen.ends) and free[0] in table.called(names.INDEX)
    if may_be_index and names.plain(header[free[0]]) not in ("", "unnamed0"):
        # Unless the ends are named, a wide table's "id" may be that of a node.
        may_be_index = values.is_index(table.cells(free[0])) and bool(chosen.ends or len(free) == 3)
    if may_be_index:
        table.width -= 1
        free.pop(0)
    if chosen.by is None and job.options.format != "edgelist" and len(free) > 2 - len(chosen.ends):
        chosen.by = _name_graphs(table, job)
    if chosen.by is not None:
        chosen.shared_nodes = chosen.by not in names.matching(names.GRAPH, header)
    for i in table.called(names.DIRECTION):
        words = TRUTH_WORDS if i in table.called(names.IS_DIRECTED) else DIRECTION_WORDS
        if chosen.direction is None and any(cell.lower() in words for cell in table.cells(i)):
            (chosen.direction,) = table.claim(i)


def _name_ends(chosen: Columns, header: list[str], table: Table) -> None:
    free = table.free
    if ends := names.named_ends([name if i in free else "" for i, name in enumerate(header)]):
        chosen.ends, chosen.directed = table.claim(*ends.columns), ends.directed or None
    elif "interaction" in header:
        chosen.ends = table.claim(*[i for i in free if header[i] in ("shared name", "name")][:1])
    elif len(free) == 3 and is_series_header(header, table.rows[0]):
        chosen.ends = table.claim(*free[:2])


def _name_graphs(table: Table, job: Job) -> int | None:
    """The column whose name says that it splits the table into graphs, or holds its times."""
    if job.options.window is not None:
        option, found = "time_column", table.called(names.TIME)
    else:
        option, found = "by", table.called(names.LAYER) or table.called(names.GRAPH)
        if not found and job.alone and job.wanted != "one":
            found = sorted(table.called(names.TIME) + table.called(names.GROUP))
    found = [i for i in found if any(table.cells(i))]
    if len(found) > 1:
        choices: list[Choice] = [("for that column", {option: table.address(i)}) for i in found[:4]]
        if option == "by":
            choices.append(("for one graph", {"format": "edgelist"}))
        raise ask("more than one column may split it into graphs", choices, table.shown)
    return table.claim(*found)[0] if found else None


def _find_time(table: Table) -> int:
    found = [i for i in table.free if values.holds_times(table.cells(i))]
    if len(found) != 1:
        problem = "it is not clear which column holds the times"
        raise ask(problem, [("to name it", {"time_column": ...})], table.shown)
    return table.claim(*found)[0]


def _find_weight(chosen: Columns, table: Table, job: Job) -> int | None:
    """A column is a weight because of its name, or as the third of three."""
    options, ends = job.options, table.ends_options(chosen.ends)
    found = _named_weights(table)
    if found and found == table.called(names.SIGN) and options.weight is not None:
        # A sign must not displace the strength that stands beside it.
        measures = _varying(_measures(chosen, table, job), table)
        found = [i for i in measures if i not in found] + found
    is_proven = len(found) == 1
    if not found:
        found = _measures(chosen, table, job)
        is_proven = bool(found) and _is_third_of_three(chosen, found[0], table, job)
        if options.weight is None and options.source_column is not None:
            return None  # the way to keep every row, whatever else it holds
        if is_proven and table.names and ends and set(table.cells(found[0])) == {"0", "1"}:
            problem = f"rows with 0 in column {table.address(found[0])!r} are no edges; else pass "
            job.doubt(problem, *together({"weight": None} | ends))
    if is_proven:
        return table.claim(found[0])[0]
    found = _varying(found, table)
    if options.weight is None or not found:
        return None
    found.sort(key=lambda i: any(_describes(table, i, end) for end in chosen.ends))
    choices: list[Choice] = [
        ("to weigh edges by that column", ends | {"weight": table.address(i)}) for i in found[:3]
    ]
    choices.append(("for no weights", ends | {"weight": None}))
    may_be_time = values.holds_times(table.cells(found[0])) or _may_count_time(
        chosen, found[0], table
    )
    if may_be_time and chosen.by is None:
        choices.append(("for a graph per time", ends | {"by": table.address(found[0])}))
    listed = ", ".join(repr(table.address(i)) for i in found[:8])
    problem = f"nothing says whether the numbers of column {listed} are weights"
    raise ask(problem, choices, table.shown)


def _varying(columns: list[int], table: Table) -> list[int]:
    return [i for i in columns if len(set(table.more_cells(i))) > 1 or len(table.rows) == 1]


def _check_signs(weight: int, table: Table, job: Job) -> None:
    """Weights that are all positive leave out what a column of signs says."""
    for i in table.called(names.SIGN):
        has_negative = any(cell.lower().startswith(("-", "neg")) for cell in table.more_cells(i))
        if has_negative and not any(cell.startswith("-") for cell in table.more_cells(weight)):
            problem = f"the weights lack the signs of column {table.address(i)!r}; multiply the two"
            job.doubt(problem, ", or for signs alone pass ", Option("weight", table.address(i)))


def _describes(table: Table, column: int, end: int) -> bool:
    """Whether each node has one value in this column, as it has one latitude."""
    nodes = table.more_cells(end)
    pairs = set(zip(nodes, table.more_cells(column), strict=True))
    return len(pairs) == len(set(nodes)) < len(nodes)


def _named_weights(table: Table) -> list[int]:
    found = [i for i in table.called(names.WEIGHT) if any(table.cells(i))]
    exact = [i for i in found if i in table.called(re.compile("weight"))]
    measured = exact or [i for i in found if _is_measured(table, i)]
    return measured or [i for i in found if values.holds_both_signs(table.more_cells(i))]


def _is_measured(table: Table, column: int) -> bool:
    """Whether it holds numbers, and is no annotation that rows of a database's table lack."""
    cells = table.cells(column)
    share = sum(map(values.is_number, cells)) / len(cells)
    is_rare = share < (1 if table.width > WIDEST_LONG_LIST else 0.5 * (table.width > 4))
    return values.holds_numbers(cells) and not is_rare


def _measures(chosen: Columns, table: Table, job: Job) -> list[int]:
    """The columns of numbers that are not known to be something else than weights."""
    found = [i for i in table.free if _is_measured(table, i)]
    if not table.names:
        return [i for i in found if i > min(chosen.ends) or values.holds_fractions(table.cells(i))]
    # A first column that only ever ascends counts the rows, or the time.
    found = [i for i in found if i > min(chosen.ends) or not values.is_in_order(table.cells(i))]
    unfit = {i for pattern in _NOT_WEIGHTS for i in table.called(pattern)}
    found = [i for i in found if i not in unfit and not values.holds_times(table.cells(i))]
    for i in [i for i in found if values.holds_identifiers(table.cells(i))]:
        found.remove(i)
        if job.options.weight is not None:
            problem = f"column {table.address(i)!r} seems to hold ids; if it holds weights, pass "
            job.doubt(problem, Option("weight", table.address(i)))
    return found


def _is_third_of_three(chosen: Columns, column: int, table: Table, job: Job) -> bool:
    if table.names or column < max(chosen.ends):
        is_last = table.width == 3 and column > max(chosen.ends)
        return is_last and not _may_count_time(chosen, column, table)
    cells = table.cells(column)
    if values.holds_times(cells) or values.holds_identifiers(cells):
        return False
    others = [i for i in table.free if i != column and not values.holds_times(table.cells(i))]
    is_declared = job.options.format in ("edgelist", "multiplex")
    return is_declared or not (others or _may_count_time(chosen, column, table))


def _may_count_time(chosen: Columns, column: int, table: Table) -> bool:
    """Whether these are years, or never descend while the same pairs come again."""
    cells = table.cells(column)
    if len(cells) < values.MANY_ROWS or not values.holds_counts(cells):
        return False
    if all(values.YEARS[0] < int(cell) < values.YEARS[1] for cell in cells):
        return True
    if not values.is_in_order(cells) or not values.is_in_order(cells := table.more_cells(column)):
        return False
    pairs = set(zip(*map(table.more_cells, chosen.ends), strict=True))
    return len(set(cells)) > 2 and len(pairs) < len(cells) and chosen.by is None


def arc_or_edge(word: str) -> bool:
    """Whether a cell of the column of directions says that its row is an arc."""
    if (is_arc := (DIRECTION_WORDS | TRUTH_WORDS).get(word.lower())) is None:
        raise InputError(f"an edge's type is {word!r}, not Directed or Undirected")
    return is_arc
