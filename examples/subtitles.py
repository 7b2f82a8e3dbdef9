"""A reader: SubRip subtitles, as the words that are spoken.

textmine build films/ --plugin examples/subtitles.py
"""

import re
from collections.abc import Iterator

from textmine.api import File, Record, reader


@reader(".srt")
def subtitles(file: File) -> Iterator[Record]:
    """One document a file, without the numbers, times and formatting."""
    cues = re.split(r"\n\s*\n", file.text().read().replace("\r\n", "\n").strip())
    spoken = (cue.partition("-->")[2].partition("\n")[2] for cue in cues)
    yield Record(" ".join(re.sub(r"</?\w+[^<>]*>", "", " ".join(spoken)).split()))
