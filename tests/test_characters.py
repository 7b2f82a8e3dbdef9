"""The people of novels, in model-written scenes with the usual ways of naming them."""

import re
from collections import defaultdict

import pytest

import textmine
from textmine.api import Document, Span
from textmine.plugins.entities.merging import name_people
from textmine.plugins.entities.namesakes import Figure, identities

_NAME = re.compile(r"\[(?:([^]|]+)\|)?([^]]+)]")
PAUSE = "The rain went on. " * 1500


def cast(base, lang, *parts):
    """Each person's names. A mention is marked as [Mr|Vane] or [Tom Vane]."""
    text, spans = "", []
    pieces = _NAME.split(" ".join(parts))
    for before, title, name in zip(pieces[::3], pieces[1::3], pieces[2::3]):
        text += before + (f"{title} " if title else "") + name
        start = len(text) - len(name)
        spans.append(Span(start, len(text), normal=name, title=title, gender=None, value=None))
    name_people(Document("novel", text + pieces[-1], lang), spans, base.language(lang))
    found = defaultdict(set)
    for span in spans:
        found[span.name].add(" ".join(filter(None, (span.title, span.normal))))
    return found


@pytest.mark.parametrize(
    ("parts", "people"),
    [
        pytest.param(
            ["[Philip Vane] drew.", "[Philip] sighed. [Mr|Vane] locked the office. " * 12],
            {"Philip Vane": {"Philip Vane", "Philip"}, "Mr Vane": {"Mr Vane"}},
            id="the narrator's Mr Vane is Philip's father",
        ),
        pytest.param(
            ["[Will Vane] came.", '[Will] bowed. "Do sit down by the fire, [Mr|Vane]." ' * 12],
            {"Will Vane": {"Will Vane", "Will", "Mr Vane"}},
            id="but a bachelor is spoken to so",
        ),
        pytest.param(
            ["[Fred Vane] and [Bob Vane] rode. " * 2, "[Fred] laughed. [Mr|Vane] frowned. " * 12],
            {"Fred Vane": {"Fred Vane", "Fred"}} | {n: {n} for n in ("Bob Vane", "Mr Vane")},
            id="nor is he the son who is seldom named",
        ),
        pytest.param(
            [
                "[Anne] sewed.",
                "[Tom Hale] called. [Tom] shot. " * 20,
                "[Tom Vane] rode. [Tom] slept. " * 5,
                "[Tom] ate. " * 20,
            ],
            {name: {name} for name in ("Anne", "Tom Hale", "Tom Vane", "Tom")},
            id="the Tom who is oftener named in full need not be Tom",
        ),
        pytest.param(
            ["[Marie Vane] served. [M. Vane] counted the money."],
            {name: {name} for name in ("Marie Vane", "M. Vane")},
            id="M. is no woman's initial",
        ),
        pytest.param(
            ["[Captain|Vane] sailed. " * 12, "[Mr|Vane] preached. [Miss|Vane] sang. " * 3],
            {name: {name} for name in ("Captain Vane", "Mr Vane", "Miss Vane")},
            id="a captain is not his brother or sister",
        ),
        pytest.param(
            ["[Mrs|Vane] knitted. " * 12, "[Mrs|Charles Vane] called. " * 3],
            {name: {name} for name in ("Mrs Vane", "Mrs Charles Vane")},
            id="a daughter-in-law has her husband's given name",
        ),
        pytest.param(
            ["[Brandreth Vane] rode.", "[Brandreth] lost his hat. [Mrs|Brandreth Vane] won. " * 12],
            {
                "Brandreth Vane": {"Brandreth Vane", "Brandreth"},
                "Mrs Brandreth Vane": {"Mrs Brandreth Vane"},
            },
            id="pronouns show that a rare given name is the husband's",
        ),
        pytest.param(
            ["[Tibbet] dried her eyes. [Mr|Tibbet] went to sea. " * 12],
            {"Tibbet": {"Tibbet"}, "Mr Tibbet": {"Mr Tibbet"}},
            id="a nurse goes by her brother's surname",
        ),
        pytest.param(
            ["[Mary Vane] danced. [Mary] smiled. " * 2, PAUSE, "[Mary] baked. " * 12],
            {"Mary Vane": {"Mary Vane"}, "Mary": {"Mary"}},
            id="a guest of one chapter does not name the cook",
        ),
        pytest.param(
            ["[St. John Vane] read.", "[St. John] prayed. [John] drove. " * 3],
            {"St. John Vane": {"St. John Vane", "St. John"}, "John": {"John"}},
            id="St. John is one given name",
        ),
        pytest.param(
            ["[John Vane] ate. " * 2, "[Sir|John] hunted. " * 12],
            {"John Vane": {"John Vane"}, "Sir John": {"Sir John"}},
            id="a knight keeps his title",
        ),
        pytest.param(
            ["[Sir|Thomas Vane] ruled. [Tom Vane] raced. " * 2, "[Sir|Thomas] frowned. " * 12],
            {"Sir Thomas Vane": {"Sir Thomas Vane", "Sir Thomas"}, "Tom Vane": {"Tom Vane"}},
            id="nor is he his son Tom",
        ),
        pytest.param(
            ["[Becky Vane] sang.", "[Becky] cried. [Bishop|Vane] spoke. " * 12],
            {"Becky Vane": {"Becky Vane", "Becky"}, "Vane": {"Bishop Vane"}},
            id="a child is not the bishop",
        ),
        pytest.param(
            ["[Zebulon Vane] came.", "[Zebu Vane] sat. " * 3, "[Zebu] fished. " * 40],
            {"Zebu Vane": {"Zebulon Vane", "Zebu Vane", "Zebu"}},
            id="a rare given name is clipped",
        ),
        pytest.param(
            ["[Fanny Vane] died. " * 3, "[Captain|Vane] sailed. " * 12],
            {name: {name} for name in ("Fanny Vane", "Captain Vane")},
            id="a captain is not his sister",
        ),
        pytest.param(
            [
                "[Ellen Dale] came. [Nelly] baked. ",
                *["[Nelly] sat. " * 25, "Rain. " * 600, "[Ellen] sewed. " * 25, "Rain. " * 600] * 2,
            ],
            {"Ellen Dale": {"Ellen Dale", "Nelly", "Ellen"}},
            id="some call her Nelly and others Ellen",
        ),
    ],
)
def test_english_relatives_and_namesakes(base, parts, people):
    assert cast(base, "en", *parts) == people


@pytest.mark.parametrize(
    ("parts", "people"),
    [
        pytest.param(
            ["[Лыков] встал. [Илья Фомич] зевнул. " * 12, "Подпись: [Илья Фомич Лыков]."],
            {"Илья Фомич Лыков": {"Илья Фомич Лыков", "Илья Фомич", "Лыков"}},
            id="both parts bear out a full name",
        ),
        pytest.param(
            ["[Анна Ильинична] вошла.", "[Анна] села. [Аннушка] подала чай. " * 12],
            {"Анна Ильинична": {"Анна Ильинична", "Анна"}, "Аннушка": {"Аннушка"}},
            id="a maid is not her mistress",
        ),
        pytest.param(
            ["[Иван Кузьмич] позвонил. [Кузьмич] принёс сапоги. " * 12],
            {"Иван Кузьмич": {"Иван Кузьмич"}, "Кузьмич": {"Кузьмич"}},
            id="a servant goes by a patronymic",
        ),
        pytest.param(
            ["[Александра Львовна] шила. [Саша] бегал по саду. " * 12],
            {"Александра Львовна": {"Александра Львовна"}, "Саша": {"Саша"}},
            id="verbs show a gender",
        ),
        pytest.param(
            ["[Вера Лыкова] писала. " * 40, "Ваша [В. Л.]"],
            {"Вера Лыкова": {"Вера Лыкова", "В. Л."}},
            id="letters are signed with initials",
        ),
        pytest.param(
            ["[Лыков] спорил. " * 12, "За [Карпычем Лыков] не пошёл."],
            {"Лыков": {"Лыков"}, "Карпычем Лыков": {"Карпычем Лыков"}},
            id="an odd span joins nobody",
        ),
    ],
)
def test_russian_names_and_namesakes(base, parts, people):
    assert cast(base, "ru", *parts) == people


def test_a_surname_passes_from_father_to_son(base):
    father, son = (
        f"[{first} Vane] rose. " + f"[{first}] ate. [Vane] rode. [Vane] slept. " * 25
        for first in ("Hugh", "Ralph")
    )
    assert cast(base, "en", "[Anne] sewed.", father, son) == {"Anne": {"Anne"}} | {
        f"{first} Vane": {f"{first} Vane", first, "Vane"} for first in ("Hugh", "Ralph")
    }


@pytest.mark.parametrize(
    ("sentence", "people"),
    [
        ("Tom Vane dined at Dunmore. Dunmore pleased Tom Vane. ", {"Tom Vane"}),
        ("Tom Vane met the Harleys, and thanked God. " * 2, {"Tom Vane"}),
        ("Tom Vane rose. Tom Vane called his dog Jasper. ", {"Tom Vane"}),
        ("Иван Лыков встал. Иван Лыков позвал собаку Дианку. ", {"Иван Лыков"}),
        ("Лыков ушёл. Это Лыков Илья Фомич. Все знали Илью Фомича. ", {"Илья Фомич Лыков"}),
        ("Tom Vane sailed, and the Marwood lost her mast. ", {"Tom Vane"}),
        ("Иван Лыков жил у Котовых. Потом Котовы уехали. ", {"Иван Лыков"}),
    ],
)
def test_houses_families_ships_dogs_and_god_are_no_people(base, sentence, people):
    (found,) = base.annotate(text=sentence * 6)
    assert {each["name"] for each in found.entities if each["type"] == "PERSON"} == people


@pytest.mark.parametrize("dot", ["", "."])
def test_a_corpus_keeps_apart_those_whom_its_documents_do(dot):
    scene = f"Mr{dot} Vane read to Helen. Mrs{dot} Vane sewed. Mr{dot} Vane slept. " * 15
    workspace = textmine.build(*({"id": id, "text": f"{scene}{id}."} for id in ("one", "two")))
    found = {e.name: e.mentions for e in workspace.entities(type="PERSON").entities}
    assert (found[f"Mr{dot} Vane"], found[f"Mrs{dot} Vane"]) == (60, 30)


@pytest.mark.parametrize("stray", ["", "Grant me that. Was it Grant? "])
def test_a_person_takes_in_neither_her_family_nor_the_word_of_her_name(stray):
    scene = (
        "Mrs. Grant sewed. " * 20 + "The Grants were away, and so were the Grants' cousins. " * 3
    )
    workspace = textmine.build(
        {"id": "one", "text": f"{scene}They granted it. I grant it. {stray}"}
    )
    index, lexicon = workspace.built.index("en"), workspace.built.lexicon("en")
    assert 20 <= len(index.find("Mrs. Grant")) <= 20 + stray.count("Grant")
    assert lexicon.terms[lexicon.spelt("granted")] == "grant"


def test_a_heroine_keeps_the_surname_that_is_mostly_her_father_s(base):
    (found,) = base.annotate(text="Kate Vane read. " + "Mr. Vane dozed. Kate sewed. " * 6)
    assert {each["name"] for each in found.entities} == {"Kate Vane", "Mr. Vane"}


def test_a_book_has_its_own_cast():
    books = [
        {"Пётр Петрович Лыков": 500, "Иван Котов": 40},
        {"Вера": 500, "Пётр Петрович": 2, "Котов": 5},
        {"Котов": 2},
    ]
    figures = [
        Figure(book, name, name, None, None, mentions)
        for book, people in enumerate(books)
        for name, mentions in people.items()
    ]
    assert len({who.key for who in identities(figures, "ru")}) == len(figures)


def test_a_corpus_does_not_join_the_full_names_that_a_book_has_parted():
    people = {"Sir Thomas Vane": 400, "Tom Vane": 90}
    figures = [Figure(0, name, name, None, "male", mentions) for name, mentions in people.items()]
    assert [who.name for who in identities(figures, "en")] == [*people]
