"""The examples of docs/python.md run."""

import re
from pathlib import Path
from typing import Any

import pytest


def test_the_examples_give_what_they_say(capsys: pytest.CaptureFixture[str]) -> None:
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    names: dict[str, Any] = {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.S)), names)
    assert f"  # {capsys.readouterr().out.splitlines()[0]}\n" in page
    assert names["spent"].row(0) == ("Ines", 12)
