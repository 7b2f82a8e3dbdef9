"""Results as pandas tables."""

from typing import Any

from textmine.errors import TextmineError, UsageError, choices
from textmine.output.views import plain


def to_pandas(result: Any, field: str | None = None) -> Any:
    """A row for each result of a list, or for each item of a result's table.

    `field` picks the table, such as "entities" of annotations; each row then has its result's id.
    """
    try:
        import pandas
    except ImportError as error:
        raise TextmineError("pandas is not installed", "pip install pandas") from error

    data = plain(result)
    results = data if isinstance(data, list) else [data]
    tables = [name for name, value in (results[0] if results else {}).items() if _is_table(value)]
    if field is None and (isinstance(data, list) or not tables):
        return pandas.DataFrame(results)
    if field is None:
        field = next((name for name in tables if data[name]), tables[0])
    elif results and field not in tables:
        raise UsageError(f'there is no table "{field}"', f"the tables are {choices(field, tables)}")
    keys = ["id"] if isinstance(data, list) else []
    return pandas.DataFrame(
        {**{key: one[key] for key in keys if key in one}, **row}
        for one in results
        for row in one[field]
    )


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(row, dict) for row in value)
