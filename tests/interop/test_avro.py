"""Avro in both directions against fastavro."""

import json
from datetime import UTC, date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import UUID

import fastavro
import pytest
from conftest import Treefold

# Treefold's name for a codec, and Avro's.
CODECS = {"none": "null", "deflate": "deflate", "snappy": "snappy", "zstd": "zstandard", "bzip2": "bzip2"}
MOMENT = datetime(1969, 7, 20, 20, 17, 40, 123000)
ID = "123e4567-e89b-12d3-a456-426614174000"


def logical(stored: str, name: str, **more: Any) -> dict[str, Any]:
    return {"type": stored, "logicalType": name, **more}


def record(name: str, **fields: Any) -> dict[str, Any]:
    return {"type": "record", "name": name, "fields": [{"name": key, "type": kind} for key, kind in fields.items()]}


TREE = {"label": "a", "below": [{"label": "b", "below": []}]}

# For each field: its schema, a value for fastavro, and the same in Treefold's JSON.
FIELDS: dict[str, tuple[Any, Any, Any]] = {
    "nothing": ("null", None, None),
    "flag": ("boolean", True, True),
    "small": ("int", -(2**31), -(2**31)),
    "large": ("long", 2**63 - 1, 2**63 - 1),
    "short": ("float", 0.1, Decimal("0.1")),
    "real": ("double", 1e-300, Decimal("1e-300")),
    "blob": ("bytes", b"\x00\xff", "AP8="),
    "text": ("string", 'é"😀', 'é"😀'),
    "suit": ({"type": "enum", "name": "Suit", "symbols": ["CLUBS", "HEARTS"]}, "HEARTS", "HEARTS"),
    "pair": ({"type": "fixed", "name": "Pair", "size": 2}, b"ab", "YWI="),
    "suits": ({"type": "array", "items": ["Suit", "null"]}, ["CLUBS", None], ["CLUBS", None]),
    "counts": ({"type": "map", "values": "long"}, {"": 1, "b": 2}, {"": 1, "b": 2}),
    "mixed": ({"type": "array", "items": ["long", "string", "boolean"]}, [1, "1", False], [1, "1", False]),
    "tree": (record("Tree", label="string", below={"type": "array", "items": "Tree"}), TREE, TREE),
    "price": (logical("bytes", "decimal", precision=38, scale=2), Decimal("-1.28"), Decimal("-1.28")),
    "rate": (
        {"name": "Rate", **logical("fixed", "decimal", size=8, precision=18, scale=9)},
        Decimal("-123456789.123456789"),
        Decimal("-123456789.123456789"),
    ),
    "id": (logical("string", "uuid"), UUID(ID), ID),
    "raw_id": ({"name": "Id", **logical("fixed", "uuid", size=16)}, UUID(ID).bytes, ID),
    "day": (logical("int", "date"), date(1, 1, 1), "0001-01-01"),
    "clock": (logical("int", "time-millis"), time(23, 59, 59, 999000), "23:59:59.999"),
    "fine_clock": (logical("long", "time-micros"), time(0, 0, 0, 1), "00:00:00.000001"),
    "instant": (logical("long", "timestamp-millis"), MOMENT.replace(tzinfo=UTC), "1969-07-20T20:17:40.123Z"),
    "fine_instant": (logical("long", "timestamp-micros"), MOMENT.replace(tzinfo=UTC), "1969-07-20T20:17:40.123Z"),
    "local": (logical("long", "local-timestamp-millis"), MOMENT, "1969-07-20T20:17:40.123"),
    "finest": (logical("long", "local-timestamp-nanos"), 1, "1970-01-01T00:00:00.000000001"),
    "period": (
        {"name": "Period", **logical("fixed", "duration", size=12)},
        b"".join(part.to_bytes(4, "little") for part in (1, 2, 3500)),
        "P1M2DT3.5S",
    ),
    "unknown": (logical("long", "furlongs"), 7, 7),
}
SCHEMA = record("shop.Everything", n="long", **{name: field[0] for name, field in FIELDS.items()})
RECORDS = [{"n": n, **{name: field[1] for name, field in FIELDS.items()}} for n in range(2000)]


def write(path: Path, codec: str = "null") -> None:
    with path.open("wb") as file:
        fastavro.writer(file, SCHEMA, RECORDS, codec=codec)


def read(path: Path) -> tuple[Any, list[Any]]:
    with path.open("rb") as file:
        reader = fastavro.reader(file)
        return reader, list(reader)


@pytest.mark.parametrize("codec", CODECS.values())
def test_reads_what_fastavro_wrote(treefold: Treefold, tmp_path: Path, codec: str) -> None:
    write(tmp_path / "in.avro", codec)
    lines = treefold("convert", "in.avro", "-o", "-").stdout.splitlines()
    expected = {name: field[2] for name, field in FIELDS.items()}
    assert [json.loads(line, parse_float=Decimal) for line in lines] == [{"n": n, **expected} for n in range(2000)]


@pytest.mark.parametrize("codec", CODECS)
def test_fastavro_reads_what_was_written(treefold: Treefold, tmp_path: Path, codec: str) -> None:
    write(tmp_path / "in.avro")
    treefold("convert", "in.avro", "-o", "out.avro", "--out-compression", codec)
    reader, records = read(tmp_path / "out.avro")
    as_text = {
        "id": ID,
        "raw_id": ID,
        "period": "P1M2DT3.5S",
        "mixed": ["1", '"1"', "false"],
        "tree": {"label": "a", "below": ['{"label":"b","below":[]}']},
    }
    assert reader.codec == CODECS[codec]
    assert records == [{**original, **as_text} for original in RECORDS]


def test_names_are_legal_for_others_and_come_back(treefold: Treefold, tmp_path: Path) -> None:
    original = {"unit price": 1, "unit_price": 2, "2nd": {"é": {}}, "": [{"a-b": None}]}
    (tmp_path / "in.json").write_text(json.dumps([original]))
    treefold("convert", "in.json", "-o", "out.avro")
    _, records = read(tmp_path / "out.avro")
    assert records == [{"unit_price_2": 1, "unit_price": 2, "_2nd": {"e": {}}, "_": [{"a_b": None}]}]
    assert json.loads(treefold("convert", "out.avro", "-o", "-").stdout) == original


def test_struct_name_and_description_reach_the_schema(treefold: Treefold, tmp_path: Path) -> None:
    (tmp_path / "in.csv").write_text("id,city\n1,Oslo\n")
    (tmp_path / "m.yaml").write_text("""
treefold: 1
sources: {In: in.csv}
steps:
  Customer:
    from: In
    fields:
      - id: {value: id, description: The key}
      - home: {fields: [city], struct_name: shop.Address}
targets: {Customer: out.avro}
""")
    treefold("run", "m.yaml")
    reader, records = read(tmp_path / "out.avro")
    key, home = reader.writer_schema["fields"]
    assert (reader.writer_schema["name"], key["doc"], home["type"][1]["name"]) == (
        "Customer",
        "The key",
        "shop.Address",
    )
    assert records == [{"id": 1, "home": {"city": "Oslo"}}]
