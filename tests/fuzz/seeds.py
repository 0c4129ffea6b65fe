"""Makes each fuzz target's first inputs and its dictionary from the project's own cases, tests and manual.

Usage: seeds.py TREEFOLD FOLDER
"""

import hashlib
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MOST_BYTES = 8192
DOCUMENT = b'{"a":[1,{"b":"x","c":[null,2.5]}],"staff":[{"name":"Ann","age":41},{"name":"Bo","homes":[]}],"a b":{}}'


def files(*patterns: str, folders: Iterable[str] = ("tests/cases", "examples")) -> list[Path]:
    found = (path for folder in folders for pattern in patterns for path in (ROOT / folder).rglob(pattern))
    return sorted(path for path in found if path.is_file())


def matches(pattern: bytes, paths: Iterable[Path]) -> list[bytes]:
    return [match for path in paths for match in re.findall(pattern, path.read_bytes())]


def as_parts(paths: Iterable[Path], folder: Path) -> bytes:
    return b"".join(b"\0%s\n%s" % (bytes(path.relative_to(folder)), path.read_bytes()) for path in paths)


def expressions() -> Iterator[bytes]:
    tests = files("*.cpp", folders=["tests/unit/expr"])
    for text in matches(rb'\{"([^"\\\n]+)",', tests) + matches(
        rb"`([A-Z_]+\([^`\n]*\))`", files("*.md", folders=["docs"])
    ):
        yield text
        yield re.sub(rb"\b\d+\b", b"i", re.sub(rb"'[^']*'", b"s", text, count=1), count=1)
    yield from (b"SUM(a.v) + n", b"o.k || a[0].k", b"JSON_VALUE(j, '$.a[1].b')", b"DATE_DIFF(t, d, 'DD') * x")


def paths() -> Iterator[bytes]:
    texts = files("*.yaml") + files("json_path_test.cpp", "documents.md", folders=["tests/unit", "docs"])
    return (path + b"\0" + DOCUMENT for path in matches(rb'\$[.\[][^"`\n}]*', texts))


def mappings() -> Iterator[bytes]:
    for mapping in files("*.yaml"):
        text = mapping.read_bytes()
        inputs = [path for path in mapping.parent.iterdir() if path.is_file() and path.name.encode() in text]
        yield text + as_parts(inputs, mapping.parent)


def avro_files(treefold: str) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        avro = Path(folder) / "seed.avro"
        for number, source in enumerate(files("*.ndjson")[::3] + files("*.csv")[::10]):
            codec = ["none", "none", "deflate", "none", "snappy", "none", "zstd"][number % 7]
            command = [treefold, "convert", str(source), "-o", str(avro), "--compression", codec]
            if subprocess.run(command, capture_output=True, check=False).returncode == 0:
                yield avro.read_bytes()


def workbooks() -> Iterator[bytes]:
    for book in files("workbook.xml"):
        folder = book.parents[1]
        parts = [path for path in sorted(folder.rglob("*")) if path.is_file()]
        for options in (b"{}", b"{sheet: 2}", b"{header: false, skip_rows: 1}"):
            yield options + as_parts(parts, folder)
        packed = BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for part in parts:
                archive.write(part, part.relative_to(folder))
        yield packed.getvalue()


def json_files() -> Iterator[bytes]:
    for number, path in enumerate(files("*.json", "*.ndjson")):
        text = path.read_bytes()
        kind = b"format: " + path.suffix[1:].encode()
        yield b"{%s}\0%s" % (kind, text)
        if array := re.search(rb'"(\w+)": ?\[', text):
            form = [b"split: '$..%s[*]'", b"split: '$.%s[1:]'", b"keep: '$..%s[0]'", b"split: '$..%s[?@.*]'"][
                number % 4
            ]
            yield b"{%s, %s}\0%s" % (kind, form % array[1], text)


def csv_files() -> Iterator[bytes]:
    options = [b"{}", b"{}", b"{header: false}", b"{skip_rows: 1, nulls: NA}", b"{encoding: latin1, decimal_mark: ','}"]
    for number, path in enumerate(files("*.csv", "*.tsv")):
        yield options[number % len(options)] + b"\0" + path.read_bytes()


def xml_files() -> Iterator[bytes]:
    options = [b"{}", b"{split: '$.*.*'}", b"{column: doc}", b"{split: '$.*.*', all_text: true}"]
    for number, path in enumerate(files("*.xml")):
        yield options[number % len(options)] + b"\0" + path.read_bytes()


def schemas_with_data(schemas: str, data: str) -> Iterator[bytes]:
    for schema in files(schemas):
        for path in sorted(schema.parent.rglob(data))[:3]:
            yield schema.read_bytes() + b"\0" + path.read_bytes()


def words_in(folder: str) -> set[bytes]:
    """The short string literals in a part of the source: its keywords, keys and names."""
    return set(matches(rb'"([\w$.:/#-]{2,24})"', files("*.cpp", "*.h", folders=[f"src/{folder}"])))


def main(treefold: str, out: Path) -> None:
    targets = {
        "expression": (expressions(), words_in("expr")),
        "path": (paths(), words_in("values/path") | {b"[?@", b"..", b"&&", b"||", b"==", b"<=", b"[::-1]"}),
        "mapping": (mappings(), words_in("steps") | words_in("mapping")),
        "avro": (avro_files(treefold), words_in("formats/avro")),
        "xlsx": (workbooks(), words_in("formats/xlsx")),
        "json": (json_files(), words_in("formats/json") | {b"null", b"true", b"1e400", b"[]", b"{}"}),
        "xml": (xml_files(), words_in("values/xml") | {b"<![CDATA[", b"]]>", b"<!--", b"&#x", b"<!ENTITY", b"xmlns:"}),
        "xml-tokens": (
            (path.read_bytes() for path in files("*.xml")),
            {b"<![CDATA[", b"]]>", b"<!--", b"-->", b"<?", b"?>", b"&#x", b"&amp;", b"\\x0D\\x0A", b"\\xEF\\xBB\\xBF"},
        ),
        "xsd": (schemas_with_data("*.xsd", "*.xml"), words_in("schemas/xsd")),
        "json-schema": (schemas_with_data("*.schema.json", "*.ndjson"), words_in("schemas/json")),
        "csv": (csv_files(), words_in("formats/csv") | {b"sep=;", b"\\x0D\\x0A", b"\\xEF\\xBB\\xBF", b"\\xFF\\xFE"}),
    }
    for target, (seeds, words) in targets.items():
        (out / target).mkdir(parents=True, exist_ok=True)
        (out / f"{target}.dict").write_bytes(b"".join(b'"%s"\n' % word for word in sorted(words)))
        found = [path.read_bytes() for path in files("*", folders=[f"tests/fuzz/found/{target}"])]
        for seed in [*seeds, *found]:
            if len(seed) <= MOST_BYTES:
                (out / target / hashlib.sha256(seed).hexdigest()[:16]).write_bytes(seed)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
