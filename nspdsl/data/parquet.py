"""Parquet files, through the `parquet` extra."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, Final

from nspdsl.data.fields import RowFile
from nspdsl.data.tables import check_columns
from nspdsl.errors import InputError

_ROWS_PER_BATCH: Final = 256
_UUID_BYTES: Final = 16
_IDLE_ZEROS: Final = re.compile(r"\.0+(?!\d)")


def parquet_items(file: RowFile, required: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Each row. Where Hugging Face saved the names of a column's classes, they replace its numbers."""
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise InputError('Parquet needs pyarrow: run pip install ".[parquet]" in the nspdsl folder') from None
    try:
        with pyarrow.parquet.ParquetFile(str(file)) as table:
            check_columns(file.field_names(table.schema_arrow.names), file, required)
            classes = _class_names(table.schema_arrow.metadata or {})
            for batch in table.iter_batches(_ROWS_PER_BATCH):
                columns = [_values(column, file.encoding) for column in batch.columns]
                for row in zip(*columns, strict=True):
                    yield {
                        name: classes.get(name, {}).get(value, value) if type(value) is int else value
                        for name, value in zip(batch.schema.names, row, strict=True)
                    }
    except (pyarrow.ArrowException, UnicodeError, OverflowError) as error:
        raise InputError(f"this is no readable Parquet file: {error}") from None


def _class_names(metadata: dict[bytes, bytes]) -> dict[str, dict[int, str]]:
    """The metadata outlives changes to the columns, so it may name columns that are gone or now hold text."""
    with suppress(AttributeError, KeyError, TypeError, ValueError):
        return {
            column: dict(enumerate(feature.get("names") or ()))
            for column, feature in json.loads(metadata[b"huggingface"])["info"]["features"].items()
            if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
        }
    return {}


def _values(column: Any, encoding: str) -> list[Any]:
    """As JSON would hold them: dates and the like as text, and no NaN."""
    from pyarrow import duration, types

    kind = column.type
    if types.is_dictionary(kind):
        return _values(column.dictionary_decode(), encoding)
    if types.is_struct(kind):
        parts = zip(*(_values(part, encoding) for part in column.flatten()), strict=True)
        return [
            dict(zip((field.name for field in kind), row, strict=True)) if is_valid else None
            for row, is_valid in zip(parts, column.is_valid().to_pylist(), strict=True)
        ]
    if types.is_map(kind) and not types.is_nested(kind.key_type):
        return [
            dict(zip(*(_values(part, encoding) for part in each.values.flatten()), strict=True))
            if each.is_valid
            else None
            for each in column
        ]
    if types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind):
        return [_values(each.values, encoding) if each.is_valid else None for each in column]
    if types.is_float32(kind):
        # Arrow prints the shortest decimal that gives the float32, which is the number that was meant.
        column = column.cast("string").cast("float64")
    elif types.is_timestamp(kind) or types.is_date(kind) or types.is_time(kind):
        # Python's own types hold neither nanoseconds nor every year.
        return [text and _IDLE_ZEROS.sub("", text) for text in column.cast("string").to_pylist()]
    elif types.is_duration(kind) and kind.unit == "ns":
        column = column.cast(duration("us"), safe=False)
    return [_plain(value, encoding) for value in column.to_pylist()]


def _plain(value: Any, encoding: str) -> Any:
    if isinstance(value, bytes):
        # What is not text, such as a picture in a column that nobody reads, must not spoil its row.
        with suppress(UnicodeError):
            return value.decode(encoding)
        return value.hex() if len(value) == _UUID_BYTES else {"bytes": len(value)}
    if isinstance(value, float) and math.isnan(value):
        return None
    return value if isinstance(value, str | int | float | Decimal | None) else str(value)
