"""What all tests against other programs share. `make test-all` runs them."""

import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import pytest

PROGRAM = Path(os.environ.get("TREEFOLD", Path(__file__).parents[2] / "build/bin/treefold"))

# No test may reach a cloud or a database through the settings of the person who runs it.
OUTSIDE_SETTINGS = ("AWS_", "AZURE_", "PG", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")


@dataclass
class Treefold:
    """Runs the program in the test's own folder: `treefold("convert", "in.csv", "-o", "out.json")`."""

    folder: Path
    env: dict[str, str] = field(default_factory=dict)

    def start(self, *arguments: str | Path, env: Mapping[str, str] | None = None) -> subprocess.Popen[str]:
        inherited = {name: text for name, text in os.environ.items() if not name.upper().startswith(OUTSIDE_SETTINGS)}
        return subprocess.Popen(
            [PROGRAM, *arguments],
            cwd=self.folder,
            env={**inherited, "HOME": str(self.folder), "AWS_EC2_METADATA_DISABLED": "true", **self.env, **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def __call__(
        self, *arguments: str | Path, stdin: str = "", exit_code: int = 0, env: Mapping[str, str] | None = None
    ) -> subprocess.CompletedProcess[str]:
        with self.start(*arguments, env=env) as process:
            try:
                stdout, stderr = process.communicate(stdin, timeout=300)
            finally:
                process.kill()
        assert process.returncode == exit_code, stderr
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


@pytest.fixture
def treefold(tmp_path: Path) -> Treefold:
    return Treefold(tmp_path)
