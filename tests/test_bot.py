import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

import textmine
from textmine.api import Effect
from textmine.terminal.completion import ChatCompleter

from .conftest import TEXTMINE, write


@pytest.mark.parametrize(
    ("line", "command", "terms"),
    [
        ("what words are close to virtual?", "similar", ["virtual"]),
        ("whats similar to goverment", "similar", ["government"]),
        ("what is similar to word", "similar", ["word"]),
        ("coffee", "similar", ["coffee"]),
        ("does oil have anything to do with war", "similarity", ["oil", "war"]),
        ("how similar are cats and dogs", "similarity", ["cat", "dog"]),
        ("if dogs have puppies, what do cats have", "analogy", ["dog", "puppy", "cat"]),
        ("Paris - France + Italy", "analogy", ["France", "Paris", "Italy"]),
        ("Paris / New York / banana - spot the odd one", "odd", ["Paris", "New York", "banana"]),
        ("on the tip of my tongue... stripes, horse", "solve", ["stripe", "horse"]),
        ("portrait of floods", "portrait", ["flood"]),
        ("portrait of en-sport-01", "portrait", []),
        ("classify: what a goal that was!", "classify", []),
        ("so what can I ask you?", "help", []),
        ("hello", "greeting", []),
        ("какие слова близки к слову «виртуальный»?", "similar", ["виртуальный"]),
        ("привет, дай асоциации к ёлке пж", "similar", ["ёлка"]),
        ("врач и доктор это одно и то же?", "similarity", ["врач", "доктор"]),
        ("у собаки щенок, а у кошки кто", "analogy", ["собака", "щенок", "кошка"]),
        ("Казань, Самара, огурец — что не подходит?", "odd", ["Казань", "Самара", "огурец"]),
        ("что связывает сцену и актёра", "solve", ["сцена", "актёр"]),
        ("/similar o'clock", "similar", ["o'clock"]),
        ("/SIMILAR ключевую ставку --top 2", "similar", ["ключевая ставка"]),
        ('/odd "ice cream" cake hammer', "odd", ["ice cream", "cake", "hammer"]),
        ("/odd ice cream, cake, hammer", "odd", ["ice cream", "cake", "hammer"]),
        ("/classify prices fell by -5% - again", "classify", []),
    ],
)
def test_lines_reach_their_commands(bot, line, command, terms):
    reply = bot.reply(line)
    assert (reply.command, list(reply.terms), reply.error) == (command, terms, None)


@pytest.mark.parametrize(
    "line", ["what's the weather like in Moscow tomorrow?", "какой сегодня курс доллара?", "???"]
)
def test_other_lines_are_not_guessed_at(bot, line):
    assert bot.reply(line).command is None


def test_every_example_in_the_help_works(own_samples):
    bot = textmine.Bot(own_samples)
    for command in bot.workspace.host.commands.values():
        for example in command.phrasings("examples"):
            if command.effects & (Effect.CHANGES_WORKSPACE | Effect.TAKES_LONG):
                # Their own tests run them.
                assert bot._understand(example, "en").command.name == command.name, example
                continue
            reply = textmine.Bot(bot.workspace).reply(example)
            assert reply.command == command.name, example
            # Some name things that are in the demo's news, and not in the samples.
            lacking = "no entity is called"
            assert reply.error is None or reply.error.message.startswith(lacking), example


@pytest.mark.parametrize(
    "line", ["gimme 5 associations for coffee pls", "штук пять ассоциаций к нефти"]
)
def test_a_question_may_say_how_many(bot, line):
    assert len(bot.reply(line).result.words) == 5


def test_an_unknown_word_gets_suggestions_in_the_user_s_language(bot):
    assert "Может быть, президент" in bot.reply("что похоже на прзидннт").apology


words = st.sampled_from(
    ["/", "/odd", "/similar", "--top", "what", "is", "to", "like", "odd", "и", "cat"]
)


@given(st.lists(words | st.text("\"'«,:-?\\[*{5 \u200b", max_size=3), max_size=9).map(" ".join))
def test_no_line_crashes_the_parser(samples, line):
    reply = textmine.Bot(samples).reply(line)
    assert reply.error is None or "--debug" not in reply.error.hint


def test_a_file_on_standard_input_gets_a_line_for_each_line(samples):
    questions = write("q.txt", "/similarity\tcat\tdog\n\n/similar qzxqzx\nчто похоже на реку")
    with questions.open() as file:
        out = subprocess.check_output([TEXTMINE, "chat", "-w", samples.path, "--json"], stdin=file)
    lines = [json.loads(line) for line in out.splitlines()]
    assert [(line["command"], "error" in line) for line in lines] == [
        ("similarity", False),
        (None, True),
        ("similar", True),
        ("similar", False),
    ]


def test_chat_builds_its_input_first():
    write("a.txt", "Бармаглот рычал в лесу. Волк и медведь боялись бармаглота.")
    call = [TEXTMINE, "chat", "a.txt", "--json"]
    done = subprocess.run(call, input="/similar бармаглоту".encode(), capture_output=True)
    assert json.loads(done.stdout)["terms"][0].lower() == "бармаглот"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("/simil", "/similarity"),
        ("/portrait --de", "--depth"),
        ("/portrait ru-sport-0", "ru-sport-01"),
        ("what is like eleph", "elephant"),
        ("/similar ключев", "ключевая ставка"),
    ],
)
def test_completion(bot, typed, offered):
    found = ChatCompleter(bot).get_completions(Document(typed), CompleteEvent())
    assert offered in [completion.text for completion in found]
