"""Between Spark's types and Arrow's."""

import pyarrow as pa
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema
from pyspark.sql.types import StructType


def _nearest_type(kind: pa.DataType) -> pa.DataType:
    """What Spark has no type for becomes text, which loses nothing."""
    if isinstance(kind, pa.BaseExtensionType):
        return _nearest_type(kind.storage_type)
    if pa.types.is_time(kind) or (pa.types.is_timestamp(kind) and kind.unit == "ns"):
        return pa.string()
    if pa.types.is_map(kind):
        return pa.map_(_nearest_type(kind.key_type), _nearest_type(kind.item_type))
    if pa.types.is_list(kind):
        return pa.list_(_nearest_type(kind.value_type))
    if pa.types.is_struct(kind):
        return pa.struct([(field.name, _nearest_type(field.type)) for field in kind])
    return kind


def spark_schema(schema: pa.Schema) -> StructType:
    nearest = pa.schema([(field.name, _nearest_type(field.type)) for field in schema])
    return from_arrow_schema(nearest, prefer_timestamp_ntz=True)


def arrow_schema(schema: StructType) -> pa.Schema:
    """As `mapInArrow` gives and takes it. It casts nothing itself."""
    return to_arrow_schema(schema)
