"""Negation, and the tone of texts, terms and selections."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from textmine.toolkit.arrays import bounds_of, encode


def negated(language, *sentences):
    tokens = [token for sentence in sentences for token in sentence]
    scope = language.negation.scope(*encode(tokens), bounds_of([*map(len, sentences)]))
    return [token for token, inside in zip(tokens, scope) if inside]


@pytest.mark.parametrize(
    ("lang", "text", "scope"),
    [
        ("en", "It is n't very good , I think", "very good"),
        ("en", "Not cheap but tasty", "cheap"),
        ("en", "not only cheap", ""),
        ("en", "far from perfect", "perfect"),
        ("ru", "Не рекомендую . Не удобно , не выгодно", "рекомендую удобно выгодно"),
        ("ru", "Быстро , претензий нет", "претензий"),
        ("ru", "жаль нет банкоматов", "банкоматов"),
        ("sr", "nije dobro", ""),
    ],
)
def test_a_negator_governs_the_rest_of_its_clause(base, lang, text, scope):
    assert negated(base.language(lang), text.split()) == scope.split()


@given(
    st.lists(
        st.lists(st.sampled_from(["не", "нет", "было", "только", "но", ",", "банк", "никаких"]))
    )
)
def test_no_scope_crosses_a_sentence(base, sentences):
    russian = base.language("ru")
    apart = [token for sentence in sentences for token in negated(russian, sentence)]
    assert negated(russian, *sentences) == apart
