"""Documents that are built a column at a time, held to those that are edited a value at a time."""

import json
import random
from pathlib import Path
from typing import Any

import pytest

import treefold

SEGMENTS = [".a", ".a", ".b", "['q\"']", "[]", "[]", "[?k?]", "[?k?]", "[?n?]", "[0]"]
VALUES = ["n", "k", "text", "maybe", "list", "mixed", "NULL", "DATE '2026-01-02'", "n * 0.50"]


def random_edits(r: random.Random) -> list[dict[str, str]]:
    paths: list[list[str]] = []
    for _ in range(r.randint(1, 4)):
        earlier = r.choice(paths[-1:] * 3 + paths) if paths else []
        start = earlier[: r.randrange(len(earlier) or 1)]
        if paths and earlier is paths[-1]:
            for depth, segment in enumerate(start):
                mark = "@" if segment in ("[]", "[0]") or "@" in segment else "$"
                if r.random() < (0.9 if mark == "@" else 0.3):
                    start[depth] = f"[{mark}{depth + 1}{mark}]"
        paths.append(
            [*start, f".f{len(paths)}" if start else r.choice(SEGMENTS), *r.choices(SEGMENTS, k=r.randrange(3))]
        )
    return [{"set": "$" + "".join(path), "value": r.choice(VALUES)} for path in paths]


def random_row(r: random.Random) -> dict[str, Any]:
    row = {"g": r.randrange(3), "n": r.randrange(4), "k": r.choice(["a", "b", 'é"']), "text": r.choice(["", "x\n"])}
    more = {"maybe": r.choice([None, 1]), "list": r.choice([[], [{"x": 1}, {}]]), "mixed": r.choice([1.50, "t", {}])}
    return row | (more if r.random() < 0.7 else {})


def outcome(source: Path, step: dict[str, Any]) -> Any:
    mapping = {
        "treefold": 1,
        "sources": {"In": str(source)},
        "steps": {"Out": {"modify": "In", "column": "doc", **step}},
    }
    try:
        return treefold.run(mapping)["Out"]["doc"].to_pylist()
    except treefold.TreefoldError as error:
        return error.diagnostics[0].message


@pytest.mark.filterwarnings("ignore::treefold.TreefoldWarning")
@pytest.mark.parametrize("grouping", [{}, {"group_by": "g"}, {"group_by": []}], ids=str)
def test_a_condition_that_always_holds_changes_nothing(grouping: dict[str, Any], tmp_path: Path) -> None:
    r = random.Random(1)
    source = tmp_path / "in.ndjson"
    source.write_text("".join(json.dumps(random_row(r)) + "\n" for _ in range(60)))
    built = 0
    for _ in range(200):
        edits = random_edits(r)
        documents = outcome(source, {**grouping, "edits": edits})
        guarded = [{**edit, "where": "n >= 0"} for edit in edits]
        assert documents == outcome(source, {**grouping, "edits": guarded}), edits
        built += isinstance(documents, list)
    assert built > 100
