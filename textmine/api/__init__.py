"""All that a plugin declares or returns: hooks, readers, stages, commands, results and views."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from textmine.api.commands import Command, command
from textmine.api.extensions import (
    ENTITY_LAYERS,
    Extension,
    classifier,
    document_field,
    entity_type,
    own_output,
    report_section,
    vector_source,
)
from textmine.api.hooks import hookimpl
from textmine.api.keys import KeyedTurn
from textmine.api.languages import Language, Model, language_data, word_list
from textmine.api.parameters import (
    DocumentId,
    FieldName,
    KnownTerms,
    Lang,
    Limits,
    Name,
    Seed,
    Top,
    Workers,
    checked_options,
    known_terms,
)
from textmine.api.readers import (
    LONGEST_DOCUMENT,
    File,
    Input,
    Reader,
    Record,
    Source,
    Unreadable,
    column_key,
    is_title,
    reader,
    to_record,
)
from textmine.api.results import Changes, Conversation, Ranking, Result, Scored, Skipped, Turn
from textmine.api.selection import By, Group, Grouped, Grouping, Selection
from textmine.api.stages import (
    BASE,
    LABELLED,
    LABELS,
    REVISED,
    Annotator,
    Builder,
    Column,
    Corpus,
    Router,
    Stage,
    annotator,
    builder,
    decided,
    router,
)
from textmine.artifacts.space import Space, Term
from textmine.document import Document, Layer, Span, in_batches
from textmine.errors import (
    InputError,
    ModelError,
    PluginError,
    TextmineError,
    UnknownWordError,
    UsageError,
    WorkspaceError,
    choices,
)
from textmine.output.effects import Effect, require
from textmine.output.html import HtmlRenderer
from textmine.output.html_tags import Html, address_of, tag
from textmine.output.progress import announce, collecting, notice, progress
from textmine.output.render import printable, to_html, to_json
from textmine.output.views import (
    VIEW_ONLY,
    Bar,
    Chart,
    Excerpt,
    Heat,
    Histogram,
    InContext,
    Joined,
    Marked,
    Picture,
    Point,
    Ref,
    Say,
    Scatter,
    Shaded,
    Table,
    Tree,
    View,
    views_of,
)
from textmine.toolkit.arrays import Artifact

if TYPE_CHECKING:
    from textmine.chat import Bot
    from textmine.web.server import Server
    from textmine.web.tools import ToolServer
    from textmine.workspace import Workspace
    from textmine.workspace.snapshot import Snapshot

# These stand on the rest, and so are imported when they are first asked for.
_ABOVE = {
    "Bot": "chat",
    "Server": "web.server",
    "Snapshot": "workspace.snapshot",
    "ToolServer": "web.tools",
    "Workspace": "workspace",
}

__all__ = [
    "BASE",
    "ENTITY_LAYERS",
    "LABELLED",
    "LABELS",
    "LONGEST_DOCUMENT",
    "REVISED",
    "VIEW_ONLY",
    "Annotator",
    "Artifact",
    "Bar",
    "Bot",
    "Builder",
    "By",
    "Changes",
    "Chart",
    "Column",
    "Command",
    "Conversation",
    "Corpus",
    "Document",
    "DocumentId",
    "Effect",
    "Excerpt",
    "Extension",
    "FieldName",
    "File",
    "Group",
    "Grouped",
    "Grouping",
    "Heat",
    "Histogram",
    "Html",
    "HtmlRenderer",
    "InContext",
    "Input",
    "InputError",
    "Joined",
    "KeyedTurn",
    "KnownTerms",
    "Lang",
    "Language",
    "Layer",
    "Limits",
    "Marked",
    "Model",
    "ModelError",
    "Name",
    "Picture",
    "PluginError",
    "Point",
    "Ranking",
    "Reader",
    "Record",
    "Ref",
    "Result",
    "Router",
    "Say",
    "Scatter",
    "Scored",
    "Seed",
    "Selection",
    "Server",
    "Shaded",
    "Skipped",
    "Snapshot",
    "Source",
    "Space",
    "Span",
    "Stage",
    "Table",
    "Term",
    "TextmineError",
    "ToolServer",
    "Top",
    "Tree",
    "Turn",
    "UnknownWordError",
    "Unreadable",
    "UsageError",
    "View",
    "Workers",
    "Workspace",
    "WorkspaceError",
    "address_of",
    "annotator",
    "announce",
    "builder",
    "checked_options",
    "choices",
    "classifier",
    "collecting",
    "column_key",
    "command",
    "decided",
    "document_field",
    "entity_type",
    "hookimpl",
    "in_batches",
    "is_title",
    "known_terms",
    "language_data",
    "notice",
    "own_output",
    "printable",
    "progress",
    "reader",
    "report_section",
    "require",
    "router",
    "tag",
    "to_html",
    "to_json",
    "to_record",
    "vector_source",
    "views_of",
    "word_list",
]


def __getattr__(name: str) -> Any:
    if name not in _ABOVE:
        raise AttributeError(name)
    return getattr(import_module(f"textmine.{_ABOVE[name]}"), name)
