"""Results as pandas tables."""

from typing import Any

from textmine.errors import TextmineError, UsageError, choices
from textmine.output.views import Table, plain, views_of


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
    tables = list(dict.fromkeys(name for one in results for name in one if _is_table(one[name])))
    if field is None and isinstance(data, dict):
        field = next((name for name in tables if data[name]), next(iter(tables), None))
        if field and isinstance(data[field], dict):
            # What is kept by key lies in several fields, which the view brings together.
            shown = (v for v in views_of(result) if isinstance(v, Table) and v.headers)
            if table := next(shown, None):
                return pandas.DataFrame(plain(table.rows), columns=table.headers)
    if field is None:
        return pandas.DataFrame(results)
    if results and field not in tables:
        raise UsageError(f'there is no table "{field}"', f"the tables are {choices(field, tables)}")
    if isinstance(data, dict) and isinstance(data[field], dict):
        return pandas.DataFrame.from_dict(data[field], orient="index")
    keys = ["id"] if isinstance(data, list) else []
    return pandas.DataFrame(
        {**{key: one[key] for key in keys if key in one}, **row}
        for one in results
        for row in one.get(field, ())
    )


def _is_table(value: Any) -> bool:
    """Whether it is rows of named cells, in a list or by key."""
    rows = list(value.values()) if isinstance(value, dict) and value else value
    return isinstance(rows, list) and all(isinstance(row, dict) for row in rows)
