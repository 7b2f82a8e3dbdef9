"""Each document's significant terms: the first level of its portrait."""

import numpy as np

from textmine.analysis.arrays import owners
from textmine.analysis.portraits import significance, specificity
from textmine.api import Artifact, Corpus, builder


@builder(provides="portraits", requires=("lexicon", "space"))
def portraits(corpus: Corpus) -> Artifact:
    """Weigh every document's terms."""
    from scipy.sparse import csr_array

    lexicon, space = corpus.artifact("lexicon"), corpus.artifact("space")
    if not space:
        return {}
    stream, size = lexicon["stream"], len(lexicon["counts"])
    counts = csr_array(
        (np.ones(len(stream), np.int32), (owners(lexicon["bounds"]), stream)), (len(corpus), size)
    )
    holders = np.bincount(counts.indices, minlength=size)
    specific = specificity(holders, len(corpus), space["general"], lexicon["kinds"].tolist())
    weights = significance(counts.data, specific[counts.indices])
    document = owners(counts.indptr)
    weights /= np.sqrt(np.bincount(document, weights**2))[document]
    return {
        "documents": len(corpus),
        "specificity": specific,
        "bounds": counts.indptr,
        "terms": counts.indices,
        "counts": counts.data,
        "weights": weights,
    }
