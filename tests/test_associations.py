from itertools import combinations

import pytest

import textmine
from textmine.errors import InputError
from textmine.plugins.questions.associations.first_order import ppmi_table
from textmine.plugins.questions.associations.solver import share_a_root

from .conftest import write


def test_solve_shows_how_each_clue_supports_the_answer(base):
    best = base.solve("stripes", "horse", "Africa").words[0]
    assert best.term == "zebra"
    assert best.support["horse"] == pytest.approx(base.similarity("zebra", "horse").score, abs=1e-5)
    assert base.solve("пчела", "сладкий", "липовый", "варенье").terms[0] == "мёд"
    assert "York" not in base.solve("New York", "taxi", top=3).terms


def test_words_that_stand_together_have_a_ppmi():
    together, apart, unknown = ppmi_table()([["salt"]], [["pepper", "parliament", "qzxqzx"]]).flat
    assert together > 1
    assert apart == unknown == 0
    assert ppmi_table()([["перец"]], [["соль"]]) == together


def test_a_corpus_leaves_everyday_puzzles_alone_and_answers_its_own(news, base):
    for clues in (["stripes", "horse", "saddle"], ["oven", "flour", "loaf"], ["ink", "pencil"]):
        assert news.solve(clues, top=3).terms == base.solve(clues, top=3).terms
    assert "Ariel Sharon" in news.solve("Yasser Arafat", "Shimon Peres", "West Bank").terms


def test_the_paper_s_method_is_the_cosine_with_the_mean(base):
    assert base.solve("cat", method="mean").terms == base.similar("cat").terms


@pytest.mark.parametrize("word", ["bridge", "winter", "teacher", "мост", "школа"])
def test_a_puzzle_gives_away_no_root_and_can_be_solved(base, word):
    clues = [clue.term for clue in base.puzzle(word).words]
    assert len(clues) == 4
    assert not any(share_a_root(*pair) for pair in combinations([word, *clues], 2))
    assert base.solve(clues).terms[0] == word


def test_a_board_s_columns_lead_to_its_final(base):
    board = base.puzzle("winter", board=True)
    assert [column.answer for column in board.columns] == [clue.term for clue in board.words]
    assert len({clue.term for column in board.columns for clue in column.words}) == 16
    described = "; ".join(", ".join(clue.term for clue in column.words) for column in board.columns)
    guesses = base.guess(described)
    assert "winter" in [guess.term for guess in guesses.final]


def test_a_game_from_start_to_end(base):
    bot, peek = textmine.Bot(base), textmine.Bot(base)
    peek.reply("/play --seed 1")
    answers = peek.reply("give up").result.answers
    assert bot.reply("/play --seed 1 --alone").result.fields == [[None] * 4] * 4
    assert [bool(field) for field in bot.reply("a2").result.fields[0]] == [
        False,
        True,
        False,
        False,
    ]
    assert bot.reply("A = qzxqzx").result.answers[0] is None
    assert bot.reply("what is similar to cat?").command == "similar"
    assert bot.reply(f"A {answers[0].upper()}").result.scores == {"you": 5 + 3}
    end = bot.reply(f"final: {answers[4]}").result
    assert (end.over, end.scores) == (True, {"you": 8 + 10 + 3 * 9})
    assert bot.reply("b1").command != "play"


def test_the_bot_plays_from_the_open_fields(base):
    bot = textmine.Bot(base)
    position = bot.reply("давай сыграем").result
    for _ in range(40):
        position = position if position.over else bot.reply("пас").result
    assert position.scores["бот"] > position.scores["вы"] == 0


def test_evaluate_counts_an_unknown_word_as_a_miss(base, tmp_path):
    rows = "clue1;clue2;clue3;Solution\r\nstripes;horse;Africa;ZEBRA\r\ncat;dog;fish;qzxqzx\r\n"
    ranks = base.evaluate_puzzles(write("p.csv", rows), out="p.svg")
    assert (ranks.items, ranks.coverage, ranks.first, ranks.worst_rank) == (2, 0.5, 0.5, 1)
    assert ranks.bins == [1] + [0] * 9
    assert "Swarm density" in (tmp_path / "p.svg").read_text()


def test_evaluate_ranks_as_solve_does(samples):
    answer = samples.solve("rain", "river", top=7).terms[-1]
    assert samples.evaluate_puzzles(write("p.tsv", f"rain\triver\t{answer}")).worst_rank == 7


def test_evaluate_gives_the_same_ranks_in_batches_of_any_size(base, monkeypatch):
    clues = combinations(["sea", "sand", "ink", "snow", "horse", "rain"], 3)
    file = write("p.tsv", "".join("\t".join([*some, "water\n"]) for some in clues))
    whole = base.evaluate_puzzles(file)
    monkeypatch.setattr("textmine.plugins.questions.associations.evaluation._SCORES_HELD", 150_000)
    assert base.evaluate_puzzles(file) == whole
    assert 0 < whole.first < whole.top100


def test_evaluate_pairs_and_analogies(base):
    pairs = write("p.tsv", "word1\tword2\tscore\ncat\tkitten\t9\ncat\thorse\t5,5\ncat\ttax\t1\n")
    assert base.evaluate_pairs(pairs).spearman == pytest.approx(1)
    assert base.evaluate_analogies(write("a.txt", ": royal\nman king woman queen\n")).first == 1
    with pytest.raises(InputError, match="line 2"):
        base.evaluate_pairs(write("bad.tsv", "cat\tdog\t1\ncat\tdog\thigh\n"))
