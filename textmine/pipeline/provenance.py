"""What a stage's output rests on besides its options: its code, rules, model and libraries."""

import re
import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from textmine.store.objects import checksum, digest

_CORE = Path(__file__).parent.parent
# The parts of the core that stages compute with.
_SHARED = ("artifacts", "toolkit", "document.py")
# Phrasings for the bot, and what Python or an editor leaves behind.
_IRRELEVANT = re.compile(r"(says|asked)\..*|\..*|.*(\.pyc|~)")
_IMPORT = re.compile(rb"""(?:^\s*(?:from|import) |find_spec\(")(\w+)""", re.MULTILINE)
_DISTRIBUTIONS = {"sklearn": "scikit-learn"}


@cache
def of_plugin(source: Path) -> dict[str, str]:
    """A key for a built-in plugin's files, and the version of each library that they import."""
    files = _files(source)
    imported = {
        _DISTRIBUTIONS.get(name := found.decode(), name)
        for file in files
        if file.suffix == ".py"
        for found in _IMPORT.findall(file.read_bytes())
    }
    # numpy changes no result, and an extra's presence must not.
    libraries = (imported & _requirements("textmine")) - {"numpy"}
    libraries |= {n for name in libraries for n in _requirements(name) if n.startswith(f"{name}-")}
    versions = {name: _version(name) for name in sorted(libraries)}
    return {f"textmine's {source.stem}": digest(_shared_key(), _source_key(files))[:8], **versions}


@cache
def of_code(module: Path) -> str:
    """A key for a module's package, or for a loose module, with the core's shared code."""
    source = module.parent if module.with_name("__init__.py").exists() else module
    return digest(_shared_key(), _source_key(_files(source)))


def of_model(path: Path) -> str:
    """A key for the content of a model's file or folder."""
    return digest(sorted(map(checksum, _files(path))))[:8]


def _files(path: Path) -> list[Path]:
    found = (path, *sorted(path.rglob("*")))
    return [file for file in found if file.is_file() and not _IRRELEVANT.fullmatch(file.name)]


@cache
def _shared_key() -> list[int]:
    return _source_key(file for part in _SHARED for file in _files(_CORE / part))


def _source_key(files: Iterable[Path]) -> list[int]:
    """The same on every machine, whatever its line ends and whatever numba has cached there."""
    kept = (file for file in files if file.parent.name != "__pycache__")
    return sorted(zlib.crc32(file.read_bytes().replace(b"\r\n", b"\n")) for file in kept)


@cache
def _requirements(distribution: str) -> set[str]:
    from importlib import metadata

    needed = (line for line in metadata.requires(distribution) or () if "extra" not in line)
    return {re.split(r"[^\w.-]", line)[0].lower() for line in needed}


@cache
def _version(distribution: str) -> str:
    from importlib import metadata

    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:  # One that only some platforms need.
        return "none"
