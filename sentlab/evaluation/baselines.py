"""What a neural model has to beat. All are scikit-learn estimators: `fit(texts, labels)`."""

from typing import Any

from sentlab.text import tokenise


def majority() -> Any:
    """Always answers the training data's commonest class."""
    from sklearn.dummy import DummyClassifier

    return DummyClassifier(strategy="most_frequent")


def tfidf_svm(tokeniser: Any = tokenise) -> Any:
    """A linear SVM on the TF-IDF weights of words and pairs of words."""
    from sklearn.svm import LinearSVC

    return _on_tfidf(LinearSVC(random_state=0), tokeniser)


def tfidf_ridge(tokeniser: Any = tokenise) -> Any:
    """Ridge regression on the same features as `tfidf_svm`."""
    from sklearn.linear_model import Ridge

    return _on_tfidf(Ridge(), tokeniser)


def _on_tfidf(model: Any, tokeniser: Any) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline

    features = TfidfVectorizer(
        tokenizer=tokeniser,
        token_pattern=None,
        lowercase=False,
        ngram_range=(1, 2),
        sublinear_tf=True,
    )
    return make_pipeline(features, model)
