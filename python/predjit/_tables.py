"""Turns NumPy's and pandas's containers into plain buffers. It is imported on first use, and never imports pandas."""

from __future__ import annotations

from typing import Any, Iterator, Mapping, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._predjit import _error

_NUMBERS = "?bBhHiIlLqQfd"
_MOST_MEMBERS = 10_000


class Column(NamedTuple):
    name: str
    cells: NDArray[Any]
    categories: list[object] | None = None  # If set, the cells are positions in it.
    nan_is_gap: bool = False


def _named(table: Any, keywords: Mapping[str, Any]) -> dict[str, Any]:
    if table is None:
        return dict(keywords)
    if getattr(getattr(table, "dtype", None), "names", None) is not None:
        return {**{name: table[name] for name in table.dtype.names}, **keywords}
    if not hasattr(table, "items"):
        raise TypeError(
            f"a table is a DataFrame, a structured array or a dictionary of columns, not {type(table).__name__}")
    named = {}
    for name, column in table.items():
        if name in named:
            raise _error("bad-value", f"two columns are named '{name}'")
        named[name] = column
    return {**named, **keywords}


def _is_scalar(value: object) -> bool:
    return isinstance(value, (str, bytes)) or not hasattr(value, "__len__") or getattr(value, "ndim", None) == 0


def _column(name: str, values: Any) -> Column:
    if hasattr(getattr(values, "dtype", None), "categories"):
        coded = getattr(values, "array", values)
        return Column(name, coded.codes, coded.categories.tolist())
    if type(values).__name__ == "MaskedArray":
        values = values.tolist()
    # NumPy would make floats of a list's large integers.
    cells = np.asarray(values, dtype=None if hasattr(values, "__array__") else object)
    if cells.ndim != 1:
        raise _error("bad-value", f"{name}: a column has one dimension, not {cells.ndim}", "flatten it with ravel()")
    if cells.dtype.kind in "mM":
        raise _error("bad-value", f"{name}: a column cannot hold {cells.dtype}")
    if not cells.dtype.isnative or cells.dtype.char not in _NUMBERS + "SUO":
        cells = cells.astype(object)
    return Column(name, cells, nan_is_gap=hasattr(values, "isna"))


def columns_of(table: Any, keywords: Mapping[str, Any]) -> tuple[int, dict[str, object], list[Column]]:
    """The number of rows, the scalars, and the columns. Scalars alone make one row."""
    named = _named(table, keywords)
    scalars = {name: value for name, value in named.items() if _is_scalar(value)}
    columns = [_column(name, value) for name, value in named.items() if name not in scalars]
    rows = len(columns[0].cells) if columns else 1
    for column in columns:
        if len(column.cells) != rows:
            raise _error(
                "bad-value", f"the columns differ in length: {columns[0].name} has {rows} rows, and {column.name} has "
                f"{len(column.cells)}", "give a value for every row as a scalar")
    return rows, scalars, columns


def _members(dtype: np.dtype[Any], name: str, offset: int) -> Iterator[dict[str, object]]:
    if dtype.fields is not None:
        for member in dtype.names or ():
            field = dtype.fields[member]
            yield from _members(field[0], f"{name}.{member}" if name else member, offset + field[1])
    elif dtype.subdtype is not None:
        for position, index in enumerate(np.ndindex(dtype.shape)):
            yield from _members(
                dtype.base, name + "".join(f"[{i}]" for i in index), offset + position * dtype.base.itemsize)
    elif dtype.char in _NUMBERS:
        if not dtype.isnative:
            raise _error("bad-schema", f"field '{name}' is not in this machine's byte order",
                         "convert the array with astype(dtype.newbyteorder('='))")
        yield {"name": name, "char": dtype.char, "size": dtype.itemsize, "offset": offset}


def members_of(dtype: np.dtype[Any]) -> list[dict[str, object]]:
    """The numbers and flags of a structured dtype, by names such as tile.size[1]."""
    if dtype.names is None:
        raise _error("bad-schema", f"{dtype} is not a structured dtype", "give one such as [('m', 'u8'), ('n', 'u8')]")
    members = []
    for member in _members(dtype, "", 0):
        members.append(member)
        if len(members) > _MOST_MEMBERS:
            raise _error("limit", f"more than the limit of {_MOST_MEMBERS} fields in a dtype")
    return members


def records_of(dtype: np.dtype[Any], table: Any, keywords: Mapping[str, Any]) -> NDArray[Any]:
    """A contiguous array of `dtype`: the table itself if it is one, and otherwise a copy that is filled by name."""
    if isinstance(table, (np.ndarray, np.void)) and table.dtype == dtype and not keywords:
        return np.asarray(table, order="C")
    named = _named(table, keywords)
    names = dtype.names or ()
    for name in named:
        if name not in names:
            raise _error("unknown-field", f"no field is named '{name}'", near=name, among=names)
    lengths = {len(value) for name, value in named.items() if np.ndim(value) > dtype[name].ndim}
    if len(lengths) > 1:
        raise _error("bad-value", f"the columns differ in length: {sorted(lengths)}")
    records = np.zeros(tuple(lengths), dtype)
    for name in names:
        if name not in named:
            raise _error("missing-field", f"the struct has no value for {name}")
        _store(records[name], name, named[name])
    return records


def _store(cells: NDArray[Any], name: str, values: Any) -> None:
    # NumPy wraps and truncates what does not fit.
    try:
        with np.errstate(all="ignore"):
            given = values if cells.dtype.kind not in "biu" else np.asarray(values)
            cells[...] = given
        fits = cells.dtype.kind not in "biu" or (given.dtype.kind in "biufO" and bool(np.all(cells == given)))
    except (OverflowError, TypeError, ValueError):
        fits = False
    if not fits:
        raise _error("bad-value", f"{name}: a value does not fit {cells.dtype}")


def record_of(dtype: np.dtype[Any], fields: Mapping[str, Any]) -> bytes:
    """The bytes of one record."""
    record = records_of(dtype, None, fields)
    if record.ndim != 0:
        raise _error("bad-value", "a field holds a column", "give columns to many()")
    return record.tobytes()
