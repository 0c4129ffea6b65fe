#!/usr/bin/env python3
"""Time the designer's server: its first preview of a workload, and the preview after each of some edits."""

import json
import re
import statistics
import subprocess
import time
import urllib.request
from pathlib import Path

from run import HERE, generate_data, install_peers

SERVERS = 5

# For each workload, the step that is shown, and edits as (name, old text, new text). Each builds on those before.
EDITS = {
    "nest": (
        "Docs",
        [
            ("a field", "- segment\n", "- segment\n      - loud: UPPER(name)\n"),
            ("an aggregate", "- note\n", "- note\n            - most: MAX(items.price)\n"),
            ("a filter", "link: order_id,", "link: order_id, where: quantity > 5,"),
            ("the order of children", "link: order_id,", "link: order_id, order_by: [price],"),
            ("the order of the top level", "from: customers\n", "from: customers\n    order_by: [name]\n"),
        ],
    ),
    "reshape": (
        "Open",
        [
            ("a field", "- name\n", "- name\n      - loud: UPPER(name)\n"),
            ("an aggregate", "- name\n", "- name\n      - count: COUNT(Docs.orders)\n"),
            ("a filter", "'O'", "'F'"),
            ("the order of children", "array: Docs.orders\n", "array: Docs.orders\n          order_by: [order_date]\n"),
            ("the order of the top level", "from: Docs\n", "from: Docs\n    order_by: [name]\n"),
        ],
    ),
}


def time_preview(address: str, token: str, text: str, step: str) -> float:
    request = urllib.request.Request(
        f"{address}/api/preview",
        json.dumps({"text": text, "dataset": step, "records": 50}).encode(),
        {"Content-Type": "application/json", "X-Treefold-Token": token},
    )
    start = time.perf_counter()
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        records = json.load(reply)["records"]
    assert len(records) == 50
    return time.perf_counter() - start


def time_fresh_server(workload: str, data: Path) -> dict[str, float]:
    step, edits = EDITS[workload]
    text = (HERE / workload / "mapping.yaml").read_text()
    (data / "mapping.yaml").write_text(text)
    command = [str(HERE.parent / "build/bin/treefold"), "design", "mapping.yaml", "--port", "0", "--no-open"]
    with subprocess.Popen(command, cwd=data, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr is not None
            found = next(filter(None, (re.search(r"(http://[^/]+)/#token=(\S+)", line) for line in server.stderr)))
            seconds = {"the first preview": time_preview(found[1], found[2], text, step)}
            for name, old, new in edits:
                assert old in text
                text = text.replace(old, new, 1)
                seconds[name] = time_preview(found[1], found[2], text, step)
            return seconds
        finally:
            server.terminate()


def main() -> None:
    install_peers()
    data = generate_data(1)
    for workload in EDITS:
        runs = [time_fresh_server(workload, data) for _ in range(SERVERS)]
        for name in runs[0]:
            print(f"{workload}, {name}: {statistics.median(run[name] for run in runs) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
