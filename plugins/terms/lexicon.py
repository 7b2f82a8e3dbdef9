"""The lexicon: a corpus's terms, the spellings of each, and the corpus as a stream of them."""

from functools import partial

from textmine.api import BASE, Artifact, Corpus, builder
from textmine.artifacts import Lexicon
from textmine.toolkit.spelling import fold
from textmine.toolkit.strings import Strings
from textmine.toolkit.tally import Tally

from .counting import counted
from .editing import edited
from .phrases import scored_phrases
from .uses import Uses


@builder(provides="lexicon", requires=("tokens", "terms", "network", BASE), edits=True)
def lexicon(corpus: Corpus, *, phrase_count: int = 3, phrase_score: float = 0.45) -> Artifact:
    """Count the terms, and join the pairs that NPMI scores as phrases."""
    if phrase_count < 1 or not -1 <= phrase_score <= 1:
        raise ValueError("phrase_count must be at least 1, and phrase_score from -1 to 1")
    addition = corpus.addition()
    past = corpus.previous("lexicon") if addition is not None else {}
    if addition is not None and past and (found := edited(past, corpus, addition)):
        return found
    uses, attested = Uses(corpus, corpus.network()), Tally({}, "attested")
    are_phrases = partial(scored_phrases, uses, least=phrase_count, threshold=phrase_score)
    found, _ = counted(corpus, uses, are_phrases, Lexicon({}))
    attested.add(*uses.attested({*map(fold, Strings(found, "terms"))}.__contains__))
    return {**found, **attested.packed()}
