"""`summary`, on the news and on made-up quotations."""

import pytest

import textmine
from textmine.errors import UsageError, WorkspaceError

REPORTED = None
# Each text with the words that Merkel or Иванов says in it.
SAID = {
    '"We will not raise taxes," said Angela Merkel.': '"We will not raise taxes,"',
    "“The budget is sound,” Merkel told reporters. “It will pass.”": (
        "“The budget is sound,” “It will pass.”"
    ),
    "'Where's the bridge?' asked Mrs. Merkel, smiling.": "'Where's the bridge?'",
    'Angela Merkel said: "Europe needs more engineers."': '"Europe needs more engineers."',
    "Angela Merkel, the chancellor, said that the harvest had failed.": REPORTED,
    "Exports will recover next spring, Angela Merkel said.": REPORTED,
    "According to Angela Merkel, the railway needs new trains.": REPORTED,
    "«Мы построим новый мост», — заявил министр Сергей Иванов.": "«Мы построим новый мост»",
    "«Урожай собран, — сказал Иванов. — Хлеба хватит всем».": "«Урожай собран, Хлеба хватит всем»",
    "Настал вечер.\n— Где моя лошадь? — тихо спросил Иванов.\n— В конюшне.": "Где моя лошадь?",
    "Сергей Иванов сказал:\n— Пора ехать домой.\nВсе встали.": "Пора ехать домой.",
    "Сергей Иванов заявил, что завод откроют весной.": REPORTED,
    "По словам Сергея Иванова, цены на бензин не вырастут.": REPORTED,
    "Школу закроют на ремонт. Об этом сообщил Сергей Иванов.": REPORTED,
}
NOT_SAID = [
    "A spokesman for Angela Merkel said that the talks were over.",
    '"You are late," Peter Brown told Angela Merkel.',
    "Angela Merkel did not say that the plan was dead.",
    "Angela Merkel's office said that the visit was off.",
    "Officials said Angela Merkel would fly to Rome.",
    '"Come here, Merkel," said Peter Brown.',
    "Помощник Сергея Иванова заявил, что встреча отменена.",
    "— Садитесь, — сказал он Иванову.",
    "— Иванов, идите сюда, — сказала Анна.",
    "Сергей Иванов не сказал, что будет дальше.",
    "— Какая глупость, — подумал Иванов.",
]


@pytest.fixture(scope="module")
def spoken(tmp_path_factory):
    records = [{"id": text, "text": text} for text in [*SAID, *NOT_SAID]]
    return textmine.build(records, workspace=tmp_path_factory.mktemp("said") / "workspace")


@pytest.fixture(scope="module")
def quotations(spoken):
    found = (spoken.summary(term=name, top=50) for name in ("Merkel", "Иванов"))
    return {quotation.id: quotation for each in found for quotation in each.quotations}


@pytest.mark.parametrize("text", SAID)
def test_a_person_is_quoted_with_their_own_words(quotations, text):
    found = quotations[text]
    assert found.words == SAID[text] and found.text == text[found.start : found.end]
    assert "Merkel" in found.speaker or "Иванов" in found.speaker


@pytest.mark.parametrize("text", NOT_SAID)
def test_what_others_said_is_not_theirs(quotations, text):
    assert text not in quotations


@pytest.mark.parametrize(
    "line, said",
    [
        ("what did Merkel say about taxes?", ['"We will not raise taxes," said Angela Merkel.']),
        ("что Иванов говорил о заводе?", ["Сергей Иванов заявил, что завод откроют весной."]),
        ("what did Merkel say about the talks?", []),
        ("что сказал Иванов о министре?", []),
    ],
)
def test_what_somebody_said_about_a_topic_is_only_their_words(spoken, line, said):
    reply = textmine.Bot(spoken).reply(line)
    assert "--speaker" in reply.line
    assert [passage.text for passage in reply.result.passages] == said


def test_a_speaker_who_is_never_quoted_is_named(spoken, shell):
    run = shell("summary", "--speaker", "Merkel", "--term", "Rome", "-w", spoken.path)
    assert run.out.startswith("no document quotes Merkel about Rome")


def test_a_document_is_summed_up_in_its_own_sentences(news, shell):
    id = news.built.entries("en")[0].id
    text, found = news.show(id).text, news.summary(id, top=2)
    assert [text[p.start : p.end] for p in found.passages] == [p.text for p in found.passages]
    assert len(found.passages) == 2 < found.sentences and not found.quotations
    shown = shell("summary", id, "--top", 2, "-w", news.path).out.splitlines()[2:]
    assert [line[4:] for line in shown] == sorted((p.text for p in found.passages), key=text.index)


def test_a_selection_is_covered_from_many_of_its_documents(samples):
    found = samples.summary(where="label=sport", lang="en").passages
    assert [p.fields["label"] for p in found] == ["sport"] * 5 and len({p.id for p in found}) == 5
    assert len({p.fields["label"] for p in samples.summary(top=8, lang="en").passages}) >= 4


def test_a_term_is_marked_in_each_sentence(news):
    found = news.summary(term="storms")
    assert (found.term, len(found.passages)) == ("storm", 5)
    for passage in found.passages:
        start, end = passage.marks[0]
        assert "storm" in passage.text[start - passage.start : end - passage.start].lower()


def test_nothing_is_said_twice(tmp_path):
    flood = "The river flooded the old town on Monday and closed the bridge."
    texts = [flood, flood, flood.replace("Monday", "Tuesday"), "Bakers sold more bread this year."]
    records = [{"id": str(number), "text": text} for number, text in enumerate(texts)]
    found = textmine.build(records, workspace=tmp_path / "workspace").summary().passages
    assert [passage.text[:9] for passage in found] == ["The river", "Bakers so"]


def test_a_long_summary_is_as_long_as_asked_and_starts_with_the_short_one(news):
    short, long = (news.summary(top=top).passages for top in (3, 60))
    assert len(long) == 60 and long[:3] == short


def test_both_languages_have_their_turn(samples):
    assert {passage.text.isascii() for passage in samples.summary().passages} == {True, False}


def test_a_term_that_no_document_has_is_named(news, shell):
    run = shell("summary", "--term", "Gorbachev", "-w", news.path)
    assert (run.code, run.out) == (0, 'no document mentions "Gorbachev"\n')


def test_a_term_that_is_a_value_of_a_field_points_to_its_documents(tmp_path):
    records = [{"author": "Barack Obama", "text": "We will rebuild our roads and bridges."}]
    found = textmine.build(records, workspace=tmp_path / "workspace").summary(term="Obama")
    assert (found.passages, found.also) == ([], ["author=Barack Obama"])


def test_an_id_that_cannot_be_meant_is_refused(news):
    with pytest.raises(WorkspaceError, match='--term "storm"'):
        news.summary("storm")
    first = news.built.entries("en")[0]
    with pytest.raises(UsageError, match="is not among the documents"):
        news.summary(first.id, where=f"id!={first.id}")
