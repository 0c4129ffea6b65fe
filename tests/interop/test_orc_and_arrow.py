"""ORC and Arrow IPC in both directions against pyarrow."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest
from conftest import Treefold
from pyarrow import orc

TABLE = pa.concat_tables(
    [
        pa.table(
            {
                "id": [-(2**63), None],
                "flag": [True, None],
                "text": ["é", ""],
                "blob": [b"\xff", None],
                "price": pa.array([Decimal("-1.25"), None], pa.decimal128(30, 2)),
                "day": [date(1, 1, 1), None],
                "at": pa.array([None, datetime(1960, 1, 2, 3, 4, 5, 6, UTC)], pa.timestamp("us", "UTC")),
                "items": [[{"a": 0.1, "b": []}, None, {"a": None, "b": [1]}], None],
                "tags": pa.array([[("k", 1)], []], pa.map_(pa.string(), pa.int64())),
            }
        )
    ]
    * 2000
).combine_chunks()


def write_ipc(table: pa.Table, path: Path, codec: str | None = None) -> None:
    with pa.ipc.new_file(path, table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as writer:
        writer.write(table)


def records(treefold: Treefold, path: str) -> list[object]:
    return [json.loads(line) for line in treefold("convert", path, "-o", "-").stdout.splitlines()]


@pytest.mark.parametrize("codec", ["none", "snappy", "zlib", "zstd", "lz4"])
def test_orc_there_and_back(treefold: Treefold, tmp_path: Path, codec: str) -> None:
    compression = codec.replace("none", "uncompressed")
    orc.write_table(TABLE, tmp_path / "in.orc", compression=compression, stripe_size=1024)
    treefold("convert", "in.orc", "-o", "out.orc", "--out-compression", codec)
    back = orc.ORCFile(tmp_path / "out.orc")
    assert back.compression == compression.upper()
    assert back.read().to_pylist() == TABLE.to_pylist()


@pytest.mark.parametrize("codec", ["none", "zstd", "lz4"])
def test_arrow_there_and_back(treefold: Treefold, tmp_path: Path, codec: str) -> None:
    write_ipc(TABLE, tmp_path / "in.arrow", None if codec == "none" else codec)
    treefold("convert", "in.arrow", "-o", "out.arrows", "--out-compression", codec)
    treefold("convert", "out.arrows", "-o", "out.arrow", "--out-compression", codec)
    assert pa.ipc.open_stream(tmp_path / "out.arrows").read_all().to_pylist() == TABLE.to_pylist()
    assert pa.ipc.open_file(tmp_path / "out.arrow").read_all().to_pylist() == TABLE.to_pylist()


def test_orc_timestamps_take_the_unit_that_holds_them(treefold: Treefold, tmp_path: Path) -> None:
    far = pa.array([datetime(9999, 12, 31)], pa.timestamp("s"))
    fine = pa.array([{"skipped": 1, "at": [1]}], pa.struct({"skipped": pa.int8(), "at": pa.list_(pa.timestamp("ns"))}))
    orc.write_table(pa.table({"id": [1], "far": far, "fine": fine}), tmp_path / "in.orc")
    assert records(treefold, "in.orc") == [
        {"id": 1, "far": "9999-12-31T00:00:00", "fine": {"skipped": 1, "at": ["1970-01-01T00:00:00.000000001"]}}
    ]


@pytest.mark.parametrize("name", ["in.orc", "in.arrow"])
def test_a_union_is_json(treefold: Treefold, tmp_path: Path, name: str) -> None:
    mixed = pa.UnionArray.from_sparse(pa.array([0, 1], pa.int8()), [pa.array([1, 2]), pa.array(["a", "b"])])
    write = orc.write_table if name == "in.orc" else write_ipc
    write(pa.table({"v": mixed}), tmp_path / name)
    assert records(treefold, name) == [{"v": 1}, {"v": "b"}]


def test_arrows_encodings_are_their_values(treefold: Treefold, tmp_path: Path) -> None:
    table = pa.table(
        {
            "runs": pa.RunEndEncodedArray.from_arrays([2, 3], ["x", None]),
            "coded": pa.DictionaryArray.from_arrays([0, None, 0], ["p"]),
            "period": pa.array([(1, 2, 3_500_000_000), None, None], pa.month_day_nano_interval()),
        }
    )
    write_ipc(table, tmp_path / "in.arrow")
    assert records(treefold, "in.arrow") == [
        {"runs": "x", "coded": "p", "period": "P1M2DT3.5S"},
        {"runs": "x", "coded": None, "period": None},
        {"runs": None, "coded": "p", "period": None},
    ]
