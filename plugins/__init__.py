"""The built-in features."""

# The chain in the order that a document passes it, then what asks of it, then set-up.
PLUGINS = (
    "reading",
    "languages.routing",
    # A language's stages load apart from it, since a word question needs only the language.
    "languages.english",
    "languages.english.stages",
    "languages.russian",
    "languages.russian.stages",
    "languages.world",
    "languages.world.stages",
    "entities.values",
    "entities",
    "terms",
    "index",
    "vectors",
    "portraits",
    "classification",
    "questions.annotate",
    "questions.words",
    "questions.associations",
    "questions.geometry",
    "questions.report",
    "questions.conversation",
    "graph",
    "setup.corpus",
    "setup.models",
    "setup.extending",
    "setup.scaffold",
    "setup.process_executor",
    "setup.dask_executor",
)
