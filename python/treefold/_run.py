"""Running a mapping."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any

import pyarrow as pa

from treefold import _arguments, _native
from treefold._arguments import MappingLike, PathLike, Scalar, Settings, Source
from treefold._diagnostics import Diagnostic, warn


class Result(Mapping[str, pa.Table]):
    """The datasets that a run kept, by name. `report` has the members of the command line's `--report`."""

    def __init__(self, summary: _native.Summary, datasets: Sequence[tuple[str, _native.MemoryTable]]) -> None:
        self._tables = {name: _arrow_table(table) for name, table in datasets}
        self._summary = summary.text()
        self.report: dict[str, Any] = json.loads(summary.json())
        self.warnings: list[Diagnostic] = summary.warnings()

    def __getitem__(self, name: str) -> pa.Table:
        if name not in self._tables:
            raise KeyError(f"the run kept {', '.join(self) or 'nothing'}, and no {name!r}; name it in `keep`")
        return self._tables[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)

    def __repr__(self) -> str:
        kept = [f"kept {name}: {table.num_rows:,} by {table.num_columns:,}" for name, table in self.items()]
        return "\n".join([self._summary.rstrip(), *kept])


def _arrow_table(table: _native.MemoryTable) -> pa.Table:
    return pa.RecordBatchReader.from_stream(table).read_all()


def run_native(
    mapping: _native.Mapping, settings: _native.Settings, keep: list[str] | None = None, write_targets: bool = False
) -> Result:
    result = Result(*_native.run(mapping, keep, write_targets, settings))
    warn(result.warnings)
    return result


def run(
    mapping: MappingLike,
    sources: Mapping[str, Source] | None = None,
    params: Mapping[str, Scalar] | None = None,
    *,
    targets: Mapping[str, PathLike] | None = None,
    keep: str | Sequence[str] | None = None,
    write_targets: bool = True,
    settings: Settings | None = None,
) -> Result:
    """Runs a mapping, writes its targets, and gives datasets back as tables.

    Args:
        mapping: the path of a mapping, its YAML text, or a dict of the same form.
        sources: tables or paths, in place of what the mapping says. A table needs no entry in the mapping.
        params: values for the mapping's params.
        targets: paths for datasets, in place of what the mapping says.
        keep: the datasets to give back; `[]` for none. The default is those that are written, or else every step.
        write_targets: False to write no target.
        settings: threads, memory and the like.

    Raises:
        TreefoldError: with all of the mapping's errors, or the first in the data. No target is written.
    """
    native_settings = _arguments.native_settings(settings)
    if not isinstance(write_targets, bool):
        raise TypeError(f"write_targets takes True or False, not {type(write_targets).__name__}")
    kept = None if keep is None else _arguments.texts("keep", keep)
    paths = {
        name: _arguments.path_text(f"the target {name}", path)
        for name, path in _arguments.by_name("targets", targets).items()
    }
    native = _arguments.native_mapping(mapping, sources, params, native_settings)
    native.targets = paths
    return run_native(native, native_settings, kept, write_targets)


def _tables_of(running: _native.BatchStream) -> Iterator[pa.Table]:
    with closing(running):
        while isinstance(item := running.next(), _native.MemoryTable):
            yield _arrow_table(item)
    warn(item.warnings())


def stream(
    mapping: MappingLike,
    dataset: str,
    sources: Mapping[str, Source] | None = None,
    params: Mapping[str, Scalar] | None = None,
    *,
    settings: Settings | None = None,
) -> pa.RecordBatchReader:
    """Gives one dataset a batch at a time, so that it need not fit in memory. No target is written.

    The arguments are those of `run`. The run goes on as the reader is read, and ends when the reader is dropped.
    """
    native_settings = _arguments.native_settings(settings)
    name = _arguments.scalar_text("dataset", dataset)
    native = _arguments.native_mapping(mapping, sources, params, native_settings)
    tables = _tables_of(_native.BatchStream(native, name, native_settings))
    schema = next(tables).schema
    return pa.RecordBatchReader.from_batches(schema, (batch for table in tables for batch in table.to_batches()))
