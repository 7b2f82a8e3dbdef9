"""Plain questions about the documents: their selections, groupings and follow-ups."""

import json

import pytest

import textmine
from textmine.api import Selection, command

from .conftest import jsonl, write

ENGLISH = [
    ("Delta", "Ann Lee", "2019-03-04", 1, "My luggage was lost in Denver. The staff were rude."),
    (
        "Delta",
        "Bob Stone",
        "2020-06-10",
        5,
        "The food was tasty. Captain Helen Marwood greeted us.",
    ),
    ("Delta", "Ann Lee", "2021-06-11", 2, "The delay was long, and the food was cold."),
    ("United", "Bob Stone", "2019-07-01", 1, "Our luggage arrived late after a delay in Chicago."),
    ("United", "Ann Lee", "2020-06-12", 4, "The food was fine. A refund came within a week."),
    ("Virgin America", "Bob Stone", "2021-02-22", 5, "Friendly staff, and the wifi worked."),
]
RUSSIAN = [
    ("rbc", "2022-04-05", 0, "Газпром отказался от дивидендов. Акции Газпрома упали."),
    ("rbc", "2022-05-16", 2, "Сбербанк снизил ставки по ипотеке."),
    ("kommersant", "2022-06-15", 0, "Новые санкции затронули Сбербанк и экспорт нефти."),
    ("kommersant", "2022-06-20", 1, "Лукойл выплатит дивиденды, несмотря на санкции."),
]


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    def built(lang, names, rows):
        folder = tmp_path_factory.mktemp(lang)
        records = ({"id": f"r{n}", **dict(zip(names.split(), row))} for n, row in enumerate(rows))
        source = jsonl(folder / "in.jsonl", *records)
        return textmine.build(source, workspace=folder / "ws", lang=lang, workers=1)

    verified = [(*row, "yes" if row[3] > 1 else "no") for row in ENGLISH]
    return {
        True: built("en", "airline author date rating text verified", verified),
        False: built("ru", "source date rating text", RUSSIAN),
    }


@pytest.fixture
def talk(corpora):
    """The last reply to some lines, put to the corpus of the first one's language."""

    def replies(*lines, **options):
        bot = textmine.Bot(corpora[lines[0].isascii()], **options)
        return [bot.reply(line) for line in lines][-1]

    return replies


@pytest.mark.parametrize(
    ("question", "line"),
    [
        ("who greeted the passengers?", "/ask who greeted the passengers"),
        ("where was luggage lost in 2019?", "/ask where was luggage lost --where year=2019"),
        ("show me reviews about lost luggage", "/search lost luggage"),
        ("find tweets about food but not about delays", "/search food --where mentions!=delays"),
        ('find "long delay"', '/search "long delay"'),
        ("rude staff", "/search rude staff"),
        ("what did Lee say about the food?", '/summary --where "author=Ann Lee" --term food'),
        ("show negative reviews about food", "/search food --where tone=negative"),
        ("how many reviews with rating 1?", "/count --where rating=1"),
        (
            "how many 5-star reviews does Virgin have?",
            '/count --where rating=5 --where "airline=Virgin America"',
        ),
        ("how many reviews are rated at least 4?", "/count --where rating>=4"),
        ("how many reviews since June 2020?", "/count --where month>=2020-06"),
        ("how many reviews in June?", "/count --where month=2020-06,2021-06"),
        ("how many reviews between 2019 and 2020?", "/count --where year>=2019 --where year<=2020"),
        (
            "what share of Delta reviews are from Stone?",
            '/count --where airline=Delta --share "author=Bob Stone"',
        ),
        ("how has talk of food changed over time?", "/count food --by year"),
        (
            "which airline has the most complaints about luggage?",
            "/count luggage --where tone=negative --by airline --rank most",
        ),
        ("average rating per carrier", "/count --by airline --mean rating"),
        ("what happened on February 22?", "/summary --where day=2021-02-22"),
        ("compare Delta and United", "/compare --where airline=Delta --against airline=United"),
        ("which cities are mentioned most in 2019?", "/frequent --where year=2019 --kind city"),
        ("who is Helen Marwood?", '/entities "Helen Marwood"'),
        ("what words go with food?", "/collocates food"),
        ("how many reviews talk about food?", "/count food"),
        ("plot mentions of food over time", "/count food --by year"),
        ("has the rating gone down?", "/count --by year --mean rating"),
        ("what adjectives do people use for the food?", "/collocates food --pos adjective"),
        ("how much does a refund cost?", "/ask how much does a refund cost"),
        ("open the most recent review", "/show r2"),
        ("кого упоминают чаще: Газпром или Лукойл?", "/count Газпром Лукойл"),
        ("who is the Captain?", "/ask who is the Captain"),
        ("open review r3", "/show r3"),
        ("how mnay reviews do not mention food?", "/count --where mentions!=food"),
        ("how many reviews were not verified?", "/count --where verified=no"),
        (
            "what share of Delta reviews are verified?",
            "/count --where airline=Delta --share verified=yes",
        ),
        ("how many reviews in Q2 2020?", "/count --where month>=2020-04 --where month<=2020-06"),
        ("who writes the most?", "/count --by author --rank most"),
        ("which airline is the worst?", "/count --by airline --mean rating --rank lowest"),
        (
            "do verified reviews have higher ratings?",
            "/count --by verified --mean rating --rank highest",
        ),
        ("what do customers complain about?", "/keywords --where tone=negative"),
        ("what is wrong with the luggage?", "/summary --where tone=negative --term luggage"),
        ("was the tone positive or negative in 2020?", "/tone --where year=2020"),
        ("is the coverage of wifi positive or negative?", "/tone --term wifi"),
        ("show the 2 angriest reviews", "/tone --top 2"),
        ("sum up the Delta reviews in four sentences", "/summary --where airline=Delta --top 4"),
        ("give me the gist of the coverage of food", "/summary --term food"),
        ("summarize the 2 latest reviews", "/summary --where day>=2021-02-22"),
        ("find reviews about food but not delays", "/search food NOT delays"),
        (
            "do Delta passengers rate higher than United?",
            "/count --where airline=Delta,United --by airline --mean rating --rank highest",
        ),
        ("tl;dr of review r3", "/summary --where id=r3"),
        ("are mentions of food going up or down?", "/count food --by year"),
        ("what adjectives do people use for the staff?", "/collocates staff --pos adjective"),
        ('which words are used like "tasty"?', "/similar tasty"),
        ("what's in this dataset?", "/clusters"),
        ("какие термины типичны для РБК?", "/keywords --where source=rbc"),
        ("в каком тоне пишут о Газпроме?", "/tone --term Газпроме"),
        ("приведи заявления Газпрома", "/summary --term Газпрома"),
        ("резюмируй в трёх предложениях новости о санкциях", "/summary --term санкциях --top 3"),
        ("что известно о ставках по ипотеке Сбербанка?", "/search ставках ипотеке Сбербанка"),
        ("какое издание реже пишет про санкции?", "/count санкции --by source --rank fewest"),
        ("сколько новостей не из РБК?", "/count --where source!=rbc"),
        ("кто отказался от дивидендов?", "/ask кто отказался от дивидендов"),
        ("что пишут про Газпром?", "/summary --term Газпром"),
        ("покажи новости Коммерсанта про санкции", "/search санкции --where source=kommersant"),
        ("сколько статей с оценкой 0?", "/count --where rating=0"),
        ("как менялось число упоминаний Сбербанка по месяцам?", "/count Сбербанка --by month"),
        ("сколько новостей с мая по июнь?", "/count --where month>=2022-05 --where month<=2022-06"),
        ("средняя оценка по источникам", "/count --by source --mean rating"),
        (
            "чем РБК отличается от Коммерсанта?",
            "/compare --where source=rbc --against source=kommersant",
        ),
    ],
)
def test_a_question_is_a_command_with_words_a_selection_and_a_grouping(talk, question, line):
    reply = talk(question)
    assert (reply.line, reply.error) == (line, None)


@pytest.mark.parametrize(
    ("lines", "line"),
    [
        (["find reviews about food", "only 2020"], "/search food --where year=2020"),
        (["how many reviews in 2019?", "and in June 2020?"], "/count --where month=2020-06"),
        (
            ["how often does United mention food?", "and for Delta?"],
            "/count food --where airline=Delta",
        ),
        (
            ["compare Delta and United", "only 2020"],
            "/compare --where airline=Delta --where year=2020"
            " --against airline=United --against year=2020",
        ),
        (["how often is food mentioned?", "by year"], "/count food --by year"),
        (
            ["find Delta reviews about food", "by year"],
            "/count food --where airline=Delta --by year",
        ),
        (
            ["which airline has the most reviews?", "and the fewest?"],
            "/count --by airline --rank fewest",
        ),
        (
            ["how often is food mentioned in 2020?", "show me examples"],
            "/search food --where year=2020",
        ),
        (
            ["how many Delta reviews?", "break that down by year"],
            "/count --where airline=Delta --by year",
        ),
        (
            ["what is said about Denver luggage?", "and Chicago?"],
            '/summary --term "Chicago … luggage"',
        ),
        (["find reviews about food", "how many?"], "/count food"),
        (["what is said about food?", "what about the staff?"], "/summary --term staff"),
        (
            ["find reviews about wifi", "open the first", "only 2021"],
            "/search wifi --where year=2021",
        ),
        (["find reviews about wifi", "why was the delay long?"], "/ask why was the delay long"),
        (["найди новости про санкции", "а про дивиденды?"], "/search дивиденды"),
        (["найди новости про дивиденды", "только РБК"], "/search дивиденды --where source=rbc"),
        (["сколько раз упоминается Сбербанк?", "по месяцам"], "/count Сбербанк --by month"),
    ],
)
def test_follow_ups_narrow_and_move(talk, lines, line):
    reply = talk(*lines)
    assert (reply.line, reply.error) == (line, None)


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("find reviews about food", "open the second"),
        ("найди новости про санкции", "открой вторую"),
    ],
)
def test_an_answer_is_opened_by_its_place(talk, question, opening):
    assert talk(question, opening).result.id == talk(question).result.passages[1].id


def test_a_ranking_names_its_winner_first_and_a_share_is_not_a_count(talk):
    most = talk("which airline has the most verified reviews?").result
    assert most.verdicts == [
        "Delta: the most, 2 documents",
        "Virgin America: the highest share of verified=yes, 100.0%",
    ]
    assert [(row.documents, row.of) for row in most.rows] == [(2, 3), (1, 2), (1, 1)]
    fewest = talk("which airline has the fewest reviews?").text
    assert fewest.splitlines()[1] == "Virgin America: the fewest, 1 document"


def test_a_mean_comes_with_its_median_and_a_field_can_be_added_up(corpora):
    rows = corpora[True].count(by="airline", mean="rating", total="rating").rows
    assert [(row.median, row.total) for row in rows] == [(2, 8), (2.5, 5), (5, 5)]


def test_a_place_is_listed_under_its_own_kind(talk):
    assert {word.term for word in talk("which cities are mentioned?").result.words} == {
        "Chicago",
        "Denver",
    }
    assert not talk("which countries are mentioned?").result.words


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("what are the least common words?", "least"),
        ("how many reviews came in on weekends?", "weekends"),
        ("which airline is the fastest?", "fastest"),
        ("summarize food and wifi", "wifi"),
        ("which country are the reviews from?", "country"),
    ],
)
def test_a_question_that_is_read_only_in_part_is_not_answered(talk, question, word):
    reply = talk(question)
    assert reply.result is None and f"“{word}”" in reply.text and reply.offers


@pytest.mark.parametrize("line", ["label the negative reviews", "portrait of reviews predicted 0"])
def test_an_order_that_is_not_understood_is_no_search(talk, line):
    assert talk(line).command is None


def test_labels_chapters_and_everyday_values_are_read_for_what_they_are():
    rows = [
        {"text": text, "label": label, "chapter": f"Глава {n}", "tag": tag, "date": "2020-01-01"}
        for n, (text, label, tag) in enumerate(
            [
                ("Маша выиграла матч и забила гол.", "спорт", "Футбол"),
                ("Команда проиграла матч.", "спорт", "Футбол"),
                ("Аренда квартир подорожала, сказала Маша.", "жильё", "Первый этаж"),
                ("Квартира продана, и вторая квартира тоже.", "жильё", "Квартира"),
            ]
        )
    ]
    built = textmine.build(jsonl("in.jsonl", *rows), workspace="ws", lang="ru", workers=1)
    for question, line in {
        "сколько раз Маша по главам": "/count Маша --by chapter",
        "найди статьи про аренду квартир": "/search аренду квартир",
        "summarize первый этаж reviews": "/summary in.jsonl:3",
        "перескажи спорт": "/summary --where label=спорт",
        "portrait of documents predicted спорт": "/portrait --where predicted=спорт",
        "в какую рубрику попадёт этот текст: Забит гол": '/classify --text "Забит гол"',
        "label the Футбол documents as complaints": "/label complaints --where tag=Футбол",
    }.items():
        assert textmine.Bot(built).reply(question).line == line


def test_a_close_reading_is_offered(talk):
    reply = talk("what words go with food?")
    assert reply.offers == ["/similar food"] and "/similar food" in reply.text


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("how many reviews by country?", 'no field "country"'),
        ("how many reviews in 1999?", "no document has year=1999"),
    ],
)
def test_a_selection_that_cannot_be_made_is_refused(talk, question, cause):
    assert cause in talk(question).error.message


@pytest.mark.parametrize("line", ["hello", "/help", "tell me a joke", "привет", "расскажи анекдот"])
def test_the_bot_suggests_questions_that_this_workspace_answers(talk, line):
    offers = talk(line).offers
    assert any(name in " ".join(offers) for name in ("Delta", "airline", "source", "Сбербанк"))
    for question in offers:
        assert talk(line, question).error is None, question


def test_a_plugin_s_command_gets_the_selection_and_the_grouping(corpora):
    @command(says=["weigh [the] documents"])
    def weigh(selection: Selection) -> int:
        """Count them."""
        return len(selection)

    bot = textmine.Bot(textmine.open(corpora[True].path, plugins=[weigh]))
    assert bot.reply("weigh the documents from Delta in 2020").result == 1
    assert [group.result for group in bot.reply("weigh documents by airline").result.groups] == [
        3,
        2,
        1,
    ]


def test_a_stranger_s_question_has_the_same_limits(talk):
    assert talk("what is said about food in 2020?", public=True).error is None
    assert "at most 100" in talk("top 500 words", public=True).error.message
    assert talk("export the Delta reviews to excel", public=True).error


def test_json_has_the_line_and_the_terms(corpora, shell, monkeypatch):
    questions = write("q.txt", "how often are delays mentioned by year?\n/collocates delays\n")
    with questions.open() as file:
        monkeypatch.setattr("sys.stdin", file)
        out = shell("chat", "--json", "-w", corpora[True].path).out
    assert [(line["line"], line["terms"]) for line in map(json.loads, out.splitlines())] == [
        ("/count delays --by year", ["delay"]),
        ("/collocates delays", ["delay"]),
    ]


@pytest.mark.parametrize(
    ("question", "name", "terms"),
    [
        ("what is 17 + 25 - 4", None, []),
        ("угадай слово: пчёлы сладкий улей", "solve", ["пчела", "сладкий", "улей"]),
        ("что лишнее: банки, бутылки, кувшины, кот", "odd", ["банка", "бутылка", "кувшин", "кот"]),
        ("what words go with freedom?", "similar", ["freedom"]),
    ],
)
def test_word_questions_with_no_documents(base, question, name, terms):
    reply = textmine.Bot(base).reply(question)
    assert (reply.command, list(reply.terms)) == (name, terms)
