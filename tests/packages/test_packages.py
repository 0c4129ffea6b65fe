"""The conda package and the git address. Each compiles all of Treefold, so only `make test-packages` runs these."""

import shutil
import sys

from conftest import Outside


def test_the_conda_package_works_in_a_new_environment(outside: Outside) -> None:
    channel, prefix = outside.folder / "channel", outside.folder / "environment"
    outside.run("make", "-C", outside.checkout, "package", f"CHANNEL={channel}")
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))))
    channels = ["--override-channels", "-c", channel.as_uri(), "-c", "conda-forge"]
    outside.run(conda, "create", "--yes", "--prefix", prefix, *channels, "treefold")

    outside.check_command(prefix)
    outside.check_python(prefix)
    outside.check_library(prefix)
    assert str(outside.checkout) not in outside.run("ldd", prefix / "bin/treefold")


def test_pip_installs_the_last_commit(outside: Outside) -> None:
    # A virtual environment on top of the project's leaves that one as it was.
    prefix = outside.folder / "environment"
    outside.run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", prefix)
    pip = (prefix / "bin/python", "-m", "pip", "--disable-pip-version-check")
    outside.run(*pip, "install", "--no-index", "--no-build-isolation", f"git+{outside.checkout.as_uri()}")

    outside.check_command(prefix)
    outside.check_python(prefix)
