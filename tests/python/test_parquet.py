"""Parquet with random nested records, held to pyarrow, DuckDB and Polars."""

import contextlib
import datetime
import json
import os
import random
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import treefold

FIRST, LAST = map(int, os.environ.get("TREEFOLD_SEEDS", "1-24").split("-"))
SEEDS = range(FIRST, LAST + 1)
SAME = {"treefold": 1, "sources": {"In": "in.parquet"}, "steps": {"Out": {"from": "In", "fields": ["*"]}}}

Draw = Callable[[random.Random], Any]


def decimals(precision: int) -> tuple[pa.DataType, Draw]:
    return pa.decimal128(precision, 2), lambda r: Decimal(f"{r.randrange(1 - 10**precision, 10**precision)}e-2")


def text(r: random.Random) -> str:
    return r.choice(["", "a", "é", "one long beginning "]) + r.randbytes(r.choice([0, 1, 3, 7, 20])).hex()


JSON_LEAVES: list[tuple[pa.DataType, Draw]] = [
    (pa.bool_(), lambda r: r.random() < 0.5),
    (pa.int64(), lambda r: r.randrange(-(2**63), 2**63) >> r.choice([0, 40, 60])),
    (pa.string(), text),
]
LEAVES: list[tuple[pa.DataType, Draw]] = [
    *JSON_LEAVES,
    *map(decimals, [4, 9, 10, 18, 19, 28, 38]),
    (pa.float64(), lambda r: r.choice([0.0, -0.0, r.gauss(), r.random()])),
    (pa.binary(), lambda r: r.randbytes(r.randrange(40))),
    (pa.date32(), lambda r: datetime.date.fromordinal(r.randrange(700_000, 740_000))),
    (pa.timestamp("us"), lambda r: datetime.datetime(1970, 1, 1) + datetime.timedelta(r.gauss(0, 9000))),
    (pa.null(), lambda _: None),
]


class Shape:
    """A random type, with its own share of gaps and of repeated values at each level."""

    def __init__(self, r: random.Random, depth: int, is_json: bool, kind: str | None = None) -> None:
        self.gaps = 0 if kind else r.choice([0, 0, 0.02, 0.3, 0.9])
        self.kind = kind or r.choice(["leaf", "list", "struct", "list" if is_json else "map"] if depth else ["leaf"])
        count = {"leaf": 0, "struct": 5 if kind else r.randint(1, 3)}.get(self.kind, 1)
        self.children = {f"f{i}": Shape(r, depth - 1, is_json) for i in range(count)}
        self.lengths = r.choice([[1], [0, 1, 2, 5], [0, 0, 0, 12], [1, 2]])
        self.leaf, self.draw_leaf = r.choice(JSON_LEAVES if is_json else LEAVES)
        self.pool = [self.draw_leaf(r) for _ in range(r.choice([0, 1, 3, 300]))]

    def type(self) -> pa.DataType:
        types = {name: child.type() for name, child in self.children.items()}
        if self.kind == "struct":
            return pa.struct(types)
        if self.kind == "map":
            return pa.map_(pa.string(), types["f0"])
        return pa.list_(types["f0"]) if types else self.leaf

    def draw(self, r: random.Random) -> Any:
        if r.random() < self.gaps:
            return None
        if self.kind == "leaf":
            return r.choice(self.pool) if self.pool else self.draw_leaf(r)
        if self.kind == "struct":
            fields = {name: child.draw(r) for name, child in self.children.items()}
            return {name: value for name, value in fields.items() if value is not None or r.random() < 0.5}
        elements = [self.children["f0"].draw(r) for _ in range(r.choice(self.lengths))]
        return elements if self.kind == "list" else [(f"k{i}", value) for i, value in enumerate(elements)]


def random_records(seed: int, is_json: bool = False) -> tuple[list[Any], pa.Schema]:
    r = random.Random(seed)
    shape = Shape(r, r.randint(1, 5), is_json, "struct")
    return [shape.draw(r) for _ in range(r.choice([1, 9, 200, 1500]))], pa.schema(shape.type())


def written(source: Any, path: Path, **settings: Any) -> bytes:
    treefold.run(SAME, {"In": source}, targets={"Out": path}, keep=[], settings=treefold.Settings(**settings))
    return path.read_bytes()


def read(path: Path, **settings: Any) -> pa.Table:
    return treefold.run(SAME, {"In": path}, settings=treefold.Settings(**settings))["Out"]


def leaves_of(path: Path) -> list[Any]:
    """What the footer says of each leaf, whatever its pages."""
    metadata = pq.read_metadata(path)
    leaves = []
    for i in range(metadata.num_columns):
        chunk = metadata.row_group(0).column(i)
        stated = chunk.statistics and chunk.statistics.to_dict()
        # In a list, pyarrow counts the nulls of a number in another way than those of a text.
        if stated and metadata.schema.column(i).max_repetition_level and chunk.physical_type != "BYTE_ARRAY":
            del stated["null_count"], stated["num_values"]
        leaves.append(repr([chunk.physical_type, chunk.num_values, stated]))
    return leaves


def check_writing(source: Any, expected: pa.Table, folder: Path) -> None:
    path = folder / "ours.parquet"
    assert written(source, path, threads=3, batch_size=len(expected) * 4) == written(source, path, threads=1)
    assert pq.read_table(path, page_checksum_verification=True).equals(expected)
    assert read(path).equals(expected)

    # Each peer has its own forms of the types, so it is compared with itself.
    theirs = folder / "theirs.parquet"
    pq.write_table(expected, theirs, store_decimal_as_integer=True)
    assert pl.read_parquet(path).equals(pl.read_parquet(theirs))
    assert duckdb.read_parquet(str(path)).to_arrow_table() == duckdb.read_parquet(str(theirs)).to_arrow_table()
    if pq.read_metadata(path).num_row_groups == 1:
        assert leaves_of(path) == leaves_of(theirs)


@pytest.mark.parametrize("seed", SEEDS)
def test_writing_every_type(seed: int, tmp_path: Path) -> None:
    table = pa.Table.from_pylist(*random_records(seed))
    check_writing(table, table, tmp_path)


@pytest.mark.parametrize("seed", SEEDS)
def test_writing_absent_fields(seed: int, tmp_path: Path) -> None:
    records, _ = random_records(seed, is_json=True)
    source = tmp_path / "in.ndjson"
    source.write_text("".join(json.dumps({"n": n, **record}) + "\n" for n, record in enumerate(records)))
    check_writing(source, read(source), tmp_path)


@pytest.mark.parametrize("batch_size", [0, 200])
@pytest.mark.parametrize("seed", SEEDS)
def test_json_straight_to_parquet_is_as_through_a_step(seed: int, batch_size: int, tmp_path: Path) -> None:
    records, _ = random_records(seed, is_json=True)
    source, straight = tmp_path / "in.ndjson", tmp_path / "straight.parquet"
    source.write_text(
        "".join(json.dumps({"n": n, "all": record} if n % 3 else record) + "\n" for n, record in enumerate(records))
    )
    mapping = {"treefold": 1, "sources": {"In": str(source)}, "targets": {"In": str(straight)}}
    treefold.run(mapping, keep=[], settings=treefold.Settings(batch_size=batch_size))
    assert straight.read_bytes() == written(source, tmp_path / "step.parquet")


def test_writing_many_pages_and_row_groups(tmp_path: Path) -> None:
    rows = range(140_000)
    table = pa.table(
        {
            "outgrows_its_dictionary": [n % 7 if n < 50_000 else n for n in rows],
            "starts_late": [None if n < 45_000 else f"text {n % 3000}" for n in rows],
            "long_texts": [f"{n:05000}" if n % 50 == 0 else None for n in rows],
            "longer_than_a_page": [[None, *rows] if n == 9 else [n] * (n % 3) for n in rows],
        }
    )
    check_writing(table, table, tmp_path)


def test_nan_is_no_extreme(tmp_path: Path) -> None:
    nan = float("nan")
    table = pa.table({"some": [nan, 2.0, nan, -0.0], "only": [nan, nan, None, nan]})
    written(table, tmp_path / "ours.parquet")
    pq.write_table(table, tmp_path / "theirs.parquet")
    assert leaves_of(tmp_path / "ours.parquet") == leaves_of(tmp_path / "theirs.parquet")


@pytest.mark.parametrize("seed", SEEDS)
def test_reading_any_layout(seed: int, tmp_path: Path) -> None:
    table = pa.Table.from_pylist(*random_records(seed))
    r = random.Random(seed)
    path = tmp_path / "theirs.parquet"
    pq.write_table(
        table,
        path,
        row_group_size=r.choice([100, 10_000]),
        data_page_size=r.choice([1, 300, 10**6]),
        write_batch_size=r.choice([7, 1024]),
        data_page_version=r.choice(["1.0", "2.0"]),
        use_dictionary=r.random() < 0.7,
        dictionary_pagesize_limit=r.choice([100, 10**6]),
        store_decimal_as_integer=r.random() < 0.7,
        compression=r.choice(["snappy", "snappy", "none", "zstd"]),
    )
    assert read(path, batch_size=r.choice([500, 10**6])).equals(table)


@pytest.mark.parametrize("version", ["1.0", "2.0"])
def test_reading_other_encodings(version: str, tmp_path: Path) -> None:
    encodings = {
        "DELTA_BINARY_PACKED": lambda n: n * n,
        "BYTE_STREAM_SPLIT": lambda n: n / 7,
        "DELTA_LENGTH_BYTE_ARRAY": lambda n: "é" * (n % 40),
        "DELTA_BYTE_ARRAY": lambda n: f"one beginning {n // 3}",
        "RLE": lambda n: n % 100 < 70,
    }
    table = pa.table({name: [[None, value(n)] for n in range(5000)] for name, value in encodings.items()})
    chosen = {f"{name}.list.element": name for name in encodings}
    path = tmp_path / "theirs.parquet"
    pq.write_table(
        table, path, use_dictionary=False, column_encoding=chosen, data_page_size=3000, data_page_version=version
    )
    assert read(path).equals(table)


def test_reading_names_the_place_of_a_bad_value(tmp_path: Path) -> None:
    texts = pa.array([b"a", None, b"b", b"\xff"]).view(pa.string())
    lists = pa.ListArray.from_arrays([0, 1, 1, 4], pa.StructArray.from_arrays([texts], ["text"]))
    pq.write_table(pa.table({"items": lists}), tmp_path / "bad.parquet")
    with pytest.raises(treefold.TreefoldError, match=r"(?s)not UTF-8.*row 3.*items\[2\]\.text"):
        read(tmp_path / "bad.parquet")


@pytest.mark.parametrize("kind", ["DATE", "TIMESTAMP", "TIMESTAMPTZ", "TIMESTAMP_NS"])
@pytest.mark.parametrize("value", ["'infinity'::{}", "'-infinity'::{}", "[{{'day': 'infinity'::{}}}]"])
def test_infinity_from_duckdb_is_not_a_date_in_silence(kind: str, value: str, tmp_path: Path) -> None:
    path = tmp_path / "terms.parquet"
    duckdb.sql(f"SELECT i, if(i > 1, {value.format(kind)}, NULL) AS until FROM range(4) t(i)").to_parquet(str(path))
    with pytest.warns(treefold.TreefoldWarning, match=r"(?s)until holds .* infinity.*row 3"):
        assert read(path).equals(pq.read_table(path))


@pytest.mark.parametrize("seed", SEEDS)
def test_damage_without_a_checksum_gives_an_error_or_a_valid_table(seed: int, tmp_path: Path) -> None:
    records, schema = random_records(seed)
    r = random.Random(seed)
    path = tmp_path / "damaged.parquet"
    pq.write_table(pa.Table.from_pylist(records[:20], schema), path, compression=r.choice(["none", "snappy"]))
    whole = path.read_bytes()
    pages_end = len(whole) - pq.read_metadata(path).serialized_size
    for _ in range(20):
        at = r.randrange(pages_end)
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << r.randrange(8)]) + whole[at + 1 :])
        with contextlib.suppress(treefold.TreefoldError):
            read(path).validate(full=True)
