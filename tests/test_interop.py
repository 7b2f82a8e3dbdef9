import os
import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from textmine.interop import PortraitFeatures, to_conllu, to_pandas, to_spacy
from textmine.plugins.graph.transformers import ChromaticVectorizer, CoreFilter

from .conftest import TEXTMINE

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
        "5\tDenver\tDenver\tPROPN\tNNP\t_\t_\t_\t_\tNER=B-PLACE|SpaceAfter=No|TokenRange=22:28"
        in lines
    )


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
