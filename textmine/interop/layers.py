"""Telling the layers that third-party plugins add from the built-in ones."""

from textmine.api import ENTITY_LAYERS
from textmine.api.stages import Annotator
from textmine.workspace import Workspace


def plugin_layers(workspace: Workspace) -> list[str]:
    """The names of such layers. Those of entity types are left out: `entities` takes them in."""
    stages = [stage for stage in workspace.host.annotators if isinstance(stage, Annotator)]
    taken = {"id", "lang", *(name for stage in stages if stage.source for name in stage.provides)}
    names = dict.fromkeys(name for stage in stages for name in stage.provides)
    return [name for name in names if name not in taken and not name.startswith(ENTITY_LAYERS)]
