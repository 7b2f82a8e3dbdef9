"""Each quick way gives what the plain way gives."""

import gc
import json
import pickle
import re
import weakref
from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from textmine.document import Layer
from textmine.pipeline.gc_pause import gc_paused
from textmine.plugins.languages.english.candidates import Proposer
from textmine.plugins.languages.russian.dictionary import look_up, only_word
from textmine.plugins.languages.russian.model import tokenizer
from textmine.toolkit.arrays import bounds_of, row_ids
from textmine.toolkit.batches import WordTable
from textmine.toolkit.convolution import Convolution, fill, layout, room
from textmine.toolkit.hash_table import HashTable
from textmine.toolkit.joined import Layers
from textmine.toolkit.json_rows import json_rows
from textmine.toolkit.models import cached_pattern

from .conftest import sample_texts


@given(st.lists(st.integers(1, 40), min_size=1, max_size=6), st.integers(1, 4), st.integers(0, 99))
def test_a_tiled_convolution_is_each_sentence_s_own(lengths, step, seed):
    random, bounds = np.random.default_rng(seed), bounds_of(lengths)
    rows, filters = random.normal(size=(bounds[-1], 3)), random.normal(size=(3, 3, 2))
    places, shape = layout(row_ids(bounds), 1, step)
    tiles = room(shape, 3)
    fill(tiles, np.pad(np.float32(rows), [(1, 0), (0, 0)]), np.arange(len(rows)) + 1, places)
    found = Convolution(filters, np.array([1, -2]))(tiles).reshape(-1, 2)[places]
    padded = [np.pad(sentence, [(step, step), (0, 0)]) for sentence in np.split(rows, bounds[1:-1])]
    windows = [np.hstack([p[: -2 * step], p[step:-step], p[2 * step :]]) for p in padded]
    assert np.allclose(found, np.vstack(windows) @ np.vstack(filters) + [1, -2], atol=1e-3)


@given(st.dictionaries(st.text(), st.integers(0, 1000)), st.text())
def test_a_hash_table_is_a_dictionary(values, other):
    table = HashTable(HashTable.pack("words", values), "words")
    assert dict(table) == values
    assert (other in table, table.get(other)) == (other in values, values.get(other))


@given(st.lists(st.lists(st.integers(1, 30).map(str), min_size=1), max_size=8))
def test_a_word_table_stays_right_when_it_forgets(batches):
    table = WordTable(lambda words: np.array(words, float)[:, None], 1, 4)
    for words in batches:
        assert table.values[table.rows(words), 0].tolist() == list(map(float, words))


@given(st.lists(st.lists(st.text("ab", max_size=3)), max_size=6))
def test_what_is_recalled_of_words_stays_right_when_they_are_forgotten(batches):
    with patch("textmine.toolkit.words_met._KEPT", 2):
        for words in batches:
            places = range(len(words))
            layers = Layers(Layer(places, places, form=words), np.array([0, len(words)]))
            assert layers.recalled("form", len, int).tolist() == list(map(len, words))
            assert layers.recalled("form", str.upper, object).tolist() == [*map(str.upper, words)]


def test_a_doubtful_last_word_does_not_depend_on_the_next_text():
    def network(words, bounds):
        return np.array([[1 - float(word), float(word)] for word in words])

    network.labels = ("O", "B-PER")
    alone = Proposer(network)(["0", "0.2"], np.array([0, 2]))
    followed = Proposer(network)(["0", "0.2", "1"], np.array([0, 2, 3]))
    assert alone[1] is not None
    assert followed[:2] == alone


def test_a_cached_pattern_is_re_s_own_even_after_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTMINE_CACHE", str(tmp_path))
    rule = rf"(?<!\w) (?P<day>\d\d?) (\s) (?P<month>{'января|' * 20}мая)", re.X | re.I
    assert cached_pattern(*rule) == cached_pattern(*rule) == re.compile(*rule)
    assert cached_pattern(*rule).search("к 9 МАЯ").groupdict() == {"day": "9", "month": "МАЯ"}
    (file,) = tmp_path.glob("patterns/*")
    for damage in (b"", b"[32, [999], 1, {}]"):
        file.write_bytes(damage)
        assert cached_pattern(*rule).search("9 мая").lastgroup == "month"


def test_russian_readings_and_their_forms_are_pymorphy_s():
    from pymorphy3 import MorphAnalyzer

    def described(parse):
        forms = map(parse.inflect, [{"nomn"}, {"loc2"}, {"gent", "plur"}, {"nomn", "femn"}])
        tag, words = parse.tag, [form and form.word for form in forms]
        return parse.word, tag.grammemes, parse.normal_form, parse.score, parse.is_known, words

    words = sorted(set(re.findall("[а-яё]+", " ".join(sample_texts("ru")).lower())))[::5]
    theirs = MorphAnalyzer()
    for word in [*words, "еще", "елки", "наилучшего", "побыстрее", "людьми", "глокая", "кто-то"]:
        assert list(map(described, look_up(word))) == list(map(described, theirs.parse(word)))


def test_a_form_of_one_word_has_that_word_s_lemma_and_tags():
    words = set(re.findall("[а-яё]+", " ".join(sample_texts("ru")).lower()))
    sure = {word: found for word in sorted(words)[::5] if (found := only_word(word))}
    assert len(sure) > 100
    assert not any(map(only_word, ["стали", "банка", "москве", "глокая"]))
    for word, (parse, tags) in sure.items():
        assert {each.normal_form for each in look_up(word)} == {parse.normal_form}
        assert {each.tag for each in look_up(word)} == set(tags)


@given(st.text('жЯb15-«»()"“”%,.:;!?…', min_size=1, max_size=6))
def test_russian_tokens_are_razdel_s(run):
    from razdel import tokenize

    assert tokenizer()(run)["tokens"]["form"] == [token.text for token in tokenize(run)]


@given(st.lists(st.tuples(st.text(), st.none() | st.integers() | st.lists(st.text()))))
def test_rows_by_column_are_json_s(rows):
    places = range(len(rows))
    layer = Layer(places, places, text=[row[0] for row in rows], more=[row[1] for row in rows])
    expected = json.dumps(list(map(vars, layer))[1:], ensure_ascii=False)
    assert f"[{json_rows(layer, slice(1, None))}]" == expected


def test_a_stored_document_can_be_copied_before_its_layers_are_read(samples):
    document = next(samples.built.corpus("en").documents())
    copied = pickle.loads(pickle.dumps(document))
    assert copied.layers.keys() == document.layers.keys()
    assert list(copied["entities"]) == list(document["entities"]) != []


def test_cycles_made_while_the_collector_is_paused_are_freed():
    class Node:
        pass

    with gc_paused():
        node = Node()
        node.itself, watched = node, weakref.ref(node)
        del node
    assert watched() is None
    assert gc.isenabled()
