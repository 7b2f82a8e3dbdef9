"""A classifier: naive Bayes on terms, with scikit-learn.

textmine classify new.txt --plugin examples/naive_bayes.py --classifier naive-bayes
"""

from collections.abc import Callable, Sequence

from textmine.api import Document, classifier


@classifier
def naive_bayes(documents: Sequence[Document]) -> Callable[[Document], dict[str, float]]:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    counts = CountVectorizer(analyzer=lambda document: document["terms"]["term"])
    model = make_pipeline(counts, MultinomialNB(alpha=0.1))
    model.fit(documents, [document.label for document in documents])
    return lambda document: dict(zip(model.classes_, model.predict_proba([document])[0]))
