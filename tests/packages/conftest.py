"""What the tests of an installed Treefold share. All of them work outside the checkout."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


@dataclass
class Outside:
    """A folder with copies of two examples, where nothing points to the checkout's build."""

    folder: Path
    checkout: Path = CHECKOUT

    def run(self, *command: str | Path, env: Mapping[str, str] | None = None) -> str:
        inherited = {name: text for name, text in os.environ.items() if name not in ("PYTHONPATH", "LD_LIBRARY_PATH")}
        done = subprocess.run(
            command, cwd=self.folder, env={**inherited, **(env or {})}, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
        return done.stdout

    def writes_the_orders(self, *command: str | Path) -> str:
        """Runs the command on the purchase-order mapping, checks the file, and gives what it printed."""
        example = self.folder / "purchase-orders"
        shutil.rmtree(example / "out", ignore_errors=True)
        printed = self.run(*command, example / "mapping.yaml")
        assert (example / "out/orders.ndjson").read_text() == (example / "expected/orders.ndjson").read_text()
        return printed

    def check_command(self, prefix: Path) -> None:
        self.writes_the_orders(prefix / "bin/treefold", "run")

    def check_python(self, prefix: Path) -> None:
        script = "import sys, treefold; print(treefold.__file__, treefold.run(sys.argv[1])['PurchaseOrder'].num_rows)"
        module, rows = self.writes_the_orders(prefix / "bin/python", "-c", script).split()
        assert Path(module).is_relative_to(prefix)
        assert rows == "3"
        assert Path(module).with_name("py.typed").exists()

    def check_library(self, prefix: Path) -> None:
        tools = Path(sys.base_prefix) / "bin"
        settings = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_CXX_COMPILER={tools / 'g++'}"]
        self.run(tools / "cmake", "-S", "cpp-library", "-B", "built", *settings)
        self.run(tools / "cmake", "--build", "built")
        assert self.writes_the_orders(self.folder / "built/run_mapping") == "PurchaseOrder: 3 records\n"


@pytest.fixture
def outside(tmp_path: Path) -> Outside:
    for example in ("purchase-orders", "cpp-library"):
        shutil.copytree(CHECKOUT / "examples" / example, tmp_path / example)
    return Outside(tmp_path)
