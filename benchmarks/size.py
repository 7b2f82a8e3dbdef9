"""The size of the default install, by the files of the distributions that it needs here."""

import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from .data import print_table

ROOT = Path(__file__).parent.parent
LEAST_SHOWN = 5


def needed(requirements: list[str], extra: str = "") -> set[str]:
    """The distributions that these requirements bring on this platform, with their own."""
    found = set()
    for each in map(Requirement, requirements):
        if not each.marker or each.marker.evaluate({"extra": extra}):
            own = distribution(each.name).requires or []
            found.add(canonicalize_name(each.name))
            found.update(*(needed(own, wanted) for wanted in {"", *each.extras}))
    return found


def megabytes(name: str) -> float:
    """Without the bytecode, which an installer may or may not make."""
    files = (file.locate() for file in distribution(name).files or () if file.suffix != ".pyc")
    return sum(path.stat().st_size for path in files if path.is_file()) / 1e6


def wheel() -> tuple[float, float]:
    """Our own wheel's megabytes, packed and unpacked."""
    with tempfile.TemporaryDirectory() as folder:
        unwanted = shutil.ignore_patterns(".*", "build", "*.egg-info", "textmine-*")
        source = shutil.copytree(ROOT, Path(folder, "source"), ignore=unwanted)
        build = [sys.executable, "-m", "build", "--wheel", "--outdir", folder, source]
        subprocess.run(build, check=True, capture_output=True)
        with zipfile.ZipFile(path := next(Path(folder).glob("*.whl"))) as archive:
            return path.stat().st_size / 1e6, sum(f.file_size for f in archive.infolist()) / 1e6


def main() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    brings = {Requirement(text).name: needed([text]) for text in project["dependencies"][::-1]}
    sizes = {name: megabytes(name) for name in set().union(*brings.values())}
    rows = []
    for name, own in brings.items():
        # What it would save to drop it, and any other that needs it.
        alone = own.difference(*(other for other in brings.values() if not own <= other))
        rows.append((name, round(sum(map(sizes.__getitem__, alone)))))
    packed, unpacked = wheel()
    table = sorted((row for row in rows if row[1] >= LEAST_SHOWN), key=lambda row: -row[1])
    total = f"All {len(sizes) + 1} distributions", round(sum(sizes.values()) + unpacked)
    ours = [("textmine", round(unpacked)), ("Its wheel", round(packed))]
    print_table(["Library, with what only it needs", "MB"], [total, *ours, *table])


if __name__ == "__main__":
    main()
