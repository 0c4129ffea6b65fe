"""Tables of other libraries go in and come out, and buffers are shared."""

import datetime
import gc
import mmap
from collections.abc import Iterator
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import treefold

SAME = {"treefold": 1, "steps": {"Out": {"from": "In", "fields": ["*"]}}}
RECORDS = [
    {"id": 1, "name": "Åsa", "day": datetime.date(2026, 3, 2), "items": [{"price": Decimal("1.50")}]},
    {"id": 2, "name": None, "day": None, "items": []},
]


def through(data: treefold.ArrowStream) -> pa.Table:
    table = treefold.run(SAME, {"In": data})["Out"]
    table.validate(full=True)
    return table


def test_pyarrow() -> None:
    table = pa.Table.from_pylist(RECORDS)
    for data in (table, table.to_batches()[0], table.to_reader()):
        assert through(data).to_pylist() == RECORDS


def test_polars() -> None:
    frame = pl.DataFrame(RECORDS)
    assert pl.DataFrame(through(frame)).equals(frame)


def test_pandas() -> None:
    frame = pd.DataFrame({"id": [1, 2], "name": ["Åsa", None], "kind": pd.Categorical(["b", "a"])})
    assert through(frame).to_pydict() == {"id": [1, 2], "name": ["Åsa", None], "kind": ["b", "a"]}


def test_duckdb() -> None:
    with duckdb.connect() as source, duckdb.connect() as reader:
        relation = source.sql("SELECT i AS id, [{'price': 1.50}] AS items FROM range(3) t(i)")
        reader.register("flat", treefold.flatten(relation))
        assert reader.sql("SELECT sum(id), sum(items__price) FROM flat").fetchall() == [(3, Decimal("4.50"))]


def test_an_empty_table_keeps_its_schema() -> None:
    table = pa.table({"id": [1], "name": ["a"]}).slice(0, 0)
    assert through(table).equals(table)


def at_start_of_a_page(array: pa.Array) -> pa.Array:
    """Values that end close to the end of a page are copied, so the tests say where theirs lie."""
    *others, values = array.buffers()
    page = mmap.mmap(-1, mmap.PAGESIZE)
    page.write(values.to_pybytes())
    return pa.Array.from_buffers(array.type, len(array), [*others, pa.py_buffer(page)])


@pytest.mark.parametrize(
    "array",
    [
        pa.array([1, None, 3]),
        pa.array([0.5, -0.0, None]),
        pa.array(["a", None, "ccc"]),
        pa.array([b"\xff", b"", None], pa.large_binary()),
        pa.array([1, 2, 3], pa.timestamp("ns", "UTC")),
        pa.array([Decimal("1.5"), None], pa.decimal128(30, 2)),
    ],
    ids=lambda array: str(array.type),
)
def test_values_cross_both_ways_without_a_copy(array: pa.Array) -> None:
    given = at_start_of_a_page(array)
    lists = pa.ListArray.from_arrays([0, len(given)], given)
    address = given.buffers()[-1].address
    flat, nested = through(pa.table({"v": given}))["v"].chunk(0), through(pa.table({"v": lists}))["v"].chunk(0).values
    del given, lists
    gc.collect()
    for result in (flat, nested):
        assert result.buffers()[-1].address == address
        assert result.to_pylist() == array.to_pylist()


def test_values_that_end_with_their_page_are_copied() -> None:
    given = at_start_of_a_page(pa.array(["x" * mmap.PAGESIZE]))
    result = through(pa.table({"v": given}))["v"].chunk(0)
    assert result.equals(given)
    assert result.buffers()[-1].address != given.buffers()[-1].address


def test_slices_and_values_under_nulls() -> None:
    validity = pa.array([True, False, False, True]).buffers()[1]
    numbers = pa.Array.from_buffers(pa.int64(), 4, [validity, pa.array([5, 6, 7, 8]).buffers()[1]])
    table = pa.table({"n": numbers, "text": ["a", "bb", "c", "dd"]}).slice(1)
    assert through(table).equals(table)
    grouping = {"from": "In", "group_by": ["n"], "fields": ["n", {"rows": "COUNT(*)"}]}
    groups = treefold.run({"treefold": 1, "steps": {"Out": grouping}}, {"In": table})["Out"]
    assert groups.to_pydict() == {"n": [None, 8], "rows": [2, 1]}


def test_an_invalid_array_is_refused() -> None:
    with pytest.raises(treefold.TreefoldError, match="cannot be read as a table"):
        through(pa.table({"text": pa.array([b"\xff"]).view(pa.string())}))


def test_a_readers_own_exception_comes_through() -> None:
    batch = pa.record_batch({"id": [1]})

    def batches() -> Iterator[pa.RecordBatch]:
        yield batch
        raise ConnectionResetError

    with pytest.raises(ConnectionResetError):
        through(pa.RecordBatchReader.from_batches(batch.schema, batches()))
