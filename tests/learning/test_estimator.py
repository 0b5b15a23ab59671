import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils import estimator_checks

from reductions import InputError
from reductions.learning import Classifier

X = np.random.default_rng(0).integers(2, size=(200, 5))


@pytest.mark.parametrize("name", ["monomial", "threshold", "2-term-dnf", "2-clause-cnf", "2-cnf"])
def test_cross_validation(name):
    assert is_classifier(Classifier(name))
    assert cross_val_score(Classifier(name), X, X[:, 0] & (1 - X[:, 3]), cv=3).min() == 1


def test_a_grid_search_finds_the_number_of_terms():
    y = X[:, 0] & X[:, 1] | X[:, 2] & X[:, 3]
    search = GridSearchCV(Classifier("k-term-dnf"), {"k": [1, 2]}, cv=2).fit(X, y)
    assert (search.best_params_, search.best_score_) == ({"k": 2}, 1)
    assert (pickle.loads(pickle.dumps(search.best_estimator_)).predict(X) == y).all()


def test_words_as_labels_behind_a_sparse_encoder():
    colours = np.random.default_rng(0).choice(["red", "green", "blue"], (40, 2))
    y = np.where(colours[:, 1] == "red", "ripe", "raw")
    pipeline = make_pipeline(OneHotEncoder(), Classifier("monomial", positive="ripe"))
    pipeline.fit(colours, y)
    assert pipeline.predict(colours).tolist() == y.tolist()


def test_a_data_frame_names_the_variables():
    frame = pd.DataFrame(X, columns=list("abcde"))
    classifier = Classifier("monomial").fit(frame, frame.b & frame.e)
    assert str(classifier.model_) == "b ∧ e"
    assert classifier.score(frame[list("edcab")], frame.b & frame.e) == 1
    with pytest.raises(InputError, match="no column named 'e'"):
        classifier.predict(frame[list("abcd")])


def test_feature_names_are_those_of_the_last_fit():
    classifier = Classifier("monomial").fit(pd.DataFrame(X, columns=list("abcde")), X[:, 0])
    assert classifier.feature_names_in_.tolist() == list("abcde")
    assert not hasattr(classifier.fit(X, X[:, 0]), "feature_names_in_")


@pytest.mark.parametrize(
    "pair", [("denied", "approved"), (2, 1), (1, 0), (True, False), (1.0, -1.0)]
)
def test_the_chosen_class_is_fitted(pair):
    y = np.array(pair)[X[:, 0] & X[:, 1]]
    fitted = Classifier("monomial", positive=pair[1]).fit(X, y)
    assert (str(fitted.model_), fitted.positive_) == ("x1 ∧ x2", pair[1])
    assert fitted.predict(X).tolist() == y.tolist()
    assert fitted.classes_.tolist() == sorted(pair)
    assert Classifier("monomial", positive=pair[0]).fit(X, y).score(X, y) < 1


def test_words_need_a_choice_only_where_it_matters():
    y = np.where(X[:, 0] & X[:, 1], "approved", "denied")
    with pytest.raises(InputError, match="name it with positive="):
        Classifier("2-term-dnf").fit(X, y)
    assert Classifier("threshold").fit(X, y).score(X, y) == 1


@pytest.mark.parametrize(
    "check",
    ["check_estimators_unfitted", "check_no_attributes_set_in_init", "check_get_params_invariance",
     "check_set_params", "check_parameters_default_constructible", "check_fit1d"],
)  # fmt: skip
def test_scikit_learns_checks_that_need_no_real_valued_data(check):
    getattr(estimator_checks, check)("Classifier", Classifier())


def test_misuse():
    with pytest.raises(NotFittedError):
        Classifier().score(X, X[:, 0])
    for rows, y in [(X[:0], X[:0, 0]), (X[:, :0], X[:, 0]), ([], [])]:
        with pytest.raises(InputError, match="X is empty"):
            Classifier().fit(rows, y)
    for y in (["a", None], [1, float("nan")], pd.Series(["a", None], dtype="string")):
        with pytest.raises(InputError, match="missing"):
            Classifier().fit(X[:2], y)
    with pytest.raises(InputError, match="call fit first"):
        Classifier().predict(X)
    with pytest.raises(InputError, match="two different labels"):
        Classifier().fit(X, X.sum(axis=1))
    with pytest.raises(InputError, match="4 columns, not 5"):
        Classifier().fit(X, X[:, 0]).predict(X[:, 1:])
    with pytest.raises(InputError, match="no parameter 'depth'"):
        Classifier().set_params(depth=2)


def test_scikit_learn_is_not_needed():
    program = (
        "import sys; sys.modules['sklearn'] = None\n"
        "from reductions.learning import Classifier\n"
        "print(Classifier('clause').fit([[0], [1]], [1, 0]).predict([[1], [0]]))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "[0 1]\n", done.stderr
