"""The extension module, from python/src. include/treefold describes what it binds."""

from pathlib import Path

from treefold._diagnostics import Diagnostic

__version__: str

type Options = list[tuple[str, str | list[str] | list[tuple[str, str]]]]

class MemoryTable:
    def __init__(self, data: object, /) -> None: ...
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...
    def __len__(self) -> int: ...

class Mapping:
    text: str
    name: str
    folder: Path
    params: dict[str, str]
    sources: dict[str, list[str]]
    targets: dict[str, str]
    def __init__(self, text: str, name: str, /) -> None: ...
    @staticmethod
    def load(file: str, /) -> Mapping: ...

class Settings:
    threads: int
    memory_limit: int
    batch_bytes: int
    spill_bytes: int
    temp_dir: Path
    limit: int | None
    def add_table(self, name: str, table: MemoryTable, /) -> str: ...

class Summary:
    def warnings(self) -> list[Diagnostic]: ...
    def json(self) -> str: ...
    def text(self) -> str: ...

class BatchStream:
    def __init__(self, mapping: Mapping, dataset: str, settings: Settings, /) -> None: ...
    def next(self) -> MemoryTable | Summary: ...
    def close(self) -> None: ...

class Input:
    name: str
    def __init__(self, paths: list[str], options: Options, /) -> None: ...

class Elements:
    count: int
    fewest: int
    most: int

class FieldDescription:
    name: str
    type: str
    values: int
    nulls: int
    absent: int
    elements: Elements | None
    examples: list[str]
    fields: list[FieldDescription]

class Description:
    files: list[str]
    records: int
    fields: list[FieldDescription]
    saved_schema: str
    warnings: list[Diagnostic]

def run(
    mapping: Mapping, keep: list[str] | None, writes_targets: bool, settings: Settings
) -> tuple[Summary, list[tuple[str, MemoryTable]]]: ...
def flatten_mapping(input: Input, step: Options, /) -> Mapping: ...
def unnest_mapping(input: Input, step: Options, /) -> Mapping: ...
def nest_mapping(tables: list[Input], links: list[str], settings: Settings, /) -> tuple[Mapping, list[str]]: ...
def hierarchy_mapping(input: Input, step: Options, settings: Settings, /) -> Mapping: ...
def describe(input: Input, settings: Settings, /) -> Description: ...
