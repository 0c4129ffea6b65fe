"""Leaves all values text, and is told which elements are arrays."""

import json
from pathlib import Path

import xmltodict

with Path("docs.xml").open("rb") as source, Path("out/result.ndjson").open("w") as target:

    def write(path, customer):
        print(json.dumps({f"@{name}": value for name, value in path[-1][1].items()} | customer), file=target)
        return True

    xmltodict.parse(source, item_depth=2, item_callback=write, force_list=("orders", "items"))
