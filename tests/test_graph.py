from collections import Counter
from itertools import pairwise
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from tests.conftest import CORPORA, write
from textmine.errors import UsageError
from textmine.plugins.graph.bigrams import BigramGraph
from textmine.plugins.graph.structure import _stress_layout
from textmine.plugins.graph.transformers import ChromaticVectorizer, CoreFilter
from textmine.plugins.graph.walker import Walker
from textmine.plugins.graph.words import word_stream

PIZZA = [
    "I love eating pizza",
    "I usually enjoy having a pizza when it rains outside",
    "The art of making a pizza",
]
PROTOCOLS = ["max-weight", "min-weight", "max-density", "min-density"]
corpora = st.lists(
    st.lists(st.sampled_from("abcdefghijkl"), max_size=20).map(" ".join), min_size=1, max_size=8
)


@pytest.fixture
def pizza():
    return write("pizza.txt", "\n".join(PIZZA)), "--lines"


def both(texts):
    """Our graph, and networkx's directed and undirected ones."""
    directed = nx.DiGraph()
    directed.add_nodes_from(" ".join(texts).split())
    counts = Counter(pair for text in texts for pair in pairwise(text.split()))
    directed.add_weighted_edges_from((a, b, n) for (a, b), n in counts.items())
    plain = nx.Graph(directed)
    plain.remove_edges_from(list(nx.selfloop_edges(plain)))
    return BigramGraph(word_stream(texts)), directed, plain


@given(corpora)
def test_edges_and_cores_agree_with_networkx(texts):
    graph, directed, plain = both(texts)
    edges = zip(graph.tails, graph.heads, graph.weights)
    assert {(graph.words[a], graph.words[b], n) for a, b, n in edges} == set(
        directed.edges.data("weight")
    )
    assert dict(zip(graph.words, graph.cores)) == nx.core_number(plain)


@given(corpora, st.randoms())
def test_a_colouring_is_proper_whatever_the_order_of_documents(texts, random):
    graph, _, plain = both(texts)
    colours = dict(zip(graph.words, graph.colours))
    assert all(colours[a] != colours[b] for a, b in plain.edges)
    order = sorted(plain, key=lambda word: (-plain.degree[word], word))
    assert colours == nx.greedy_color(plain, lambda *_: order)
    shuffled = BigramGraph(word_stream(random.sample(texts, len(texts))))
    assert dict(zip(shuffled.words, shuffled.colours)) == colours


@pytest.mark.parametrize("protocol", PROTOCOLS)
@given(texts=corpora)
def test_paths_agree_with_networkx(protocol, texts):
    graph, directed, _ = both(["a b", *texts])

    def value(a, b, edge):
        return edge["weight"] if protocol.endswith("weight") else directed.degree[b]

    def total(path):
        return sum(value(a, b, directed[a][b]) for a, b in pairwise(path))

    walker = Walker(graph, protocol)
    reached = graph.within_reach(0).tolist()
    assert {graph.words[node] for node in reached} == nx.descendants(directed, "a")
    for end in reached:
        path, word = [graph.words[node] for node in walker.path(0, end)], graph.words[end]
        assert (path[0], path[-1]) == ("a", word)
        if protocol.startswith("min"):
            assert total(path) == nx.dijkstra_path_length(directed, "a", word, value)
        else:
            assert total(path) == max(map(total, nx.all_shortest_paths(directed, "a", word)))


def test_words_are_lower_cased_and_have_no_punctuation():
    stream = word_stream(["“Don’t,” said Well-Known Bob—twice... 3.5%", "", "!!!", "Ёж"])
    words = [stream.words[code] for code in stream.codes]
    assert words == ["don't", "said", "well-known", "bob", "twice", "3.5", "еж"]
    assert stream.bounds.tolist() == [0, 6, 6, 6, 7]


def test_the_pizza_corpus(shell, pizza):
    found = shell("graph", "stats", *pizza, "--json", "--out", "g.graphml").json
    expected = {"nodes": 16, "edges": 16, "colours": 3, "max_core": 2, "core_nodes": 8}
    assert found == {"documents": 3, "words": 20, **expected}
    graph = nx.read_graphml("g.graphml")
    graph = nx.relabel_nodes(graph, dict(graph.nodes.data("label")))
    assert graph["a"]["pizza"]["weight"] == 2
    assert not graph.has_edge("pizza", "i")


def test_the_core_is_written_as_a_vocabulary_and_drawn(shell, pizza):
    shell("graph", "core", *pizza, "--out", "core.txt")
    cycle = "i love eating pizza a having enjoy usually"
    assert sorted(Path("core.txt").read_text().splitlines()) == sorted(cycle.split())
    assert "•pizza" in shell("graph", "core", *pizza, "--k", 1, "--out", "core.svg").out
    assert "rains" in Path("core.svg").read_text()
    assert "the largest k is 2" in shell("graph", "core", *pizza, "--k", 3).err


@pytest.mark.parametrize("label", ["science", "sport"])
def test_a_class_of_a_workspace_is_the_same_as_its_file(samples, label):
    for options in ({}, {"stop_words": False, "tags": False}, {"terms": True}):
        stored = samples.run("graph colours", label=label, **options)
        own = samples.run("graph colours", CORPORA / f"en/{label}.jsonl", **options)
        assert stored.colouring == own.colouring and stored == own


def test_a_kept_graph_answers_alike_until_its_words_are_removed(own_samples, shell, monkeypatch):
    monkeypatch.setattr("textmine.workspace.deriving.WORTH_KEEPING", 0)
    lines = ["stats", "colours", "core", "generate --seed 1", "follows the", "compare"]
    asked = [["graph", *line.split(), "-w", own_samples.path, "--json"] for line in lines]
    first = [shell(*words).json for words in asked]
    assert first[1] == own_samples.run("graph colours").as_dict()
    with monkeypatch.context() as patch:
        patch.setattr(BigramGraph, "__init__", None)
        assert [shell(*words).json for words in asked] == first
    own_samples.remove("en-sport-01")
    assert own_samples.run("graph stats").documents == first[0]["documents"] - 1


def test_two_processes_read_the_words_that_one_does(samples, monkeypatch):
    alone = samples.run("graph vectorize", where="label!=sport")
    monkeypatch.setattr("textmine.plugins.graph.scope._WORTH_A_PROCESS", 0)
    monkeypatch.setattr("textmine.store.derived.read", lambda folder, key: None)
    assert samples.run("graph vectorize", where="label!=sport", workers=2) == alone


def test_a_class_is_named_in_any_case(samples):
    assert samples.run("graph stats", label="SPORT") == samples.run("graph stats", label="sport")
    assert samples.run("graph compare", "Sport", "sport").psi[0][1] == 1


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("stats", {}),
        ("stats", {"terms": True}),
        ("colours", {}),
        ("core", {}),
        ("generate", {"seed": 1}),
        ("follows", {"word": "the"}),
        ("vectorize", {}),
        ("vectorize", {"text": "the team won"}),
    ],
)
def test_where_makes_the_graph_of_those_documents(samples, command, options):
    whole = samples.run(f"graph {command}", lang="en", **options)
    selected = samples.run(f"graph {command}", lang="en", where="label=sport", **options)
    assert selected == samples.run(f"graph {command}", lang="en", label="sport", **options) != whole


def test_by_makes_a_graph_of_each_group(samples):
    groups = samples.run("graph stats", by="lang").groups
    assert [g.result for g in groups] == [samples.run("graph stats", lang=c) for c in ("en", "ru")]


def test_a_group_that_lacks_the_core_does_not_stop_the_others(samples):
    small, large = (samples.run("graph stats", where=w) for w in ("id=en-sport-01", "lang=ru"))
    ids = ["en-sport-01", *(entry.id for entry in samples.built.entries("ru"))]
    en, ru = samples.run("graph core", where={"id": ids}, by="lang", k=large.max_core).groups
    assert small.max_core < large.max_core and "is empty" in en.error and ru.result.words


def test_groups_are_compared_as_classes_are(samples):
    found = samples.run("graph compare", where="label=sport,weather")
    assert found == samples.run("graph compare", "sport", "weather")
    assert found == samples.run("graph compare", by="label", where="label=sport,weather")
    assert samples.run("graph compare", by="lang").corpora == ["en", "ru"]


@pytest.mark.parametrize("command", ["stats", "colours", "core", "generate", "compare"])
@pytest.mark.parametrize("options", [{"where": "label=sport"}, {"by": "label"}])
def test_the_graph_of_an_input_takes_no_selection(samples, command, options):
    with pytest.raises(UsageError, match="--by"):
        samples.run(f"graph {command}", write("a.txt", "a b"), write("b.txt", "b c"), **options)


def test_a_picture_keeps_neighbours_close_and_the_others_apart():
    ring = [(node, (node + 1) % 12) for node in range(12)]
    points = _stress_layout(14, ring)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    assert all(0.7 < distances[edge] < 1.5 for edge in ring)
    assert distances[np.triu_indices(14, 1)].min() > 0.7


def test_stop_words_go_in_every_inflection(base):
    found = base.run("graph core", text="Cats had been asleep, которые были дома", stop_words=False)
    assert sorted(found.words) == ["asleep", "cats", "дома"]


def test_colours_have_parts_of_speech_and_entities(samples):
    found = samples.run("graph colours", lang="en", out="colours.svg")
    assert sum(colour.words for colour in found.classes) == len(found.colouring)
    assert next(iter(found.classes[0].pos)) == "NOUN"
    assert found.classes[0].entities["PERSON"] > 0
    assert 0.3 < found.pos_prediction.baseline < 0.6
    assert "PERSON" in Path("colours.svg").read_text()


def test_chromatic_similarity(shell):
    texts = ["a b c", "a b c", "b a d", "x y"]
    files = [write(f"{number}.txt", text) for number, text in enumerate(texts)]
    found = shell("graph", "compare", *files, write("4.txt", "c b a z"), "--json").json
    assert found["psi"][0] == [1, 1, 0, 0, 0]
    assert found["psi"][2][4] == 1
    assert found["jaccard"][0] == [1, 1, 0.5, 0, 0.75]
    pairs = np.triu_indices(5, 1)
    psi, cosine = (np.array(found[name])[pairs] for name in ("psi", "cosine"))
    assert found["correlations"]["psi_cosine"] == pytest.approx(
        np.corrcoef(psi, cosine)[0, 1], 1e-4
    )


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_the_walker_is_seeded_and_keeps_to_bigrams_despite_dead_ends(base, protocol):
    records = [{"text": text} for text in [*PIZZA, "alone", "cut off"]]
    options = {"protocol": protocol, "seed": 1, "count": 20, "length": 50}
    found = base.run("graph generate", records, **options)
    assert found == base.run("graph generate", records[::-1], **options)
    bigrams = {pair for record in records for pair in pairwise(record["text"].lower().split())}
    for sentence in found.sentences:
        assert set() < set(pairwise(sentence.text.split())) <= bigrams


def test_the_embedding_takes_colours_from_another_corpus(shell, pizza, samples):
    colours = shell("graph", "colours", *pizza, "--no-tags", "--json").json["colouring"]
    asked = ("graph", "vectorize", "--text", "I love sushi!", "--json", "--corpus")
    assert shell(*asked, *pizza).json["vector"] == [colours["i"], colours["love"], -1]
    assert shell(*asked, samples.path).json["vector"][2] == -1
    assert [len(row["vector"]) for row in shell(*asked[:2], *pizza, "--json").lines] == [4, 10, 6]


def test_the_transformers_work_in_a_pipeline():
    rows = clone(ChromaticVectorizer(length=4)).fit(PIZZA).transform(["pizza sushi", PIZZA[1]])
    assert rows[0].tolist() == [1, -1, -2, -2]
    assert rows[1].min() >= 0
    assert CoreFilter().fit(PIZZA).transform(["The art of eating a PIZZA"]) == ["eating a pizza"]
    model = make_pipeline(CoreFilter(1, "en"), CountVectorizer(), MultinomialNB())
    assert clone(model).fit(PIZZA, [0, 1, 2]).predict(["it rains outside"]) == [1]


def test_the_bot_says_what_follows(bot):
    assert bot.reply("what usually follows million?").result.words[0].term == "pounds"
    assert bot.reply("what comes after 'per'").result.words[0].term == "cent"
    assert "zzz" in bot.reply("what usually follows zzz?").error.message


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["stats"], "there is no corpus"),
        (["stats", "--text", "?!"], "no words"),
        (["stats", "--text", "a b", "--out", "g.png"], ".graphml"),
        (["generate", "--text", "ha ha"], "no word follows another"),
        (["compare"], "from 2 to 100"),
    ],
)
def test_bad_input_is_explained(shell, words, cause):
    run = shell("graph", *words)
    assert run.code and cause in run.err
