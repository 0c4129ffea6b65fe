"""What `make install` copies from the finished build. `make test` runs these."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import CHECKOUT, Outside


@pytest.fixture(scope="module")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("prefix")
    cmake = Path(sys.prefix) / "bin/cmake"
    subprocess.run([cmake, "--install", CHECKOUT / "build", "--prefix", folder], check=True)
    return folder


def test_the_command_runs_the_example(outside: Outside, prefix: Path) -> None:
    outside.check_command(prefix)


def test_a_program_builds_with_the_library(outside: Outside, prefix: Path) -> None:
    outside.check_library(prefix)


def test_an_editor_finds_the_schema(prefix: Path) -> None:
    assert "steps" in json.loads((prefix / "share/treefold/mapping.schema.json").read_text())["properties"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("un", ["unnest"]), ("flatten --si", ["--siblings"]), ("run --thr", ["--threads"]), ("run ord", [])],
)
def test_bash_completes(outside: Outside, prefix: Path, typed: str, offered: list[str]) -> None:
    script = f"""source {prefix}/share/bash-completion/completions/treefold
        COMP_WORDS=(treefold {typed}) COMP_CWORD={len(typed.split())}
        _treefold
        echo "${{COMPREPLY[@]}}" """
    assert outside.run("bash", "-c", script).split() == offered


@pytest.mark.parametrize("script", ["zsh/site-functions/_treefold", "fish/vendor_completions.d/treefold.fish"])
def test_other_shells_know_every_flag(outside: Outside, prefix: Path, script: str) -> None:
    flags = re.findall(r"^  (?:\S+, )?--([\w-]+)", outside.run(prefix / "bin/treefold", "nest", "--help"), re.M)
    assert "link" in flags
    assert set(flags) <= set(re.findall(r"(?:--|-l )([\w-]+)", (prefix / "share" / script).read_text()))


def test_the_recipe_has_the_versions_of_the_build(outside: Outside, prefix: Path) -> None:
    recipe = (CHECKOUT / "packaging/recipe.yaml").read_text()
    environment = (CHECKOUT / "environment.yml").read_text()
    pin = r"- ([\w-]+)[= ](\d+(?:\.\d+)*)"
    in_recipe, in_environment = dict(re.findall(pin, recipe)), dict(re.findall(pin, environment))
    libraries = dict(re.findall(pin, environment.partition("# libraries")[2].partition("\n  #")[0]))
    assert "libarrow" in libraries
    assert libraries.items() <= in_recipe.items()
    assert all(version == in_environment.get(name, version) for name, version in in_recipe.items())
    assert f"version: {outside.run(prefix / 'bin/treefold', '--version').split()[1]}\n" in recipe
