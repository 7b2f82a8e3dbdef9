"""The manual's way from a table of reviews to a spreadsheet, run as its readers would run it."""

import re
import shlex
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parent.parent


def test_reviews_become_a_spreadsheet_of_themes_tone_and_labels(shell):
    Path("examples").symlink_to(ROOT / "examples")
    page = (ROOT / "docs/reviews.md").read_text(encoding="utf-8")
    for line in re.findall(r"^textmine (.*)", page, re.MULTILINE):
        run = shell(*shlex.split(line))
        assert run.code == 0, (line, run.err)

    sheet = pd.read_excel("reviews.xlsx", engine="openpyxl")
    parcels, refunds = (sheet[sheet.text.str.contains(word)] for word in ("parcel", "refund"))
    assert len(sheet) == 48
    assert (parcels.theme == "Delivery").mean() > 0.8
    assert set(refunds.label) == {"billing"}
    assert (parcels.predicted == "logistics").mean() > 0.8
    assert (sheet.tone[sheet.stars <= 2] == "negative").mean() > 0.7
    assert (sheet.tone[sheet.stars >= 4] == "positive").mean() > 0.7
