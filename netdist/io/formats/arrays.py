"""Matrices in the binary formats of NumPy and SciPy, and the graphs among named arrays."""

import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netdist._utils.errors import InputError
from netdist._utils.libraries import is_sparse
from netdist.io.errors import blaming, library_errors
from netdist.io.matrix import matrix_graph
from netdist.io.parsed import Edges, Job, Numbered, Parts
from netdist.io.sources.files import open_zip
from netdist.io.sources.limits import check_declared_nodes


def read_numpy(data: bytes, job: Job) -> Parts:
    """An ``.npy`` file, or an ``.npz`` of NumPy or of ``scipy.sparse.save_npz``."""
    job.report.format = "NumPy array"
    if not data.startswith(b"PK"):
        return _from_array(_load_array(data), job, None)
    with open_zip(data) as archive, library_errors("npz file"):
        names = {name.removesuffix(".npy"): name for name in archive.namelist()}
        asked = [key for key in names if f"{job.options.part}/".startswith(f"{key}/")]
        members = {key: archive.read(names[key]) for key in asked or names}
    arrays = {}
    for key, member in members.items():
        with blaming(f"array {key!r}"):
            arrays[key] = _load_array(member)
    if {"format", "shape", "data"} <= arrays.keys():
        job.report.format = "SciPy sparse matrix"
        return {"": matrix_graph(_load_sparse(data, arrays), job)}
    return from_variables(arrays, job, name_one=True)


def from_variables(arrays: dict[str, Any], job: Job, name_one: bool) -> Parts:
    """The graphs among named arrays. ``name_one`` is whether an only one keeps its name."""
    tables = [key for key, a in arrays.items() if a.ndim > 1 and a.dtype.kind in "biuf"]
    asked = [key for key in tables if f"{job.options.part}/".startswith(f"{key}/")]
    square = [key for key in tables if _is_square(arrays[key].shape)]
    # Beside a matrix, two columns of whole numbers are as often the places of its nodes.
    lists = [
        key for key in tables if _lists_edges(arrays[key]) and ("edge" in key.lower() or not square)
    ]
    square = [key for key in tables if key in square or key in lists]
    keys = asked or (square if not job.options.bipartite else []) or tables
    if not keys:
        raise ValueError("it holds no matrix")
    for key in arrays.keys() - keys if not asked else ():
        job.note(f"ignored the array {key!r}, which is no adjacency matrix")
    picked = job.pick(keys)
    is_named = len(picked) > 1 or name_one
    parts: Parts = {}
    for key in picked:
        with blaming(f"array {key!r}"):
            for name, part in _from_array(arrays[key], job, _labels(arrays, key, job)).items():
                parts["/".join(filter(None, [key * is_named, name]))] = part
    return parts


def _is_square(shape: tuple[int, ...]) -> bool:
    return len(shape) < 4 and shape[1] > 1 and shape[1] in (shape[0], shape[2:] and shape[2])


def _lists_edges(array: Any) -> bool:
    is_pairs = array.ndim == 2 and min(array.shape) == 2 < max(array.shape)
    return is_pairs and array.dtype.kind in "iu" and not is_sparse(array)


def _labels(arrays: dict[str, Any], key: str, job: Job) -> Sequence[str] | None:
    """The array that ``label`` names, or else the only one with a distinct text for each node."""
    n, asked = arrays[key].shape[1], job.options.label
    if asked == "id" or not _is_square(arrays[key].shape):
        return None
    found = [
        labels
        for name, array in arrays.items()
        if array.shape == (n,) and (name == asked if asked else array.dtype.kind == "U")
        if len(set(labels := tuple(str(label).strip() for label in array.tolist()))) == n
    ]
    if asked and not found:
        raise ValueError(f"there is no array {asked!r} with a distinct label for each node")
    # In a cube, the texts may as well name the graphs.
    is_sure = len(found) == 1 and (asked or arrays[key].shape.count(n) == 2)
    return found[0] if is_sure else None


def _load_array(data: bytes) -> NDArray[Any]:
    """The header is checked against the data first, since NumPy allocates what it declares."""
    stream = io.BytesIO(data)
    with library_errors("NumPy file"):
        old = np.lib.format.read_magic(stream) == (1, 0)
        read_header = getattr(np.lib.format, f"read_array_header_{1 if old else 2}_0")
        shape, _, dtype = read_header(stream)
        if dtype.hasobject:
            raise InputError("it holds pickled objects, which are never loaded")
        if math.prod(max(side, 1) for side in shape) * max(dtype.itemsize, 1) > len(data):
            raise InputError(f"it is cut short: an array of shape {shape} does not fit in it")
        return np.load(io.BytesIO(data), allow_pickle=False)


def _load_sparse(data: bytes, arrays: dict[str, NDArray[Any]]) -> Any:
    from scipy.sparse import load_npz

    with library_errors("SciPy sparse matrix"):
        check_declared_nodes(int(arrays["shape"].max()))
        return check_sparse(load_npz(io.BytesIO(data)))


def check_sparse(matrix: Any) -> Any:
    check_declared_nodes(max(matrix.shape))
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
        # SciPy skips this check if the last pointer is 0, and then writes out of bounds.
        if (np.diff(matrix.indptr) < 0).any():
            raise ValueError("the sparse matrix is damaged: its rows or columns overlap")
    return matrix


def _from_array(array: Any, job: Job, labels: Sequence[str] | None) -> Parts:
    if array.ndim == 3:
        stack = _graphs_first(array, job)
        parts: Parts = {}
        for name in job.pick(Numbered.counting(0, len(stack))):
            with blaming(f"matrix {name}"):
                parts[name] = matrix_graph(stack[int(name)], job, labels)
        return parts
    if _lists_edges(array) and not job.options.bipartite:
        job.note("the array lists edges")
        job.refuse_named_weight()
        numbers, ends = np.unique(array if array.shape[1] == 2 else array.T, return_inverse=True)
        return {"": Edges(Numbered(numbers), *ends.reshape(-1, 2).T)}
    return {"": matrix_graph(array, job, labels)}


def _graphs_first(stack: NDArray[Any], job: Job) -> NDArray[Any]:
    """NumPy users stack graphs along the first axis, and MATLAB users along the last."""
    first, middle, last = stack.shape
    if stack.dtype.kind not in "biuf" or not stack.size or middle not in (first, last):
        raise ValueError(f"an array of shape {stack.shape} is no stack of square matrices")
    moved = np.moveaxis(stack, 2, 0)
    if first == last:
        hollow = [len(np.unique(s.diagonal(0, 1, 2))) == 1 for s in (stack, moved)]
        mirror = [np.allclose(s, s.swapaxes(1, 2), equal_nan=True) for s in (stack, moved)]
        graphs_last = (mirror[1], hollow[1]) > (mirror[0], hollow[0])
        job.note(f"graphs lie along the {'last' if graphs_last else 'first'} axis")
        return moved if graphs_last else stack
    return stack if middle == last else moved
