"""What `train` and `adapt` hand back: a model, and how it did on what it had not seen."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from txlib.errors import TxlibError

FOLDS = 3
Model = TypeVar("Model", covariant=True)


@dataclass(frozen=True)
class Fitted(Generic[Model]):
    """`right` says, for each of `labels`, whether a model trained without that item named it.

    `before` says the same of the model that was adapted. `items` is "samples" or "events".
    """

    model: Model
    labels: NDArray
    right: NDArray[np.bool_]
    items: str
    notes: list[str]
    before: NDArray[np.bool_] | None = None

    @property
    def accuracy(self) -> float:
        return float(self.right.mean()) if len(self.right) else float("nan")

    def __str__(self) -> str:
        if not len(self.right):
            return "\n".join(
                [f"Too few labelled {self.items} to hold any out, so there is no score.", *self.notes]
            )
        of = {label: self.right[self.labels == label] for label in np.unique(self.labels)}
        lines = [
            f"Accuracy on held-out {self.items}: {self.accuracy:.1%} ({self.right.sum()} of {len(self.right)})",
            "By fault: " + ", ".join(f"{label} {right.sum()} of {len(right)}" for label, right in of.items()),
        ]
        if self.before is not None:
            lines.append(f"Before adapting: {self.before.mean():.1%}")
        return "\n".join(lines + self.notes)


def choice(method: str | None, methods: Collection[str], default: str) -> str:
    if method is not None and method.lower() not in methods:
        raise TxlibError(
            f"There is no method {method!r} for this kind of model. Choose {', '.join(methods)}."
        )
    return (method or default).lower()
