"""A workbook's cells from calamine, which runs as a program of its own.

It lays a sheet out whole, and aborts its process if one far cell makes that too large.
"""

import json
import subprocess
import sys
from contextlib import suppress
from typing import Any

MOST_MEMORY = 2 << 30
MOST_SECONDS = 600


def visible_sheets(content: bytes) -> dict[str, list[tuple[int, list[Any]]]]:
    """The numbered rows of each. A workbook that cannot be read raises ValueError."""
    with suppress(subprocess.TimeoutExpired):
        call = [sys.executable, "-P", __file__]
        run = subprocess.run(call, input=content, capture_output=True, timeout=MOST_SECONDS)
        if run.returncode == 0:
            if isinstance(found := json.loads(run.stdout), str):
                raise ValueError(found)
            return found
    raise ValueError(
        f"it is damaged, or takes over {MOST_MEMORY >> 30} GB or {MOST_SECONDS // 60} minutes"
    )


def _sheets() -> object:
    import io

    import python_calamine as calamine

    sheets = {}
    try:
        book = calamine.load_workbook(io.BytesIO(sys.stdin.buffer.read()))
        for about in book.sheets_metadata:
            shown = about.visible == calamine.SheetVisibleEnum.Visible
            if shown and about.typ == calamine.SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                rows = enumerate(sheet.iter_rows() if sheet.start else (), 1)
                sheets[about.name] = [(n, row) for n, row in rows if row.count("") < len(row)]
    except calamine.PasswordError:
        return "it is locked with a password"
    except calamine.CalamineError:  # Whatever the fault, it says that the format is unknown.
        return "it is damaged, locked with a password, or has a cell very far from the others"
    return sheets


if __name__ == "__main__":
    with suppress(ImportError, ValueError):  # Windows has no limits, and a lower one may be set.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    sys.stdout.write(json.dumps(_sheets(), default=lambda v: str(v).removesuffix(" 00:00:00")))
