"""The Russian base vectors: navec's, which natasha installs, merged by lemma."""

import re
from collections import defaultdict

import numpy as np

from textmine.api import Artifact, Language, progress
from textmine.toolkit.lemma_vectors import ADJECTIVE, ADVERB, NOUN, VERB, WordForms, lemma_vectors
from textmine.toolkit.spelling import fold
from textmine.toolkit.twins import Senses, Twins, with_twins
from textmine.toolkit.vocabulary import Vocabulary

from .homographs import own_parses, settled
from .model import embedding
from .morphology import lemma_of, parses

_WORD = re.compile(r"[а-яё]+(-[а-яё]+)*|[a-z]+(-[a-z]+)*")
_PROPER = {"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"}
_CONTENT = {"NOUN", "ADJF", "ADJS", "VERB", "INFN", "PRTF", "PRTS", "GRND", "ADVB", "COMP", "NUMR"}
_PARTS = {"NOUN": NOUN, "INFN": VERB, "ADJF": ADJECTIVE, "ADVB": ADVERB}
_OWN_WORD = 0.15
_NAME_SENSE = 0.3
# Shares of running text from which a word is offered as an answer.
_COMMON_HEADWORD, _COMMON_NAME, _COMMON_OTHER = 1.5e-7, 7e-7, 1.5e-6


def derive(language: Language) -> Artifact:
    from wordfreq import get_frequency_dict

    navec = embedding()
    rows = [row for row, word in enumerate(navec.vocab.words) if _WORD.fullmatch(word)]
    forms = [navec.vocab.words[row] for row in rows]
    counts, written = np.array(navec.vocab.counts)[rows], get_frequency_dict("ru")
    # navec's counts are of news alone.
    frequency = (counts / counts.sum() + [written.get(form, 0) for form in forms]) / 2
    stop_words = language.stop_words
    listed: set[str] = set()
    content: set[str] = set()

    def offered(lemma: str, share: float) -> bool:
        if lemma not in listed:
            return share > _COMMON_OTHER and len(lemma) > 2 and not lemma.isascii()
        common = share > (_COMMON_HEADWORD if lemma.islower() else _COMMON_NAME)
        return common and len(lemma) > 1 and lemma in content and fold(lemma) not in stop_words

    with progress("preparing the Russian base vectors, once", 1.3 * len(forms)) as advance:
        readings = []
        for form in forms:
            readings.append(_readings(form, listed, content))
            advance(1)
        vectors = navec.pq.codes[navec.pq.qdims, navec.pq.indexes[rows]].reshape(len(rows), -1)
        own = [row for row, form in enumerate(forms) if _is_own_word(form, readings[row], listed)]
        readings = settled(forms, vectors, readings, own, written)
        derived = lemma_vectors(
            WordForms(forms, vectors, frequency, _attested(forms, readings, listed)),
            in_dictionary=listed.__contains__,
            parts=_parts,
            offered=offered,
            obscene=language.obscene,
        )
        return with_twins(derived, _twins(derived))


def _twins(base: Artifact) -> dict[str, Twins]:
    """The words that the dictionary has both as names and as common words, and the news uses so."""
    terms = list(Vocabulary(base).terms)[: len(base["weight"])]
    spellings = [*map(_spellings, terms)]
    names = np.array([term.lower() not in found for term, found in zip(terms, spellings)])
    common = np.array([found == {term.lower()} for term, found in zip(terms, spellings)])
    senses = Senses(base, names & [*map(bool, spellings)], common)
    found = {}
    for row in np.flatnonzero(~names & ~common).tolist():
        name = max(spellings[row] - {terms[row].lower()})
        own = (parse.tag for parse in own_parses(name))
        if not any(
            tag.POS == "NOUN" and _cased(name.lower(), tag.grammemes).islower() for tag in own
        ):
            continue
        if twins := senses.parted(name, base["vectors"][row], _NAME_SENSE):
            found[name] = twins
    return found


def _spellings(lemma: str) -> set[str]:
    return {_cased(lemma.lower(), parse.tag.grammemes) for parse in own_parses(lemma)}


def _readings(form: str, listed: set[str], content: set[str]) -> dict[str, float]:
    """The form's lemmas with their likelihoods, noting those of the dictionary's content words."""
    likelihoods: defaultdict[str, float] = defaultdict(float)
    spellings: dict[str, str] = {}
    for parse in parses(form):
        lemma, marks = lemma_of(parse), parse.tag.grammemes
        if "Surn" in marks and "femn" in marks and (own := parse.inflect({"nomn", "sing"})):
            lemma = own.word
        spelt = spellings.setdefault(fold(lemma), _cased(lemma, marks) if parse.is_known else lemma)
        if parse.is_known:
            listed.add(spelt)
            if parse.tag.POS in _CONTENT and not marks & {"Apro", "Patr", "Ques", "Dmns"}:
                content.add(spelt)
        likelihoods[spelt] += parse.score
    return dict(likelihoods) or {form: 1.0}


def _is_own_word(form: str, readings: dict[str, float], listed: set[str]) -> bool:
    """Whether a form is a headword itself, beside being a form of another."""
    likely = len(readings) > 1 and readings.get(form, 0) >= _OWN_WORD
    return likely and form in listed and bool(_parts(form) & (NOUN | ADVERB))


def _parts(lemma: str) -> int:
    return sum({_PARTS.get(str(parse.tag.POS), 0) for parse in own_parses(lemma)})


def _cased(lemma: str, marks: frozenset[str]) -> str:
    if "Abbr" in marks or ({"Orgn", "Fixd"} <= marks and len(lemma) < 5):
        return lemma.upper()
    return lemma.title().replace("-На-", "-на-") if marks & _PROPER else lemma


def _attested(
    forms: list[str], readings: list[dict[str, float]], listed: set[str]
) -> list[dict[str, float]]:
    """Drop the guessed lemmas that nobody has written."""
    written = set(forms)
    return [
        {lemma: p for lemma, p in found.items() if lemma in listed or lemma in written}
        or {form: 1.0}
        for form, found in zip(forms, readings)
    ]
