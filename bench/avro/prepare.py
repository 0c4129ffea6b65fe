"""Has fastavro write the documents as docs.avro, with snappy."""

import json
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

import fastavro


def record(name: str, /, **fields: Any) -> dict[str, Any]:
    return {"type": "record", "name": name, "fields": [{"name": key, "type": kind} for key, kind in fields.items()]}


DATE = {"type": "int", "logicalType": "date"}
MONEY = {"type": "bytes", "logicalType": "decimal", "precision": 18, "scale": 2}
ITEM = record("Item", item_id="long", part="string", quantity="int", price=MONEY, ship_date=DATE, comment="string")
ORDER = record(
    "Order",
    order_id="long",
    order_date=DATE,
    status="string",
    note="string",
    items={"type": "array", "items": ITEM},
    total=["null", MONEY],
)
CUSTOMER = record(
    "Customer",
    customer_id="long",
    name="string",
    address=record("Address", street="string", city="string"),
    segment="string",
    orders={"type": "array", "items": ORDER},
)


def with_dates(members: dict[str, Any]) -> dict[str, Any]:
    return {key: date.fromisoformat(value) if key.endswith("_date") else value for key, value in members.items()}


with Path("docs.ndjson").open() as lines, Path("docs.avro").open("wb") as target:
    documents = (json.loads(line, parse_float=Decimal, object_hook=with_dates) for line in lines)
    fastavro.writer(target, fastavro.parse_schema(CUSTOMER), documents, codec="snappy")
