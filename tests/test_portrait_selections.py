"""`--where` and `--by` on `portrait`, `compare` and `related`."""

import pytest

import textmine
from textmine.errors import UsageError

TEXTS = [
    ("north", "sport, games", "Cup final", "The team won the match with a late goal."),
    ("north", "weather", "Wet week", "Heavy rain and floods hit the coast."),
    ("south", "sport", "Derby", "The striker scored a goal in the match."),
    ("south", "games", "Chess", "The champion moved a pawn and won the chess game."),
    (None, "weather", "Gales", "A storm brought rain and strong winds."),
]


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    records = [dict(zip(("paper", "label", "title", "text"), row), id=row[2]) for row in TEXTS]
    return textmine.build(records, workspace=tmp_path_factory.mktemp("papers") / "workspace")


def terms(portrait):
    return {branch.term for branch in portrait.terms}


def test_the_portrait_of_a_selection_is_that_of_its_documents(samples, papers):
    assert samples.portrait(where="label=sport").terms == samples.portrait(label="sport").terms
    north, south, neither = (terms(group.result) for group in papers.portrait(by="paper").groups)
    assert "flood" in north - south and "chess" in south - north and "storm" in neither


def test_a_label_may_hold_a_comma_and_where_narrows_it(papers):
    assert terms(papers.portrait(label="Sport, games")) == terms(papers.portrait("Cup final"))
    assert "storm" not in terms(papers.portrait(label="weather", where="paper=north"))


def test_a_selection_in_two_languages_has_terms_of_both(samples):
    found = terms(samples.portrait(where="label=sport,спорт"))
    assert {term.isascii() for term in found} == {True, False}


@pytest.mark.parametrize("subject", [{"id": "Derby"}, {"text": "A goal"}, {"term": "goal"}])
@pytest.mark.parametrize("selection", [{"where": "paper=south"}, {"by": "paper"}])
def test_the_portrait_of_one_text_or_term_takes_no_selection(papers, subject, selection):
    with pytest.raises(UsageError, match="--where and --by"):
        papers.portrait(**subject, **selection)


def test_two_groups_or_two_selections_are_compared(papers):
    groups = papers.compare(by="paper")
    assert (groups.a, groups.b) == ("north", "south")
    assert "goal" in groups.shared and "flood" in groups.only_a and "chess" in groups.only_b
    selections = papers.compare(where="paper=north", against="paper=south")
    assert (selections.score, selections.only_a) == (groups.score, groups.only_a)
    assert papers.compare("Derby", where="paper=north").b == "paper=north"


def test_more_groups_are_compared_in_pairs_the_most_alike_first(papers):
    pairs = papers.compare(by="label").pairs
    assert len(pairs) == 6 and {pairs[0].a, pairs[0].b} == {"sport", "sport, games"}
    assert papers.compare(text="A wet and windy day", by="label").pairs[0].b == "weather"


@pytest.mark.parametrize(
    "options",
    [
        {"a": "Derby", "b": "Chess", "where": "paper=south"},
        {"a": "Derby", "b": "Chess", "by": "paper"},
        {"label": "sport", "by": "paper"},
        {"where": "paper=south"},
        {"where": "paper=south", "by": "paper"},
    ],
)
def test_compare_refuses_a_selection_that_it_cannot_use(papers, options):
    with pytest.raises(UsageError):
        papers.compare(**options)


def test_selections_are_compared_in_a_language_that_both_have(samples):
    found = samples.compare(where="label=sport,спорт", against="lang=ru")
    assert found.lang == "ru" and "главный тренер" in found.shared
    assert samples.compare(by="lang").crossed_from == "en"


def test_related_looks_among_the_selection_however_far_it_is(news):
    id = news.built.entries("en")[0].id
    farthest = [found.id for found in news.related(id, top=1000).documents[-20:]]
    found = news.related(id, where={"id": [id, *farthest]}, top=20).documents
    assert {document.id for document in found} == set(farthest)


def test_related_to_a_class_may_look_outside_it(papers):
    assert papers.related(label="sport", where="label!=sport").documents[0].id == "Cup final"


def test_related_looks_in_a_group_of_another_language(samples):
    en, ru = samples.related("en-sport-01", by="lang").groups
    assert en.result.documents == samples.related("en-sport-01", lang="en").documents
    assert ru.result.documents[0].label == "спорт"


def test_documents_are_listed_with_a_title_or_their_first_words(shell, papers, samples):
    found = shell("related", "--text", "chess", "-w", papers.path, "--json").json
    assert found["documents"][0]["title"] == "Chess"
    command = "related", "en-sport-01", "-w", samples.path
    title = shell(*command, "--json").json["documents"][0]["title"]
    assert " ".join(title.split()[:2]) in shell(*command).out


def test_the_bot_takes_a_selection(bot, samples):
    found = bot.reply("/compare --by label --where label=sport,weather").result
    assert found.score == samples.compare(label=["sport", "weather"]).score
