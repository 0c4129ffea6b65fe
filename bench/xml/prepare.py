"""Has xmltodict write the documents as docs.xml, with their ids as attributes."""

import json
from pathlib import Path
from typing import Any

import xmltodict


def as_element(members: dict[str, Any]) -> dict[str, Any]:
    return {"@" + key if key.endswith("_id") else key: value for key, value in members.items() if value is not None}


with Path("docs.ndjson").open() as lines, Path("docs.xml").open("w") as target:
    print("<customers>", file=target)
    for line in lines:
        customer = json.loads(line, parse_float=str, object_hook=as_element)
        print(xmltodict.unparse({"customer": customer}, full_document=False), file=target)
    print("</customers>", file=target)
