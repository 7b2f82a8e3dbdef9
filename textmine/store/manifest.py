"""The manifest: the one file that says which objects are the workspace."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from textmine.errors import WorkspaceError
from textmine.store.objects import DamagedError, digest, to_json, write_file

# Earlier formats are read as they are.
FORMAT = 4


@dataclass
class Built:
    """One language of a workspace.

    `chain` is the key of the annotators that made its shards. `stages` names the stage that made
    each layer and artifact, and `recipes` has a key for what each artifact was made from.
    """

    documents: int
    labels: dict[str, int]
    chain: str
    stages: dict[str, str]
    artifacts: dict[str, str]
    recipes: dict[str, str]
    summary: dict[str, Any]


@dataclass
class Manifest:
    """The last finished build."""

    format: int = FORMAT
    # How many builds have finished.
    number: int = 0
    catalogue: str = ""
    # A copy of the catalogue, whose ids and labels could not be made again.
    spare: str = ""
    report: str = ""
    seed: int = 0
    # Where the workspace was, if any document came from a file.
    home: str = ""
    # Imported vectors, which stand in for a language's base vectors.
    bases: dict[str, str] = field(default_factory=dict)
    # What the user has decided on each topic, such as which names are one.
    decisions: dict[str, Any] = field(default_factory=dict)
    languages: dict[str, Built] = field(default_factory=dict)

    @property
    def objects(self) -> set[str]:
        """The keys that it names. The catalogue names the shards."""
        artifacts = (key for built in self.languages.values() for key in built.artifacts.values())
        return {self.catalogue, self.spare, self.report, *self.bases.values(), *artifacts} - {""}


def write_manifest(path: Path, manifest: Manifest) -> None:
    data = json.loads(to_json(asdict(manifest)))
    write_file(path, to_json({**data, "check": digest(data)}, indent=1))


def read_manifest(path: Path) -> Manifest:
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise WorkspaceError(
                f"{path} has format {data['format']}; this textmine reads up to {FORMAT}",
                "upgrade textmine",
            )
        if data.pop("check") != digest(data):
            raise DamagedError(path, "it is not as it was written")
        languages = {code: Built(**built) for code, built in data["languages"].items()}
        return Manifest(**{**data, "languages": languages})
    except FileNotFoundError as error:
        raise DamagedError(path, "it is missing") from error
    except (ValueError, KeyError, TypeError) as error:
        raise DamagedError(path, "it cannot be read") from error
