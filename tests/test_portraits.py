import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textmine
from textmine.errors import TextmineError, UsageError
from textmine.plugins.portraits.likeness import expand
from textmine.toolkit.neighbours import grow, nearest_rows

from .conftest import sample_texts, write


def terms(portrait):
    return [branch.term for branch in portrait.terms]


def test_depth_and_width(shell, news):
    run = shell("portrait", "-w", news.path, "--depth", 1, "--width", 4, "--top", 3, "--json")
    assert len(run.json["terms"]) == 3
    for term in run.json["terms"]:
        assert [other["neighbours"] for other in term["neighbours"]] == [[]] * 4
        assert all(0 < other["weight"] < term["weight"] for other in term["neighbours"])


def test_the_corpus_s_portrait_has_its_topics(news):
    found = terms(news.portrait(top=20))
    assert {"Afghanistan", "Yasser Arafat"} <= set(found)
    assert not {"say", "mr", "Mr"} & set(found)


def test_a_mixed_corpus_s_portrait_has_both_languages(samples):
    assert {term.isascii() for term in terms(samples.portrait())} == {True, False}


def test_a_stored_document_and_its_text_have_one_portrait(samples):
    document = next(samples.built.corpus("ru").documents())
    stored, fresh = (
        samples.portrait(document.id),
        samples.portrait(file=write("a.txt", document.text)),
    )
    assert [b.weight for b in stored.terms] == pytest.approx(
        [b.weight for b in fresh.terms], abs=1e-4
    )
    assert stored.terms[0].term == fresh.terms[0].term


def test_a_term_s_portrait_starts_with_what_is_similar(samples):
    (root,) = samples.portrait(term="floods").terms
    assert root.term == "flood"
    assert [branch.term for branch in root.neighbours] == samples.similar("flood", top=6).terms


def test_a_class_s_portrait(samples):
    assert "матч" in terms(samples.portrait(label="Спорт", top=25))
    with pytest.raises(TextmineError, match="спорт"):
        samples.portrait(label="спрот")


def test_a_text_needs_no_workspace(base):
    assert "volcano" in terms(base.portrait(text="The volcano erupted, and lava left the volcano."))


def flattened(branches):
    return [term for b in branches for term in (b.term, *flattened(b.neighbours))]


def test_the_portrait_that_is_shown_has_the_terms_that_are_compared(news):
    id = news.built.entries("en")[0].id
    portraits = news.built.portraits("en")
    whole = expand(portraits, portraits.stored.take([0]))
    compared = [portraits.text(term) for term in whole.terms[whole.roots < 10].tolist()]
    shown = news.portrait(id).terms
    assert len(compared) == len(flattened(shown))
    assert {root.term for root in shown} <= set(compared)
    # Only what repeats its parent, or is too vague to tell of a name, gives way to another.
    assert len(set(compared) & set(flattened(shown))) > 0.6 * len(set(compared))
    deeper = news.portrait(id, depth=3, top=1).terms
    assert set(flattened(news.portrait(id, top=1).terms)) < set(flattened(deeper))


def test_portraits_as_files(samples):
    for name in ("a.json", "a.graphml", "a.svg"):
        found = samples.portrait(term="flood", depth=1, out=name)
    names = set(flattened(found.terms))
    assert json.loads(Path("a.json").read_text()) == found.as_dict()
    for name in ("a.graphml", "a.svg"):
        assert names <= set(ElementTree.parse(name).getroot().itertext())
    with pytest.raises(UsageError, match="cannot tell"):
        samples.portrait(out="a.docx")
    with pytest.raises(UsageError, match="under each"):
        samples.portrait(depth=6, width=50)


@given(st.integers(0, 99), st.integers(1, 90), st.integers(1, 20))
def test_the_nearest_rows_are_those_of_a_full_sort(seed, size, top):
    queries, candidates = np.random.default_rng(seed).normal(size=(2, size, 4)).astype("f")
    _, products = nearest_rows(queries, candidates, top)
    assert products == pytest.approx(-np.sort(-queries @ candidates.T)[:, :top], abs=1e-5)


@given(st.integers(0, 99), st.integers(2, 40), st.integers(1, 3), st.integers(1, 3))
def test_a_term_stands_once_in_a_tree_and_fades_with_depth(seed, size, depth, width):
    points, roots = np.random.default_rng(seed).random((size, 3), "f") / 2, np.arange(size)
    trees = grow(
        roots, roots - size, lambda t, top: nearest_rows(points[t], points, top), depth, width
    )
    for root, terms, closeness in zip(roots, *trees):
        held = [root, *terms[closeness > 0]]
        assert len(set(held)) == len(held) == min(size, len(terms) + 1)
        assert all(closeness <= np.r_[1, closeness][np.arange(len(terms)) // width])


@pytest.mark.parametrize(
    ("text", "whole", "fragment"),
    [
        (
            "Mr Ray said they solve partial differential equations.",
            "partial differential equation",
            "differential equation",
        ),
        (
            "They compared the high-resolution methods.",
            "high-resolution method",
            "resolution method",
        ),
        ("Мы говорили о новой железной дороге.", "новая железная дорога", "железный"),
        ("Все довольны ростом мировых цен.", "рост мировых цен", "рост мировых"),
    ],
)
def test_key_terms_are_whole_phrases_in_dictionary_form(base, text, whole, fragment):
    found = [item.term for item in base.terms(text=text)[0].terms]
    assert whole in found
    assert not {fragment, "say", "Mr", "mr"} & set(found)


def test_terms_give_the_spelling_and_a_line_for_every_document(shell):
    write("a.txt", "Solar panels are cheap. We buy solar panels and sell solar panels.\n")
    write("b.txt", " ")
    first, blank = shell("terms", "a.txt", "b.txt", "--json").lines
    assert (first["terms"][0]["term"], first["terms"][0]["text"]) == ("solar panel", "solar panels")
    assert blank == {"id": "b.txt", "terms": []}


@pytest.fixture(scope="module")
def with_threats(tmp_path_factory):
    threats = [
        "The floods pose a threat.",
        "Wolves pose a grave threat.",
        "Old mines pose a serious new threat.",
        "Such debts could pose a threat.",
        "Rockets pose an obvious threat.",
    ]
    texts = [*sample_texts("en"), *threats]
    copies = [texts[0], texts[1] + " Updated.", texts[2][: len(texts[2]) // 2]]
    records = [{"id": str(n), "text": text} for n, text in enumerate([*texts, *copies])]
    return textmine.build(records, workspace=tmp_path_factory.mktemp("threats") / "workspace")


def test_words_that_keep_together_at_a_distance_are_a_term(with_threats):
    text = "Sharks pose a very small threat."
    assert "pose … threat" in terms(with_threats.portrait(text=text))
    assert "pose … threat" in [item.term for item in with_threats.terms(text=text)[0].terms]
    assert len(with_threats.concordance("pose … threat").lines) == 5


def test_build_reports_exact_and_near_duplicates(with_threats):
    assert with_threats.status().duplicates == [["0", "75"], ["1", "76"]]


def test_a_concordance_has_every_inflection_at_its_offsets(samples):
    texts = {document.id: document.text for document in samples.built.corpus("ru").documents()}
    lines = samples.concordance("матчами", lang="ru", top=100).lines
    assert len({line.text.lower() for line in lines}) > 1
    for line in lines:
        assert texts[line.id][line.start : line.end] == line.text
        assert texts[line.id].startswith(line.sentence, line.sentence_start)
        assert line.text.lower().startswith("матч")


def test_a_concordance_finds_words_inside_names_and_any_phrase(news):
    assert any("Blue Mountains" in line.sentence for line in news.concordance("blue").lines)
    assert news.concordance("in the south").lines
    assert news.concordance("giraffe").lines == []
    with pytest.raises(TextmineError, match="firefighter"):
        news.concordance("firefihgter")


def test_scores_are_graded_from_unrelated_to_the_same_story(base):
    story = "A bushfire destroyed twenty homes near Sydney, and firefighters evacuated residents."
    others = [
        story,
        "Firefighters evacuated Sydney residents as a blaze burnt twenty houses.",
        "A flood damaged homes in Queensland, and rescuers moved families to shelters.",
        "The pianist recorded three sonatas for her new album.",
    ]
    same, retold, akin, apart = (base.compare(text=[story, other]) for other in others)
    assert same.score == pytest.approx(1, abs=0.01)
    assert retold.score > 0.78 > akin.score > 0.22 > apart.score
    assert {"Sydney", "bushfire ≈ blaze"} <= set(retold.shared)
    assert "bushfire" in apart.only_a and "pianist" in apart.only_b


def test_related_agrees_with_compare(news):
    id = news.built.entries("en")[0].id
    found = news.related(id, top=1000).documents
    assert sum(1 + document.copies for document in found) == 299
    assert found[0].score == pytest.approx(news.compare(found[0].id, id).score, abs=1e-3)
    assert [d.id for d in news.related(id, top=5).documents] == [d.id for d in found[:5]]


def test_related_takes_a_typed_query(samples):
    assert {d.label for d in samples.related(text="хоккей и футбол", top=5).documents} == {"спорт"}


def test_compare_takes_two_things_of_any_languages(samples):
    assert samples.compare(label=["sport", "weather"]).score < 0.3
    with pytest.raises(UsageError):
        samples.compare(label="sport")
    assert samples.compare(label=["sport", "спорт"]).score > 0.45
    assert samples.compare(label=["weather", "спорт"]).score < 0.3


def test_groups_are_judged_by_their_subject_whatever_marks_each_out(samples):
    halves = [[f"ru-sport-{n:02}" for n in range(first, first + 10)] for first in (1, 11)]
    alike = samples.compare(where={"id": halves[0]}, against="id=" + ",".join(halves[1]))
    apart = samples.compare(label=["спорт", "погода"])
    assert (alike.verdict, apart.verdict) == ("the same subject", "unrelated subjects")


def test_long_texts_are_not_one_story_for_being_long(news):
    texts = list(news.built.corpus("en").texts())
    found = news.compare(text=["\n\n".join(texts[start : start + 16]) for start in (0, 280)])
    assert found.score < 0.78 and "subjects" in found.verdict


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("where is the storm mentioned?", "concordance"),
        ("где упоминается мороз?", "concordance"),
        ("find documents like en-sport-01", "related"),
        ("compare documents en-sport-01 and en-sport-02", "compare"),
        ("key terms: Solar panels are cheap", "terms"),
    ],
)
def test_the_bot_understands(bot, line, command):
    reply = bot.reply(line)
    assert (reply.command, bool(reply.result)) == (command, True)
