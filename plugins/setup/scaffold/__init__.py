"""`plugins new`: a package to start a plugin from."""

import keyword
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Annotated

from textmine.api import Result, Say, TextmineError, UsageError, View, Workspace, command

_FILES = {
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
    "module.py": "$module/__init__.py",
    "says.toml": "$module/says/says.en.toml",
    "conftest.py": "conftest.py",
    "test.py": "tests/test_$function.py",
}


@dataclass(frozen=True)
class Scaffold(Result):
    folder: str
    files: list[str]
    next: list[str]

    def view(self) -> Iterator[View]:
        yield Say(f"{self.folder}/: {', '.join(self.files)}", "title")
        yield from (Say(f"try: {line}", "quiet") for line in self.next)


@command("plugins new", section="Setup", writes="files")
def plugins_new(
    workspace: Workspace, name: Annotated[str, "The folder; the package is textmine-NAME."]
) -> Scaffold:
    """Write an installable plugin package with a command, a stage and tests."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z\d]*([-_][A-Za-z\d]+)*", name) or len(name) > 60:
        raise UsageError(f'"{name[:80]}" cannot name a package', "use letters, digits and hyphens")
    folder, word = Path(name), name.lower().replace("_", "-")
    if folder.exists():
        raise TextmineError(f"{folder} already exists", "choose another name, or move it away")
    function = word.replace("-", "_")
    if word in workspace.commands or keyword.iskeyword(function) or hasattr(Workspace, function):
        word, function = f"my-{word}", f"my_{function}"
    values = {"name": name, "command": word, "function": function}
    values["module"] = f"textmine_{name.lower().replace('-', '_')}"
    paths = {source: Template(target).substitute(values) for source, target in _FILES.items()}
    try:
        for source, target in paths.items():
            text = (Path(__file__).parent / "template" / f"{source}.in").read_text(encoding="utf-8")
            (folder / target).parent.mkdir(parents=True, exist_ok=True)
            (folder / target).write_text(Template(text).substitute(values), encoding="utf-8")
    except OSError:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    steps = [f"pip install -e './{name}[test]'", f"pytest {name}", f"textmine {word} coffee"]
    return Scaffold(name, list(paths.values()), steps)
