"""What a plugin reads of the built-in stages' work."""

import textmine
from textmine.api import Layer, annotator, builder

from .conftest import jsonl

HIRED = "Angela Merkel, the chairman of Siemens, met Barack Obama in Paris on a rainy day."


def built(*plugins):
    texts = [HIRED, HIRED, "Merkel praised the rain in Paris.", "Петар живи у Београду, у кући."]
    records = jsonl("news.jsonl", *({"text": text} for text in texts))
    workspace = textmine.open("workspace", plugins=plugins)
    workspace.build(records)
    return workspace


def test_a_builder_and_a_command_read_the_same_artifacts():
    @builder(provides="digest", requires=("lexicon", "portraits", "network", "duplicates"))
    def digest(corpus):
        return {
            "terms": list(corpus.lexicon().terms),
            "documents": corpus.portraits().documents,
            "names": list(corpus.network().names),
            "repeats": corpus.duplicates().repeats.tolist(),
        }

    stored = built(digest).built
    found = stored.needed("en", "digest")
    assert "Paris" in found["terms"] == list(stored.lexicon("en").terms)
    assert found["documents"] == stored.portraits("en").documents == 3
    assert "Angela Merkel" in found["names"] == list(stored.network("en").names)
    assert found["repeats"] == stored.duplicates("en").repeats.tolist() == [1]
    assert not stored.lexicon("ru") and stored.network("ru") is None


def test_an_annotator_is_given_its_language():
    @annotator(provides="latin")
    def latin(documents, language):
        return (Layer([0], [len(d.text)], text=[language.script(d.text)]) for d in documents)

    (document,) = built(latin).built.corpus("sr").documents()
    assert list(document["latin"]["text"]) == ["Petar živi u Beogradu, u kući."]
