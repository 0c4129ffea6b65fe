"""Row groups are skipped by the Bloom filters that DuckDB writes, and no record is lost by it."""

import json

import duckdb
import pytest

# Every row group has the least and the greatest value, and each other value is in one of them.
ROWS = """
SELECT n AS bigint, n::INTEGER AS int, n::TINYINT AS tiny, (n + 100)::UINTEGER AS unsigned,
       n::DECIMAL(9, 2) AS decimal, CASE n WHEN 0 THEN '' WHEN 1 THEN NULL ELSE 'é' || n END AS text
FROM (SELECT [-100, 100, i // 2048 - 3][i % 3 + 1] AS n FROM range(8 * 2048) t(i))
"""


@pytest.fixture
def parquet(tmp_path):
    path = tmp_path / "in.parquet"
    duckdb.sql(f"COPY ({ROWS}) TO '{path}' (ROW_GROUP_SIZE 2048, COMPRESSION snappy)")
    assert duckdb.sql(f"SELECT bool_and(bloom_filter_offset > 0) FROM parquet_metadata('{path}')").fetchone() == (True,)
    return path


def found(treefold, condition, exit_code=0):
    step = {"from": "In", "where": condition, "fields": [{"n": "bigint"}]}
    mapping = {"treefold": 1, "sources": {"In": "in.parquet"}, "steps": {"Out": step}, "targets": {"Out": "-"}}
    (treefold.folder / "m.yaml").write_text(json.dumps(mapping))
    return [json.loads(line)["n"] for line in treefold("run", "m.yaml", exit_code=exit_code).stdout.splitlines()]


@pytest.mark.parametrize(
    "condition",
    [
        "bigint = -2",
        "int = -2",
        "int = 4294967294",
        "tiny = -2",
        "unsigned = 98",
        "decimal = 2",
        "text = 'é3'",
        "text = ''",
        "text = 'é50'",
        "text <> 'é3'",
        "NOT int = 2",
        "int IN (-3, 4, 50)",
        "int = 2 OR text = 'é3'",
        "int = 2 OR text IS NULL",
        "int = 2 AND text = 'é2'",
    ],
)
def test_filter_finds_what_it_finds_in_memory(treefold, parquet, condition):
    expected = duckdb.sql(f"SELECT bigint FROM ({ROWS}) WHERE {condition}").fetchall()
    assert found(treefold, condition) == [n for (n,) in expected]


def test_row_group_that_is_ruled_out_is_not_read(treefold, parquet):
    last = "row_group_id = 7 AND path_in_schema = 'bigint'"
    (page,) = duckdb.sql(f"SELECT data_page_offset FROM parquet_metadata('{parquet}') WHERE {last}").fetchone()
    with parquet.open("r+b") as file:
        file.seek(page)
        file.write(b"\xff" * 16)
    for condition in ["bigint = 2", "int = 2", "text = 'é2'"]:
        assert set(found(treefold, condition)) == {2}
    found(treefold, "int = 4", exit_code=1)
