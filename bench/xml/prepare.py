"""Writes the first quarter of the documents as one XML file."""

import json
from itertools import islice
from pathlib import Path


def element(name: str, value: object) -> str:
    if isinstance(value, list):
        return "".join(element(name, item) for item in value)
    if isinstance(value, dict):
        ids = "".join(f' {key}="{item}"' for key, item in value.items() if key.endswith("_id"))
        return f"<{name}{ids}>{''.join(element(k, v) for k, v in value.items() if not k.endswith('_id'))}</{name}>"
    return "" if value is None else f"<{name}>{value}</{name}>"


count = Path("customers.csv").read_bytes().count(b"\n") // 4
with Path("docs.ndjson").open() as lines, Path("docs.xml").open("w") as target:
    print('<customers xmlns="urn:shop">', file=target)
    for line in islice(lines, count):
        print(element("customer", json.loads(line, parse_float=str)), file=target)
    print("</customers>", file=target)
