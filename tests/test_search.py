"""`search`, on a few made-up reviews and on the news."""

import pytest

import textmine
from textmine.errors import UsageError

REVIEWS = {
    "a": ("Delta", "We landed late. The airline lost my luggage in Denver. Nobody called back."),
    "b": ("Delta", "My baggage never came. The crew was rude."),
    "c": ("United", "The luggage arrived wet, and my hat was lost. The crew was kind."),
    "d": ("United", "The crew was rude. A storm delayed the flight."),
    "e": ("United", "the crew was RUDE. Snow and a storm closed the runway 👍"),
    "f": ("Delta", "Terrorism checks took an hour. They feared terrorists."),
    "g": ("Delta", "The United Nations (UN) chartered the plane. The UN paid for it."),
    "ru": ("Аэрофлот", "Авиакомпания потеряла мой чемодан. Чемоданы нашли через неделю в Казани."),
}


@pytest.fixture(scope="module")
def reviews(tmp_path_factory):
    records = [{"id": id, "airline": name, "text": text} for id, (name, text) in REVIEWS.items()]
    return textmine.build(records, workspace=tmp_path_factory.mktemp("search") / "workspace")


def ids(found):
    return sorted(passage.id for passage in found.passages)


def marked(passage):
    return [REVIEWS[passage.id][1][start:end] for start, end in passage.marks]


def test_a_passage_is_a_sentence_with_its_source_and_matches(reviews):
    best = reviews.search("lose luggage Denver").passages[0]
    assert best.text == REVIEWS["a"][1][best.start : best.end]
    assert best.text == "The airline lost my luggage in Denver."
    assert marked(best) == ["lost", "luggage", "Denver"]
    assert best.fields == {"airline": "Delta"} and best.title.startswith("We landed late.")


def test_a_word_finds_its_inflections_in_its_own_language(reviews):
    found = reviews.search("чемодана", lang="ru").passages
    assert sorted(map(marked, found)) == [["Чемоданы"], ["чемодан"]]


def test_a_word_finds_other_words_for_it_unless_it_is_quoted(reviews):
    found = reviews.search("luggage")
    assert "b" in [passage.id for passage in found.passages[2:]] and found.sentences == 2
    assert ids(reviews.search('"luggage"')) == ["a", "c"]


def test_a_name_finds_its_aliases(reviews):
    assert "The UN paid for it." in [p.text for p in reviews.search("United Nations").passages]


def test_the_query_word_for_word_comes_first(reviews):
    found = reviews.search("crew was kind")
    assert found.passages[0].id == "c" and found.passages[0].score > 0.5 > found.passages[1].score


@pytest.mark.parametrize(
    "query, expected",
    [
        ('"lost my luggage"', ["a"]),
        ("«потерять мой чемодан»", ["ru"]),
        ('"storm" flight', ["d", "e"]),
        ("terror*", ["f", "f"]),
        ("luggage AND hat", ["c"]),
        ("baggage OR runway", ["b", "e"]),
        ("storm NOT snow", ["d"]),
        ("storm AND NOT snow", ["d"]),
        ("lost (hat OR Denver) NOT wet", ["a"]),
        ("lost hat OR storm flight", ["c", "d"]),
        ("чемодан НЕ Казань", ["ru"]),
        (["lost my luggage", "OR", "snow"], ["a", "e"]),
        ("👍", ["e"]),
    ],
)
def test_phrases_wildcards_and_operators(reviews, query, expected):
    assert ids(reviews.search(query)) == expected


@pytest.mark.parametrize(
    "query, cause",
    [
        ("NOT snow", "NOT needs something"),
        ("НЕ работает приложение", "NOT needs something"),
        ("storm OR NOT snow", "NOT needs something"),
        ("storm AND", "lacks a word at its end"),
        ("OR storm", "lacks a word before OR"),
        ("(storm OR snow", "never closes"),
        ("storm OR snow)", "never opened"),
        ('"lost luggage', "without its pair"),
        ("*", "no word"),
        ("?", "no word"),
    ],
)
def test_a_broken_query_is_refused_with_its_cause(reviews, query, cause):
    with pytest.raises(UsageError, match=cause):
        reviews.search(query)


def test_copies_show_once_with_their_number_in_the_selection(reviews):
    assert [p.copies for p in reviews.search('"rude"').passages] == [3]
    assert [p.copies for p in reviews.search('"rude"', where="airline=United").passages] == [2]


def test_context_stays_inside_the_document(reviews):
    (passage,) = reviews.search('"Denver"', context=3).passages
    assert passage.before + passage.text + passage.after == REVIEWS["a"][1]


def test_documents_are_listed_once_and_meet_the_query_as_wholes(reviews):
    by_sentence = reviews.search("crew AND storm")
    assert not by_sentence.passages and by_sentence.scattered == 2
    found = reviews.search("crew AND storm NOT snow", documents=True)
    assert [(passage.id, passage.matching) for passage in found.passages] == [("d", 2)]
    assert ids(reviews.search("terror*", documents=True)) == ["f"]


def test_a_longer_list_starts_with_the_shorter(news):
    short, long = (news.search("heavy rain", top=top) for top in (3, 40))
    assert short.more and short.passages == long.passages[:3]
    assert len({passage.text for passage in long.passages}) == len(long.passages)


def test_nothing_matching_is_an_answer_that_says_why(reviews, shell):
    run = shell("search", "Gorbachev", "-w", reviews.path)
    assert (run.code, run.out) == (0, 'nothing matches Gorbachev\nno document has "Gorbachev"\n')
    outside = shell("search", "Denver", "--where", "airline=United", "-w", reviews.path)
    assert '"Denver" is only outside the selection, in 1 document' in outside.out


def test_a_pipe_gets_the_matches_between_asterisks(reviews, shell):
    assert (
        shell("search", '"rude" crew', "-w", reviews.path).out.splitlines()[2].endswith("3 copies")
    )
    assert shell("search", "hat AND wet", "-w", reviews.path).out.splitlines() == [
        "hat AND wet: 1 sentence in 1 document",
        " 1. The luggage arrived *wet*, and my *hat* was lost.",
        "    c · airline United",
    ]


def test_json_has_the_passages(reviews, shell):
    found = shell("search", "runway", "--json", "-w", reviews.path).json
    assert found["passages"][0].keys() >= {"id", "start", "end", "text", "score", "marks"}


def test_in_the_bot_a_lone_phrase_stays_a_phrase(news):
    bot = textmine.Bot(news)
    strict, loose = (bot.reply(f"/search {q}") for q in ('"asylum seekers"', "asylum seekers"))
    assert strict.result.sentences == news.search('"asylum seekers"').sentences
    assert (strict.result.query, loose.result.query) == ('"asylum seekers"', "asylum seekers")
