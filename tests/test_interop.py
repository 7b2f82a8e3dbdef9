import json
import os
import pickle
import subprocess

import numpy as np
import pandas as pd
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import textmine
from textmine.api import Document, Layer, Span, annotator
from textmine.interop import PortraitFeatures, to_conllu, to_pandas, to_spacy
from textmine.plugins.graph.transformers import ChromaticVectorizer, CoreFilter

from .conftest import TEXTMINE, write

TEXT = "Helen Marwood flew to Denver.\n\n  The mice didn't."


def test_a_spacy_doc_has_the_same_layers(base):
    doc = to_spacy(base.annotate(text=TEXT)[0].document)
    assert [(e.text, e.label_) for e in doc.ents] == [
        ("Helen Marwood", "PERSON"),
        ("Denver", "PLACE"),
    ]
    assert len(list(doc.sents)) == 2
    assert ("mouse", "NOUN") in [(token.lemma_, token.pos_) for token in doc]


@given(st.text("Ab .\n\u00ad\u00a0я", max_size=12))
def test_a_spacy_doc_has_the_same_text(base, text):
    assert to_spacy(base.annotate(text=text)[0].document).text == text


def test_conllu(base):
    lines = to_conllu(base.annotate(text=TEXT)[0].document).splitlines()
    assert "# text = The mice didn't." in lines
    assert (
        "5\tDenver\tDenver\tPROPN\tNNP\tNumber=Sing\t_\t_\t_\tNER=B-PLACE|SpaceAfter=No|TokenRange=22:28"
        in lines
    )


def test_a_spacy_doc_has_morphology(base):
    english, russian = (to_spacy(a.document) for a in base.annotate([TEXT, "Мы видели кошек."]))
    assert english[2].morph.get("Tense") == ["Past"]
    assert russian[2].morph.get("Number") == ["Plur"]


def test_conllu_has_no_space_in_an_id_and_no_verbs_features_on_a_noun():
    word = {"lemma": ["печь"], "pos": ["NOUN"], "tag": ["VERB|Aspect=Imp|VerbForm=Inf"]}
    layers = {name: Layer([0], [4]) for name in ("tokens", "sentences")}
    layers |= {"morphology": Layer([0], [4], **word), "entities": Layer()}
    lines = to_conllu(Document("news/my file.txt", "печь", "ru", layers)).splitlines()
    assert lines[1] == "# sent_id = news%2Fmy%20file.txt-1"
    assert lines[3].split("\t")[3:6] == ["NOUN", "NOUN", "_"]


TEXTS = ["The striker scored a late goal.", "", "The striker scored a late goal.", "Shares fell."]


@pytest.mark.parametrize(
    "given",
    [
        TEXTS,
        iter(TEXTS),
        np.array(TEXTS),
        pd.Series(TEXTS, [7, 7, 0, 0], name="id").replace("", None),
        pd.DataFrame({"stars": range(4), "review": TEXTS}),
        [spacy.blank("en")(text) for text in TEXTS],
    ],
    ids=["list", "iterator", "array", "series", "frame", "docs"],
)
def test_texts_in_memory_are_an_input_row_for_row(base, given):
    assert [found.document.text for found in base.annotate(given, lang="en")] == TEXTS


def test_a_data_frame_is_built_and_classified_as_a_table(samples):
    frame = pd.DataFrame({"ID": ["a", "b"], "Body": TEXTS[2:], "topic": ["sport", None]})
    workspace = textmine.build(frame.set_index("ID"), label_column="topic", lang="en", workers=1)
    stored = [(entry.id, entry.label) for entry in workspace.built.entries("en")]
    assert stored == [("a", "sport"), ("b", None)]
    assert [found.id for found in samples.classify(frame, lang="en")] == ["a", "b"]
    with pytest.raises(textmine.TextmineError, match='no column named "story"'):
        samples.classify(frame, text_column="story")


def test_a_list_of_paths_is_still_paths_and_a_mistyped_one_is_an_error(base):
    write("letters to the bank/a.txt", "Dear Sir.")
    for paths in (["letters to the bank"], pd.Series(["letters to the bank/a.txt"])):
        assert [found.id for found in base.annotate(paths, lang="en")] == ["a.txt"]
    for mistyped in (
        "Shares fell sharply today.",
        ["leters"],
        ["my letters"],
        ["leters to the bank"],
        ["all of my old notes.txt"],
        ["Shares fell sharply today.", "leters/"],
        pd.Series(["letters to the bank/b.txt"]),
    ):
        with pytest.raises(textmine.TextmineError, match=r"no such file|may be a path"):
            base.annotate(mistyped)


def test_the_status_is_a_table_of_languages(samples):
    frame = samples.status().to_pandas()
    assert dict(zip(frame["lang"], frame["documents"])) == samples.status().languages


def test_a_plugins_layer_shows_in_annotations():
    @annotator(provides="openings", requires="sentences")
    def openings(documents):
        for document in documents:
            yield Layer.of(Span(s.start, s.start + 3, mood="calm") for s in document["sentences"])

    (found,) = textmine.open(plugins=[openings]).annotate(text=TEXT)
    assert json.loads("".join(found.json_pieces())) == found.as_dict()
    assert list(found.as_dict())[-2:] == ["terms", "openings"]
    assert to_pandas([found], "openings")["text"].tolist() == ["Hel", "The"]
    assert "calm" in found._repr_html_()


def test_portrait_features_take_a_workspace_and_still_clone_and_pickle(samples):
    model = clone(make_pipeline(PortraitFeatures(samples), LinearSVC()))
    model.fit(TEXTS[2:], ["sport", "money"])
    copy = pickle.loads(pickle.dumps(model))
    assert copy[0].workspace.path == samples.path
    assert copy.predict(TEXTS[2:]).tolist() == ["sport", "money"]


def test_tables_become_data_frames(base):
    assert list(base.similar("cat", top=3).to_pandas().columns) == ["term", "score"]
    frame = to_pandas(base.annotate(text=TEXT), "entities")
    assert frame[["id", "normal"]].values.tolist() == [
        ["text", "Helen Marwood"],
        ["text", "Denver"],
    ]


def test_portraits_as_features_reach_unseen_words():
    model = clone(make_pipeline(PortraitFeatures(), LinearSVC()))
    model.fit(["The dog and the cat slept.", "The train and the bus left."], ["pets", "travel"])
    assert model.predict(["A puppy and a kitten", "", "A tram and a railway"])[::2].tolist() == [
        "pets",
        "travel",
    ]


@pytest.mark.parametrize(
    "transformer", [PortraitFeatures(lang="en"), ChromaticVectorizer(), CoreFilter()], ids=repr
)
def test_a_transformer_gives_a_row_for_each_row_of_a_table(transformer):
    def rows(texts):
        found = clone(transformer).fit_transform(texts)
        return np.asarray(found.toarray() if hasattr(found, "toarray") else found).tolist()

    texts = ["The dog and the cat slept.", "The train and the bus left."]
    table = pd.DataFrame({"text": [*texts, None], "stars": [1, 2, 3]})
    expected = rows([*texts, ""])
    for shaped in (table["text"], table[["text"]], table[["text"]].to_numpy(), [*texts, pd.NA]):
        assert rows(shaped) == expected
    with pytest.raises(ValueError, match="one column of texts, not 2"):
        rows(table)


def test_results_draw_themselves_in_a_notebook(base):
    assert "kitten" in base.similar("cat")._repr_html_()


def test_shell_completion(shell):
    def offered(line):
        words = {"COMP_WORDS": line, "COMP_CWORD": str(len(line.split()) - 1)}
        environment = {**os.environ, **words, "_TEXTMINE_COMPLETE": "bash_complete"}
        return subprocess.check_output([TEXTMINE], env=environment, text=True).split()

    assert "_TEXTMINE_COMPLETE" in shell("completion", "bash").out
    assert "plain,similarity" in offered("textmine simi")
    assert "plain,stats" in offered("textmine graph st")
    assert "plain,elephant" in offered("textmine similar eleph")
