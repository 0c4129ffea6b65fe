"""nest, unnest, flatten, hierarchy and schema."""

import logging
from pathlib import Path

import pyarrow as pa
import pytest

import treefold

CUSTOMERS = pa.table({"id": [1, 2], "name": ["Ines", "Ravi"]})
ORDERS = pa.table({"customer_id": [1, 1], "total": [5, 7]})
DOCUMENTS = pa.Table.from_pylist(
    [{"id": 1, "name": "Ines", "orders": [{"total": 5}, {"total": 7}]}, {"id": 2, "name": "Ravi", "orders": []}]
)
STAFF = pa.table({"id": ["a", "b", "c"], "boss": [None, "a", "b"]})


def test_nest_finds_the_keys_and_tells_them(caplog: pytest.LogCaptureFixture) -> None:
    with caplog.at_level(logging.INFO, "treefold"):
        assert treefold.nest({"customers": CUSTOMERS, "orders": ORDERS}).to_pylist() == DOCUMENTS.to_pylist()
    assert "orders.customer_id" in caplog.text


def test_nest_takes_a_stated_link_and_names_files(tmp_path: Path) -> None:
    (tmp_path / "export.csv").write_text("buyer,total\n1,5\n1,7\n")
    nested = treefold.nest({"customers": CUSTOMERS, "orders": tmp_path / "export.csv"}, "orders.buyer=customers.id")
    assert nested.to_pylist() == DOCUMENTS.to_pylist()


def test_unnest_gives_a_table_for_each_array() -> None:
    tables = treefold.unnest(DOCUMENTS, name="customers", carry=["name"])
    assert list(tables) == ["customers", "customers__orders"]
    orders = tables["customers__orders"]
    assert orders["_parent_id"].to_pylist() == [tables["customers"]["_row_id"][0].as_py()] * 2
    assert orders["total"].to_pylist() == [5, 7]


def test_unnest_of_a_flat_table() -> None:
    assert list(treefold.unnest(CUSTOMERS)) == ["docs"]


def test_flatten_takes_the_steps_options() -> None:
    assert treefold.flatten(DOCUMENTS)["orders__total"].to_pylist() == [5, 7, None]
    flat = treefold.flatten(DOCUMENTS, fields=["id", "sum=orders.total"], keep_empty=False)
    assert flat.to_pydict() == {"id": [1, 1], "sum": [5, 7]}


def test_a_wrong_option_gets_the_nearest() -> None:
    with pytest.raises(treefold.TreefoldError, match="siblings"):
        treefold.flatten(DOCUMENTS, sibling="zip")


def test_a_list_is_no_name() -> None:
    with pytest.raises(treefold.TreefoldError, match="`name` takes one value"):
        treefold.unnest(DOCUMENTS, name=["a", "b"])


def test_hierarchy_measures_its_depth() -> None:
    measured = treefold.hierarchy(STAFF, mode="horizontal", parent="boss", child="id")
    assert measured.equals(treefold.hierarchy(STAFF, mode="horizontal", parent="boss", child="id", max_depth=2))


def test_hierarchy_nests() -> None:
    chart = treefold.hierarchy(STAFF, mode="nested", parent="boss", child="id", except_=["boss"])
    assert chart["id"].to_pylist() == ["a"]
    assert "boss" not in chart.column_names


def test_schema_counts_and_prints() -> None:
    description = treefold.schema(DOCUMENTS)
    orders = description.fields[2]
    assert (description.records, orders.name, orders.fields[0].examples) == (2, "orders", ["5", "7"])
    assert orders.elements and (orders.elements.fewest, orders.elements.most) == (0, 2)
    assert "total" in str(description)
