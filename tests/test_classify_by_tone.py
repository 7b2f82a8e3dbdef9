import textmine

from .conftest import jsonl

PRAISE = [
    "Рекомендую этот банк: удобно, выгодно, быстро.",
    "Очень удобное приложение, переводы проходят быстро.",
    "Выгодный вклад и вежливые сотрудники, спасибо!",
    "Отличная карта, всем рекомендую.",
    "Кредит одобрили быстро, условия выгодные.",
]
BLAME = [
    "Ужасное обслуживание, в отделении нахамили.",
    "Списали комиссию и заблокировали карту.",
    "Навязали страховку, это обман.",
    "Банкомат зажевал деньги, поддержка молчит.",
    "Отвратительный банк, огромные очереди.",
]
DENIAL = "Не рекомендую. Не удобно, не выгодно, не быстро."


def test_denied_praise_is_blame_from_ten_labels():
    classes = {"a": PRAISE, "b": BLAME}
    workspace = textmine.build([{"text": t, "label": c} for c in classes for t in classes[c]])
    found = workspace.classify({"text": DENIAL}, {"text": DENIAL.lower().replace("не ", "")})
    assert [prediction.label for prediction in found] == ["b", "a"]


def test_classes_named_for_tones_are_the_tones(base, samples):
    texts = [
        {"text": DENIAL},
        {"text": "What a lovely crew!"},
        {"text": "The gate is on the left."},
    ]
    found = base.classify(texts, labels="positive,negative,neutral")
    assert [prediction.label for prediction in found] == ["negative", "positive", "neutral"]
    assert found[1].because == ["lovely"]
    stored = samples.classify(stored=True, labels="хорошие,плохие,нейтральные")
    assert sum(p.label == "плохие" for p in stored) == len(samples.select("tone=negative"))


def test_a_list_in_a_file_gives_several_labels():
    records = {"text": BLAME[0], "label": ["service", "staff"]}, {"text": BLAME[1], "label": []}
    assert textmine.build(jsonl("a.jsonl", *records)).status().labels == {"service": 1, "staff": 1}
