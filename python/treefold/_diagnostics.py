"""Errors and warnings, with the diagnostics that the command line shows."""

import enum
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


class Fault(enum.IntEnum):
    """Whose fault a failure is. The values are the command line's exit codes."""

    DATA = 1
    MAPPING = 2
    RESOURCE = 3
    INTERRUPTED = 130


@dataclass(frozen=True)
class MappingPlace:
    """A stretch of one line of a mapping. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    length: int


@dataclass(frozen=True)
class DataPlace:
    """A place in the data. Lines, columns and rows count from 1, and `path` leads into the record."""

    file: str
    line: int | None
    column: int | None
    row: int | None
    path: str


@dataclass(frozen=True)
class Diagnostic:
    """One error or warning. `code` is stable, for programs; `text` is all of it as a terminal shows it."""

    code: str
    message: str
    span: MappingPlace | None
    place: DataPlace | None
    candidates: tuple[str, ...]
    hint: str
    text: str

    def __str__(self) -> str:
        return self.text


class TreefoldError(Exception):
    """A bad mapping, bad data, or a failure of a file or another resource."""

    __module__ = "treefold"

    def __init__(self, fault: Fault, diagnostics: list[Diagnostic]) -> None:
        super().__init__(fault, diagnostics)
        self.fault = fault
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics)).removeprefix("error: ")


class TreefoldWarning(UserWarning):
    """Something that a run went on from, and that its caller should know."""

    __module__ = "treefold"

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic

    def __str__(self) -> str:
        return self.diagnostic.text.removeprefix("warning: ")


def warn(diagnostics: Iterable[Diagnostic]) -> None:
    """Issues each as a warning of the line that called into this package."""
    for diagnostic in diagnostics:
        warnings.warn(TreefoldWarning(diagnostic), skip_file_prefixes=(f"{Path(__file__).parent}/",))
