"""Changing a few documents of a large workspace, whose builders go on from their last results."""

import shutil
from importlib import import_module
from itertools import chain, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textmine
from textmine.api import Source
from textmine.pipeline import corpus
from textmine.plugins.classification.features import DENSE
from textmine.plugins.classification.target import Target
from textmine.plugins.index import postings
from textmine.plugins.terms.phrases import npmi
from textmine.toolkit.arrays import bounds_of, row_ids
from textmine.toolkit.incremental import Splice
from textmine.toolkit.numbering import distinct_rows
from textmine.toolkit.strings import StringMap, Strings
from textmine.workspace import Workspace

from .conftest import jsonl, sample_texts

NEW = (
    "Gerald Pemberton, the president of Zorblax Corporation, sells quibbits in London. "
    "The quibbits are sweet fruit, like apples and pears. Farmers grow quibbits in orchards."
)
rows = st.dictionaries(st.text(max_size=3), st.integers(0, 3))
ragged = st.lists(st.lists(st.integers(0, 9), max_size=2), max_size=4)


@given(rows, rows, st.permutations(range(-1, 3)), rows)
def test_an_extended_map_is_the_union_with_the_old_rows_renumbered(old, more, now, without):
    packed = StringMap(StringMap.pack("x", old), "x").extended("x", np.array(now), more, without)
    kept = {key: now[row] for key, row in old.items() if now[row] >= 0 and key not in without}
    found = StringMap(packed, "x")
    assert list(zip(found.keys, found.rows.tolist())) == sorted((more | kept).items())


@given(ragged, ragged, st.data())
def test_a_splice_takes_rows_of_two_tables(old, new, data):
    every = [*old, *new]
    taken = data.draw(st.permutations(range(len(every))))[: data.draw(st.integers(0, len(every)))]
    items = [np.array([*chain(*table)], int) for table in (old, new)]
    splice = Splice(np.array(taken, int), *(bounds_of([*map(len, t)]) for t in (old, new)))
    found = splice.of(*items).tolist()
    assert [found[a:b] for a, b in pairwise(splice.bounds)] == [every[row] for row in taken]
    gone = [item for row, held in enumerate(old) if row not in taken for item in held]
    assert splice.gone(items[0]).tolist() == gone
    places = [np.arange(len(items[0])), len(items[0]) + np.arange(len(items[1]))]
    moved = splice.moved(np.concatenate(places).astype(np.int32))
    assert moved[splice.of(*places)].tolist() == [*range(len(found))]
    assert np.count_nonzero(moved >= 0) == len(found)


@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3)))
def test_distinct_rows_give_back_the_columns(table):
    columns = np.array(table, np.int32).reshape(-1, 3).T
    places, found = distinct_rows([([*"abc"], codes, None) for codes in columns])
    assert len(found[0][1]) == len(set(table))
    for (values, codes), column in zip(found, columns):
        assert [values[code] for code in codes[places]] == ["abc"[code] for code in column]
        assert len(values) == len(set(column))


@given(st.integers(1, 50), st.integers(0, 50), st.integers(0, 50))
def test_npmi_is_gensims(together, first, second):
    from gensim.models.phrases import npmi_scorer

    counts = together + first, together + second, together
    assert npmi(*counts, 1000) == pytest.approx(npmi_scorer(*counts, 0, 1, 1000))


@pytest.fixture
def large(samples, tmp_path, monkeypatch):
    """The samples, counted as a large corpus."""
    monkeypatch.setattr(corpus, "LARGE", 1000)
    monkeypatch.setattr(corpus, "SMALL_SHARE", 0.5)
    return Workspace(shutil.copytree(samples.path, tmp_path / "large"))


def named(built):
    """The first documents' portraits and the network's links, in words rather than numbers."""
    portraits, network = (built.artifact("en", name) for name in ("portraits", "network"))
    terms, names = Strings(built.artifact("en", "space"), "terms"), Strings(network, "names")
    stream = built.artifact("en", "lexicon")["stream"][:500]
    links = {
        (frozenset((names[head], names[tail])), network["labels"][label][0], weight)
        for (head, tail, label, _), weight in zip(network["edges"], network["weights"])
    }
    return [terms[t] for t in (*stream, *portraits["terms"][:500]) if t < len(terms)], links


def test_added_documents_answer_at_once_and_the_others_as_before(large, shell):
    def ask(*words):
        return shell(*words, "-w", large.path, "--json").json

    terms, links = named(large.built)
    status = ask("build", jsonl("new.jsonl", {"id": "new", "text": NEW}))
    large.reload()
    assert [(u["lang"], u["documents"], u["due"]) for u in status["untrained"]] == [
        ("en", 1, False)
    ]
    assert named(large.built)[0] == terms
    assert named(large.built)[1] > links
    assert "quibbit" in str(ask("portrait", "new"))
    assert "'new'" in str(ask("related", "--text", "Farmers grow sweet quibbits.", "--top", 1))
    assert [line["id"] for line in ask("concordance", "quibbits")["lines"]] == ["new"] * 3
    assert "Zorblax" in str(ask("entities", "Pemberton"))
    assert "fruit" in str(ask("similar", "quibbits"))


def test_a_retraining_falls_due_and_gives_what_one_build_would(large, shell, monkeypatch):
    texts = sample_texts("en")
    for step in (0, 1):
        copies = ({"id": f"copy{n}", "text": f"{texts[n]} Yes."} for n in range(step, 24, 2))
        said = shell("build", jsonl(f"{step}.jsonl", *copies), "-w", large.path)
    assert "24 added or removed since the last training" in said.out
    assert "`textmine build --retrain` is due" in shell("status", "-w", large.path).out
    grown = shell("status", "-w", large.path, "--json").json
    large.reload()
    mentions = large.built.artifact("en", "network")["mentions"].sum()
    whole = shell("build", "--retrain", "-w", large.path, "--json").json
    large.reload()
    assert whole["untrained"] == []
    assert len(whole["duplicates"]) >= 24
    assert grown["duplicates"] == whole["duplicates"]
    assert grown["details"]["en"]["words"] == whole["details"]["en"]["words"]
    # The whole corpus may show that a name or two are only words.
    assert 0 <= mentions - large.built.artifact("en", "network")["mentions"].sum() <= 2


def test_a_removal_leaves_no_word_that_the_document_alone_had(large, shell):
    secret = f"{NEW} Pemberton outgrew the orchards."
    other = "Mr Pemberton said that he had sold a quibbit. Pemberton then left London."
    texts = jsonl("new.jsonl", {"id": "secret", "text": secret}, {"id": "other", "text": other})
    shell("build", texts, "-w", large.path)
    large.reload()
    assert "Gerald Pemberton" in [*large.built.lexicon("en").terms]
    status = shell("remove", "secret", "-w", large.path, "--json")
    assert status.code == 0
    large.reload()
    lexicon = large.built.lexicon("en")
    assert lexicon.since_whole_build()[0] == 3
    assert lexicon.counts[lexicon.find("pemberton")] == 2
    assert "Gerald Pemberton" not in str(shell("entities", "Pemberton", "-w", large.path).out)
    assert lexicon.counts.tolist() == np.bincount(lexicon.stream).tolist()
    stored = b"".join(file.read_bytes() for file in large.path.rglob("*") if file.is_file()).lower()
    assert not [word for word in (b"gerald", b"zorblax", b"quibbits", b"outgrew") if word in stored]


def test_the_classifiers_features_follow_edits_and_keep_no_removed_tag(large):
    def answers():
        return {p.id: p.label for p in large.classify(stored=True, lang="en")}

    before, key = answers(), large.built.artifact("en", "class-features")["key"]
    match = "@zorblax: the goalkeeper saved a penalty, and the team didn't lose the cup."
    large.build({"id": "new", "text": match})
    assert answers() == {**before, "new": "sport"}
    assert large.built.artifact("en", "class-features")["style_words"]["tags"] == ["@zorblax"]
    large.remove("new", next(iter(before)))
    features = large.built.artifact("en", "class-features")
    assert (features["key"], features["style_words"]["tags"]) == (key, [""])
    text = next(large.built.corpus("en").texts())
    stored, read = features["dense"][0], Target(large).features("en").read
    again = read([*large.analyse(Source(text=text))], lambda _: None)[0].dense[0]
    assert np.allclose(stored[DENSE["wide_topics"]], again[DENSE["wide_topics"]], atol=0.05)


def in_words(built):
    """What the index and the network hold, apart from how they number it."""
    index, network = built.index("en"), built.network("en")
    forms, lemmas = np.array([*index.forms]), np.array([*map(str.lower, index.lemmas)])
    tokens, by_lemma = np.arange(len(index.types)), index.by_lemma
    assert index.term_rows[index.uses(3)].tolist() == [3] * (index.term_rows == 3).sum()
    names = [*network.names, None]
    return {
        "forms": forms[index.types].tolist(),
        "lemmas": (sorted(lemmas), lemmas[index.type_lemmas[index.types]].tolist()),
        "keys": [*index.keys.keys],
        "offsets": np.array(index.offsets(tokens, tokens + 1)).tolist(),
        "bounds": (index.sentence_bounds.tolist(), index.document_bounds.tolist()),
        "counts": {*zip(row_ids(by_lemma.bounds), lemmas[by_lemma.rows], by_lemma.counts)},
        "found": [index.find(q).starts.tolist() for q in ("the", "London", "grow*", "quibbit")],
        "names": {
            (name, network.mentions[n], network.documents[n], *network.first[n])
            for n, name in enumerate(network.names)
        },
        "links": {
            (frozenset((names[head], names[tail])), *network.labels[label], names[at], *rest)
            for head, tail, label, at, *rest in np.c_[
                network.edges, network.weights, network.sources
            ].tolist()
        },
        "references": np.array(network.references()).tolist(),
    }


def test_edits_and_reading_in_parts_give_what_one_whole_build_would(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "LARGE", 100)
    monkeypatch.setattr(corpus, "SMALL_SHARE", 10)
    texts = {
        "a": "Anna Kowalski flew from London to Paris. She met John Carter there. " * 5,
        "b": NEW,
        "c": "Gerald Pemberton visited Zorblax Corporation in London, and Paris on 3 May 2020.",
        "d": "Farmers grow apples near London. Anna Kowalski and John Carter buy them.",
    }

    def built(**changed):
        records = [{"id": id, "text": text} for id, text in (texts | changed).items() if text]
        return textmine.build(jsonl("all.jsonl", *records), workspace=tmp_path / "w", lang="en")

    built().remove("b")
    workspace = built(a="John Carter, the mayor of Paris, grows pears. He is old.", b="", e="Hm.")
    assert workspace.built.lexicon("en").since_whole_build()
    edited = in_words(workspace.built)
    assert any("Zorblax Corporation" in link[0] for link in edited["links"])
    monkeypatch.setattr(corpus, "_PART", 1)
    monkeypatch.setattr(postings, "_MERGED", 8)
    for module in ("artifacts.network", "plugins.entities.nodes", "toolkit.incremental"):
        monkeypatch.setattr(f"textmine.{module}._BLOCK", 2)
    assert in_words(textmine.build(workspace=workspace.path, retrain=True).built) == edited


def test_corrections_revise_what_a_whole_build_would(tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "LARGE", 100)
    monkeypatch.setattr(corpus, "SMALL_SHARE", 10)
    texts = [
        "Anna Kowalski flew from London to Paris. She met Tom Brown there.",
        "Mary Carter, the mayor of Paris, grows pears. Carter sold them to Tom Brown.",
        "Farmers grow apples and pears. Tom Brown buys the apples.",
    ]
    workspace = textmine.build(texts, workspace=tmp_path / "w", lang="en")
    workspace.names_split("Carter", "Mary Carter")
    workspace.names_retype("Paris", "ORG")
    workspace.names_drop("London")
    workspace.names_merge("Anna Kowalski", "Mary Carter")

    def held(built):
        lexicon, portraits = built.lexicon("en"), built.artifact("en", "portraits")
        terms = np.array([*lexicon.terms])
        return in_words(built) | {
            "stream": [*zip(terms[lexicon.stream], lexicon.kinds[lexicon.stream])],
            "spellings": {(form, terms[row]) for form, row in lexicon.forms()},
            "uses": terms[built.index("en").term_rows].tolist(),
            "portrayed": {terms[row] for row in portraits["terms"] if row < len(terms)},
        }

    assert workspace.built.lexicon("en").grew_from(3)
    assert workspace.built.lexicon("en").since_whole_build() is None
    revised = held(workspace.built)
    assert held(textmine.build(workspace=workspace.path, retrain=True).built) == revised


def test_a_correction_leaves_other_languages_alone(large):
    name = next(large.built.network("en").names[n] for n in large.built.network("en").of_type())
    russian = large.built.languages["ru"].artifacts
    large.names_drop(name, lang="en")
    assert large.built.languages["ru"].artifacts == russian


def test_more_tokens_than_positions_can_number_are_refused(shell, monkeypatch):
    monkeypatch.setattr(import_module("textmine.plugins.index.building"), "MOST_TOKENS", 9)
    said = shell("build", jsonl("new.jsonl", {"text": NEW}), "--lang", "en")
    assert "at most 9 tokens of English" in said.err


def test_a_document_of_stop_words_alone_can_be_added(large, shell):
    added = jsonl("new.jsonl", {"text": "and so it was"})
    status = shell("build", added, "--lang", "en", "-w", large.path, "--json").json
    assert [item["documents"] for item in status["untrained"]] == [1]


def test_a_small_workspace_is_built_whole(large, shell, monkeypatch):
    monkeypatch.setattr(corpus, "LARGE", 10**7)
    added = jsonl("new.jsonl", {"text": NEW})
    assert shell("build", added, "-w", large.path, "--json").json["untrained"] == []
