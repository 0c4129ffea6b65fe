"""The table under "Limits" in docs/data.md: past each, a refusal that names it, in little memory."""

import bz2
import gzip
import json
import os
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path

from program import ProgramTest, Run

LIMIT_MB = 256
FAR = 200_000  # levels that no stack would hold
NESTING = "1,000 levels"
COLUMNS = "20,000"
MEMORY = "--memory-limit"
SYNC = b"0123456789abcdef"


def avro_long(number: int) -> bytes:
    rest, out = (number << 1) ^ (number >> 63), bytearray()
    while rest > 0x7F:
        out.append(rest & 0x7F | 0x80)
        rest >>= 7
    return bytes([*out, rest])


def avro_bytes(content: bytes) -> bytes:
    return avro_long(len(content)) + content


def avro_header(field_type: str, codec: bytes = b"null") -> bytes:
    schema = f'{{"type":"record","name":"R","fields":[{{"name":"a","type":{field_type}}}]}}'
    entries = [b"avro.schema", schema.encode(), b"avro.codec", codec]
    return b"Obj\x01" + avro_long(2) + b"".join(map(avro_bytes, entries)) + b"\0" + SYNC


def avro_block(records: int, content: bytes) -> bytes:
    return avro_long(records) + avro_bytes(content) + SYNC


def deflated(start: bytes, filler: bytes, megabytes: int) -> bytes:
    """Raw deflate, made by repeating one piece that stands alone."""
    packer = zlib.compressobj(wbits=-15)
    head = packer.compress(start) + packer.flush(zlib.Z_FULL_FLUSH)
    piece = packer.compress(filler * (2**20 // len(filler))) + packer.flush(zlib.Z_FULL_FLUSH)
    return head + piece * megabytes + packer.flush()


def gzip_bomb(start: bytes, filler: bytes) -> bytes:
    return gzip.compress(start) + gzip.compress(filler * (2**20 // len(filler))) * 4096


class Limits(ProgramTest):
    def refuses(self, command: str, limit: str, limit_mb: int = LIMIT_MB) -> None:
        outcome = Run(self.folder, f"{command} --memory-limit {limit_mb}MB --threads 2").finish()
        shown = outcome.messages[:300] + " ... " + outcome.messages[-300:]
        self.assertIn(outcome.code, (1, 2, 3), shown)
        self.assertTrue(limit in outcome.messages, shown)
        self.assertLess(len(outcome.messages), 5000, shown)
        self.assertFalse((self.folder / "out.ndjson").exists())
        if "SANITIZED" not in os.environ:
            self.assertLess(outcome.peak_mb, limit_mb * 1.25, shown)

    def refuses_file(self, name: str, content: str | bytes, limit: str, flags: str = "") -> None:
        with self.subTest(name, flags=flags):
            self.write(name, content)
            self.refuses(f"convert {name} -o out.ndjson {flags}", limit)

    def write_job(self, step: object, **sections: object) -> None:
        self.write("in.csv", "a\n1\n")
        job = {"treefold": 1, "sources": {"In": "in.csv"}, "steps": {"Out": step}, "targets": {"Out": "out.ndjson"}}
        self.write("job.yaml", json.dumps(job | sections))

    def refuses_expression(self, expression: str, limit: str) -> None:
        with self.subTest(expression[:30]):
            self.write_job({"from": "In", "fields": [{"x": expression}]})
            self.refuses("run job.yaml", limit)

    def workbook(self, rows: Iterable[bytes], strings: Iterable[bytes] = ()) -> bytes:
        def links(**targets: str) -> list[bytes]:
            each = (f'<Relationship Id="{kind}" Type="x/{kind}" Target="{to}"/>' for kind, to in targets.items())
            return [f"<Relationships>{''.join(each)}</Relationships>".encode()]

        parts = {
            "_rels/.rels": links(officeDocument="xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels": links(worksheet="sheet.xml", sharedStrings="strings.xml"),
            "xl/workbook.xml": [
                b'<workbook xmlns:r="r"><sheets><sheet name="S" r:id="worksheet"/></sheets></workbook>'
            ],
            "xl/sheet.xml": [b"<worksheet><sheetData>", *rows, b"</sheetData></worksheet>"],
            "xl/strings.xml": [b"<sst>", *strings, b"</sst>"],
        }
        with zipfile.ZipFile(self.folder / "book.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, pieces in parts.items():
                with archive.open(name, "w") as part:
                    part.writelines(pieces)
        return (self.folder / "book.zip").read_bytes()

    def test_deep_data(self) -> None:
        for levels in (1001, FAR):
            self.refuses_file("objects.ndjson", '{"a":' * levels + "1" + "}" * levels, NESTING)
            self.refuses_file("elements.xml", "<a>" * levels + "</a>" * levels, NESTING)
        arrays = "[" * FAR + "]" * FAR
        for flags in ("", "--split $..b", "--keep $.b", "--types a=json"):
            self.refuses_file("arrays.json", f'{{"b":1,"a":{arrays}}}', NESTING, flags)
        self.refuses_file("cell.csv", f"a\n{arrays}\n", NESTING, "--types a=json")
        self.refuses_file("deep.xlsx", self.workbook([b"<a>" * FAR, b"</a>" * FAR]), NESTING)
        self.refuses_file("type.avro", avro_header('{"type":"array","items":' * FAR + '"int"' + "}" * FAR), NESTING)
        self.refuses_file("value.avro", avro_header('["null","R"]') + avro_block(1, b"\2" * FAR + b"\0"), NESTING)

    def test_deep_schemas(self) -> None:
        # From pyarrow: no rows, and one column of as many structs within each other as the name says.
        for name, limit in [("1100.parquet", NESTING), ("1100.orc", NESTING), ("126.arrow", "120 levels")]:
            self.refuses_file(name, (Path(__file__).parent / "deep" / name).read_bytes(), limit)

    def test_deep_expressions(self) -> None:
        for before, after in [("(", ")"), ("ABS(", ")"), ("NOT ", ""), ("- ", ""), ("", "+1"), ("", "[0]"), ("", ".a")]:
            self.refuses_expression(before * FAR + "a" + after * FAR, NESTING)
        self.refuses_expression(f"CAST(a AS {'array<' * FAR}integer{'>' * FAR})", NESTING)
        self.refuses_expression(f"JSON_VALUE('1', '$[?{'(' * FAR}@{')' * FAR}]')", NESTING)
        self.refuses_expression(f"PARSE_JSON(RPAD('[', {FAR}, '['))", NESTING)

    def test_deep_mappings(self) -> None:
        for text in ("[" * FAR, "{a: " * FAR, "\n  " + "- " * FAR):
            self.write("job.yaml", f"treefold: 1\ndescription: {text}")
            self.refuses("run job.yaml", "levels")

    def test_too_many_columns(self) -> None:
        names = [f"c{number}" for number in range(20_001)]
        self.refuses_file("wide.csv", ",".join(names) + "\n", COLUMNS)
        self.refuses_file("commas.csv", "a" + "," * 20_000_000 + "\n", COLUMNS)
        fields = json.dumps([{"name": name, "type": "int"} for name in names])[1:-2]
        self.refuses_file("wide.avro", avro_header('"int"},' + fields), COLUMNS)
        self.refuses_file("wide.xlsx", self.workbook([b"<row>", b"<c><v>1</v></c>" * 20_001, b"</row>"]), "16,384")
        self.write_job({"from": "In", "fields": [{name: "a"} for name in names]})
        self.refuses("run job.yaml", COLUMNS)

    def test_rows_and_cells_out_of_their_place(self) -> None:
        # The first would make a sheet of four billion columns, and the others lose or repeat a value.
        cell = b"<c><v>1</v></c>"
        for rows in (b"<row><c><row/><v>2</v></c></row>", b"<row><c>%s</c></row>" % cell, b"<row><row/></row>", cell):
            self.refuses_file("odd.xlsx", self.workbook([b"<row>", cell, b"</row>", rows]), "out of its place")

    def test_a_mapping_that_is_too_large(self) -> None:
        aliases = (f"  - &a{level + 1} [{', '.join([f'*a{level}'] * 9)}]\n" for level in range(30))
        for text in ("\n  - &a0 x\n" + "".join(aliases), "\n  - &a [*a]", "x" * 2**23):
            with self.subTest(text[:20]):
                self.write("job.yaml", f"treefold: 1\ndescription: {text}")
                self.refuses("run job.yaml", "its own anchor" if "[*a]" in text else "8 MiB")
        os.truncate(self.folder / "job.yaml", 2**30)
        self.refuses("run job.yaml", "8 MiB")

    def test_an_entity_bomb(self) -> None:
        entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 9}">' for level in range(30))
        for root in ("<a>&e30;</a>", '<a b="&e30;"/>'):
            self.refuses_file("bomb.xml", f'<!DOCTYPE a [<!ENTITY e0 "x">{entities}]>{root}', "10 times its size")

    def test_compressed_bombs(self) -> None:
        self.refuses_file("cell.csv.gz", gzip_bomb(b'a\n"', b"x"), MEMORY)
        self.refuses_file("header.csv.gz", gzip_bomb(b"a", b"x"), MEMORY)
        self.refuses_file("text.ndjson.gz", gzip_bomb(b'{"a":"', b"x"), MEMORY)
        self.refuses_file("array.json.gz", gzip_bomb(b'{"a":[', b"0,"), MEMORY)
        self.refuses_file("levels.json.gz", gzip_bomb(b"", b"["), MEMORY)
        self.refuses_file("text.xml.gz", gzip_bomb(b"<a>", b"x"), MEMORY)
        self.refuses_file("attribute.xml.gz", gzip_bomb(b'<a b="', b"x"), MEMORY)
        self.refuses_file("elements.xml.gz", gzip_bomb(b"<a>", b"<b/>"), MEMORY)
        self.refuses_file("text.ndjson.bz2", bz2.compress(b'{"a":"') + bz2.compress(b"x" * 2**20) * 4096, MEMORY)
        self.refuses_file(
            "block.avro", avro_header('"int"', b"deflate") + avro_block(1, deflated(b"", b"\0", 4096)), MEMORY
        )
        text = [b"x" * 2**20] * 400
        self.refuses_file("cell.xlsx", self.workbook([b"<row><c><v>", *text, b"</v></c></row>"]), MEMORY)
        self.refuses_file("strings.xlsx", self.workbook([], [b"<si><t>", *text, b"</t></si>"]), MEMORY)

    def test_a_value_that_unpacks_past_the_memory_limit(self) -> None:
        for name in ("big.parquet", "big.orc", "big.arrow"):
            with self.subTest(name):
                self.write_job(
                    {"from": "In", "fields": [{"x": "CAST(RPAD('x', 100000000 + a, 'x') AS binary)"}]},
                    targets={"Out": {"path": name, "compression": "zstd"}},
                )
                self.succeed("run job.yaml")
                self.refuses(f"convert {name} -o out.ndjson", MEMORY, limit_mb=90)

    def test_a_record_over_a_gibibyte(self) -> None:
        self.write("huge.ndjson.gz", gzip_bomb(b'{"a":"', b"x"))
        self.refuses("convert huge.ndjson.gz -o out.ndjson", "1 GiB", limit_mb=2500)
        self.refuses_expression("RPAD('x', 2000000000 + a, 'x')", "1 GiB")

    def test_avro_that_claims_too_much(self) -> None:
        huge = avro_long(2**60)
        self.refuses_file("size.avro", avro_header('"int"') + avro_long(1) + huge + b"\0" + SYNC, "claims")
        self.refuses_file("count.avro", avro_header('"null"') + avro_block(2**60, b""), "claims")
        self.refuses_file("schema.avro", b"Obj\x01\2" + avro_bytes(b"avro.schema") + huge, "header")
        self.refuses_file("text.avro", avro_header('"string"') + avro_block(1, huge), "block")
        nulls = avro_header('{"type":"array","items":"null"}')
        self.refuses_file("nulls.avro", nulls + avro_block(1, huge + b"\0"), "block")
        snappy = avro_header('"int"', b"snappy")
        self.refuses_file("snappy.avro", snappy + avro_block(1, b"\xff\xff\xff\xff\x0f" + b"\0" * 8), "claim")
