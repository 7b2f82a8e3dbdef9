import pytest

from textmine.errors import TextmineError

from .conftest import write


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
