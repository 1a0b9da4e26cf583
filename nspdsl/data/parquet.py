"""Parquet files, through the `parquet` extra."""

import json
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, Final

from nspdsl.data.fields import RowFile
from nspdsl.data.tables import check_columns
from nspdsl.errors import InputError

_ROWS_PER_BATCH: Final = 256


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
            saved = json.loads((table.schema_arrow.metadata or {}).get(b"huggingface", "{}"))
            classes = {
                column: dict(enumerate(feature["names"]))
                for column, feature in saved.get("info", {}).get("features", {}).items()
                if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
            }
            for batch in table.iter_batches(_ROWS_PER_BATCH):
                for row in batch.to_pylist():
                    named = {column: names.get(row[column], row[column]) for column, names in classes.items()}
                    yield _plain(row | named)
    except pyarrow.ArrowException as error:
        raise InputError(f"this is no readable Parquet file: {error}") from None


def _plain(value: Any) -> Any:
    """With dates and the like as text, as JSON would hold them."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value if isinstance(value, str | int | float | Decimal | None) else str(value)
