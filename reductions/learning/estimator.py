"""The learners behind scikit-learn's interface, without needing scikit-learn."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from instances.errors import InputError
from reductions.learning.training import learn


@dataclass(eq=False)
class Classifier:
    """The parameters are those of `learn`. After `fit`, ``result_`` holds what it returned.

    >>> Classifier("2-term-dnf").fit([[0, 1], [1, 0], [1, 1]], [1, 1, 0]).predict([[1, 1]])
    array([0])
    """

    name: str = "threshold"
    k: int | None = None
    method: str | None = None
    shorten: bool | None = None
    engine: str = "auto"
    timeout: float | None = None
    seed: int = 0

    def fit(self, X: Any, y: Any) -> Self:
        """X holds zeros and ones. Of two labels other than 0 and 1, the greater counts as 1."""
        labels = np.asarray(y)
        classes = np.unique(labels)
        if labels.dtype.kind in "biuf" and np.isin(classes, (0, 1)).all():
            classes = np.array([0, 1], labels.dtype)
        if len(classes) != 2 or (classes != classes).any():
            raise InputError(f"y must hold two different labels, not {classes.tolist()!s:.80}")
        self.result_ = learn(data=X, labels=labels == classes[1], **self.get_params())
        self.classes_, self.model_ = classes, self.result_.model
        self.hypothesis_, self.n_features_in_ = self.model_.hypothesis, np.shape(X)[1]
        return self

    def predict(self, X: Any) -> Any:
        if not hasattr(self, "model_"):
            raise InputError("this classifier has not been fitted; call fit first")
        return self.classes_[self.model_.predict(X).view(np.uint8)]

    def score(self, X: Any, y: Any) -> float:
        """The share of the rows that are predicted rightly."""
        predicted, labels = self.predict(X), np.asarray(y)
        if labels.shape != predicted.shape:
            raise InputError(f"X has {len(predicted):,} rows, but y has the shape {labels.shape}")
        return float(np.mean(predicted == labels))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **changes: Any) -> Self:
        if unknown := changes.keys() - self.get_params().keys():
            raise InputError(f"no parameter {min(unknown)!r}; there are {list(self.get_params())}")
        vars(self).update(changes)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(multi_class=False),
            input_tags=InputTags(sparse=True),
        )
