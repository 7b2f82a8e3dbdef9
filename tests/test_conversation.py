import pytest

import textmine


def test_a_plain_question_shows_how_it_was_read(bot):
    assert bot.reply("gimme 5 words like ice cream").understood == '/similar "ice cream" --top 5'


@pytest.mark.parametrize(
    ("first", "more", "other", "terms"),
    [
        ("what is similar to cat?", "more", "and for dogs?", ["dog"]),
        ("что похоже на кошку?", "а ещё?", "а для собаки?", ["собака"]),
        ("/analogy man king woman", "show me more", "what about girl", ["man", "king", "girl"]),
        ("/solve stripes horse", "what else?", "add Africa", ["stripe", "horse", "Africa"]),
    ],
)
def test_more_and_the_same_for_another_word(bot, first, more, other, terms):
    seen, further = bot.reply(first), bot.reply(more)
    assert further.command == seen.command
    assert len(further.result.terms) == 10
    assert not set(further.result.terms) & set(seen.result.terms)
    again = bot.reply(other)
    assert (again.command, again.terms) == (seen.command, terms)


def test_why_quotes_the_corpus(news):
    bot = textmine.Bot(news)
    answer = bot.reply("what is similar to Arafat?").result.terms[0]
    quote = bot.reply("why?").result.quotes[0]
    assert quote.terms == [answer, "Yasser Arafat"]
    text = next(news.built.corpus("en", [news.built.locate(quote.id)[1]]).texts())
    assert text[quote.start : quote.end] == quote.text
    assert "Arafat" in quote.text
    assert bot.reply("why Hamas?").terms == ["Hamas", "Yasser Arafat"]
    assert bot.reply("/why giraffe zebra").result.quotes == []


def test_yes_takes_the_suggestion(bot):
    assert bot.reply("/similarity cat elephnat").error
    assert bot.reply("yes").terms == ["cat", "elephant"]
    assert bot.reply("yes").command == "agreement"


def test_a_plain_slip_is_mended_and_announced(bot):
    reply = bot.reply("what is similar to elephnat?")
    assert reply.terms == ["elephant"]
    assert "elephnat" in reply.notes[0]


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("thanks a lot!", "thanks"),
        ("спасибо", "thanks"),
        ("nope", "refusal"),
        ("да", "agreement"),
        ("this is useless", "annoyance"),
        ("ну и бред", "annoyance"),
    ],
)
def test_small_talk(bot, line, command):
    assert bot.reply(line).command == command


def test_conversations_are_separate(bot):
    bot.reply("/similar cat", conversation="a"), bot.reply("/similar река", conversation="b")
    assert [bot.reply("more", conversation=name).terms for name in "ab"] == [["cat"], ["река"]]


@pytest.mark.parametrize(
    ("line", "understood"),
    [
        ("compare ru-sport-01 and ru-sport-02", "/compare ru-sport-01 ru-sport-02"),
        ("compare sport and weather", "/compare --label sport --label weather"),
        ("сравни кошку и собаку", "/similarity кошку собаку"),
        ("what people are mentioned?", "/entities --type PERSON"),
        ("какие организации упоминаются?", "/entities --type ORG"),
    ],
)
def test_questions_about_documents(bot, line, understood):
    reply = bot.reply(line)
    assert (reply.understood, reply.error) == (understood, None)


def test_an_id_in_the_bot_is_the_document(bot, samples):
    assert bot.reply("/related ru-sport-01").result == samples.related("ru-sport-01")


def test_a_follow_up_to_a_concordance(bot):
    bot.reply("where is the storm mentioned?")
    assert bot.reply("and for floods?").understood == "/concordance floods"


def test_a_first_name_declines_before_it_is_foreign(base):
    assert base.inflect("Анна Смирнова", case="dative").text == "Анне Смирновой"
