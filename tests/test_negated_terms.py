import pytest

import textmine


def spelt(branches):
    return {term for branch in branches for term in (branch.term, *spelt(branch.neighbours))}


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        (
            "Не рекомендую. Не удобно, не выгодно, не быстро.",
            {"не рекомендовать", "не удобный", "не выгодный", "не быстро"},
        ),
        (
            "Нет мобильного приложения. У меня претензий нет.",
            {"нет мобильного приложения", "нет претензий"},
        ),
        (
            "I don't recommend it. Not really good, no refund.",
            {"not recommend", "not good", "no refund"},
        ),
    ],
)
def test_a_negated_term_is_a_term_of_its_own_with_no_neighbours(base, text, terms):
    assert spelt(base.portrait(text=text).terms) == terms


def test_stored_and_typed_texts_share_their_negations():
    texts = [
        "The seat was not comfortable.",
        "The seat was comfortable.",
        "No legroom on this plane.",
    ]
    workspace = textmine.build([{"id": str(n), "text": t} for n, t in enumerate(texts)], lang="en")
    assert {b.term for b in workspace.portrait("0").terms} == {"seat", "not comfortable"}
    nearest = workspace.related(text="It is not comfortable.").documents[0]
    assert (nearest.id, nearest.shared) == ("0", ["not comfortable"])
