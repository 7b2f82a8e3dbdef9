"""English names in the kinds of text that people bring. The sentences are model-written."""

import re
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from textmine.plugins.languages.english.candidates import Proposer
from textmine.plugins.languages.english.recogniser import LABELS, recogniser
from textmine.toolkit.arrays import bounds_of

MARKED = re.compile(r"\[(PERSON|ORG|PLACE) ([^]]+)]")


def names(base, text, column="text"):
    (annotation,) = base.annotate(text=text, lang="en")
    found = (e for e in annotation.entities if e["type"] in ("PERSON", "ORG", "PLACE"))
    return [(entity["type"], entity[column]) for entity in found]


@pytest.mark.parametrize(
    "marked",
    [
        "[PLACE OSLO] ([ORG Reuters]) - Premier [PERSON Erna Solberg] praised [ORG Telenor].",
        "[PLACE London]-based [ORG Barclays] hired [PERSON Jean-Luc Roy] from [ORG Rolls-Royce].",
        "[ORG Apple] Cuts Prices As Rivals Gain Ground In [PLACE China]",
        "Storm Leaves Thousands Without Power Across [PLACE Texas]",
        "[ORG @united] my bag is lost in [PLACE denver] again #fail",
        "just saw [PERSON taylor swift] in [PLACE #Nashville] omg",
        "Great Food And Friendly Staff. We ate at [ORG Luigi's Trattoria].",
        '"Sit down, [PERSON Tibby]," said Mrs. [PERSON Harbottle]. We drove to [PLACE Elmsworth].',
        "Attendees:\n[PERSON Marcus Feldane]\n[PERSON Zbigniew Kowalczyk]\nAction Items\n",
        'This Lease is between [ORG NORTHGATE LLC] ("Landlord") and [PERSON JANE R. OKONKWO] '
        '("Tenant"). Tenant shall pay Landlord the Rent. The Company may inspect the Premises.',
        '[PERSON Tomas Lindqvist] (the "Pledgee") signed. We notified Pledgee. Pledgee said no.',
        "The owner is [ORG NORTHGATE REALTY LLC]. [ORG Northgate] shall insure the Building.",
        "The iPhone runs Python. French and German voters like Christmas.",
        "He poured the sherry, rang the bell and, to be frank, fell asleep.",
    ],
)
def test_names_in_many_kinds_of_text(base, marked):
    assert names(base, MARKED.sub(r"\2", marked)) == MARKED.findall(marked)


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("thanks @JetBlue for the upgrade", "JetBlue"),
        ("can you ask nora whitfield about it", "Nora Whitfield"),
        ("i have an account with bank of america", "Bank of America"),
        ("The lease was signed by JANE OKONKWO on Monday.", "Jane Okonkwo"),
        ("NASA launched it.", "NASA"),
    ],
)
def test_a_normal_form_is_spelt_as_in_prose(base, text, normal):
    assert [name for _, name in names(base, text, "normal")] == [normal]


@pytest.mark.parametrize(
    ("before", "kind"),
    [
        ("Mrs. Ada Wrexley came in.", "PERSON"),
        ("Shares of Wrexley Holdings Inc. fell.", "ORG"),
        ("They live in the village of Wrexley. The road to Wrexley is long.", "PLACE"),
    ],
)
def test_the_rest_of_a_document_decides_a_doubtful_name(base, before, kind):
    assert names(base, f"{before} So much for Wrexley.")[-1] == (kind, "Wrexley")


def test_a_word_that_acts_as_a_person_is_one(base):
    text = "My clerk was late. Turkey blotted his page. I liked Turkey. Turkey took off his hat."
    assert names(base, text) == [("PERSON", "Turkey")] * 3


def test_a_title_outweighs_the_town_of_the_same_name(base):
    text = "We lived in Derby. " * 8 + "Lord Derby bowed."
    assert names(base, text) == [("PLACE", "Derby")] * 8 + [("PERSON", "Derby")]


def test_a_surname_in_the_plural_is_its_family(base):
    text = "Mr. Tewbury bowed. It was long the seat of the Tewburys."
    assert names(base, text) == [("PERSON", "Tewbury"), ("PERSON", "Tewburys")]


words = st.sampled_from(["Anna", "met", "in", "Paris", "@bbcnews", "Zzyx", "’s", "🎉", "7", "."])


@given(st.lists(st.lists(words, min_size=1, max_size=7), min_size=1, max_size=4))
def test_a_sentence_s_labels_do_not_depend_on_its_batch(sentences):
    alone = [recogniser()(sentence, bounds_of([len(sentence)])) for sentence in sentences]
    together = recogniser()(list(chain(*sentences)), bounds_of(list(map(len, sentences))))
    assert np.allclose(together, np.vstack(alone), atol=1e-4)


@given(st.lists(st.integers(1, 5), min_size=1, max_size=4), st.integers(0, 1000))
def test_candidates_never_overlap_or_cross_a_sentence_s_end(lengths, seed):
    bounds = bounds_of(lengths)
    shares = np.random.default_rng(seed).dirichlet([1] + [0.1] * 8, bounds[-1])

    def network(words, bounds):
        return shares

    network.labels = LABELS
    free = 0
    for first, candidate in enumerate(Proposer(network)(["a"] * bounds[-1], bounds)):
        if candidate:
            assert first >= free
            free = first + candidate.length
            assert free <= bounds[bounds > first][0]
            assert candidate.shares[1] == pytest.approx(shares[first:free, 5:7].sum(1).mean())


@pytest.mark.neural
def test_roberta_is_given_the_pieces_of_running_text(tmp_path):
    import transformers

    from textmine.plugins.languages.english.neural import Transformer

    name, sentence = "FacebookAI/roberta-base", ["They", "left", "Paris"]
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    config = transformers.RobertaConfig(
        vocab_size=len(tokenizer),
        hidden_size=12,
        num_hidden_layers=1,
        id2label={0: "O", 1: "B-ORG"},
    )
    transformers.RobertaForTokenClassification(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)

    network, read = Transformer(str(tmp_path)), []
    embeddings = network._model.get_input_embeddings()
    embeddings.register_forward_pre_hook(lambda _, given: read.extend(given[0].tolist()))
    network(sentence, bounds_of([3]))
    assert read == [tokenizer(" They left Paris")["input_ids"]]
