"""Our gas diagnoser once trained: what it sees, what it answers, and when it doubts itself."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from txlib import modelfile, paths
from txlib.gases import duval, faults, rules
from txlib.gases.features import Floats, floored
from txlib.learning.perceptron import Perceptron, softmax

SHIPPED = {
    name: paths.RECORDS / "paper" / "gas-models" / f"{name}.safetensors" for name in ("default", "tc10")
}
# The probability from which a class, and failing that its family, counts as safe.
SURE_OF_CLASS, SURE_OF_FAMILY = 0.7, 0.9
ZONE_RULES = ("duval_triangle", "duval_pentagon", "iec")
SMOOTH_FEATURES = 16


def describe(gases: ArrayLike) -> Floats:
    """Sixteen smooth features of each sample, then a 1 for each zone of `ZONE_RULES` that it lies in."""
    gases = np.asfortranarray(floored(gases))
    logs, total = np.log10(gases), gases.sum(axis=1, keepdims=True)
    smooth = [
        logs - logs.mean(axis=1, keepdims=True),
        3 * np.sqrt(gases / total),
        duval.shares(gases) / 30,
        duval.centroid(gases) / 10,
        np.log10(total),
    ]
    zones = (rules.RULES[name](gases) for name in ZONE_RULES)
    return np.hstack([*smooth, *(z.codes[:, None] == np.arange(1, len(z.categories)) for z in zones)])


class Answers(NamedTuple):
    """`fault` indexes the model's classes. `strange` marks samples unlike those that it learnt from."""

    fault: NDArray[np.int64]
    confidence: Floats
    family_confidence: Floats
    strange: NDArray[np.bool_]


@dataclass(frozen=True)
class Clouds:
    """A Gaussian for each class, in log ppm: all that a model keeps of its training samples.

    `shapes` are Cholesky factors. A sample further than `reach` from every cloud is strange.
    """

    centres: Floats
    shapes: Floats
    reach: Floats

    def distance(self, gases: ArrayLike) -> Floats:
        """The Mahalanobis distance to the nearest cloud."""
        logs = np.log10(floored(gases)).T
        squares = [
            np.square(inverse @ (logs - centre[:, None])).sum(axis=0)
            for centre, inverse in zip(self.centres, np.linalg.inv(self.shapes), strict=True)
        ]
        return np.sqrt(np.min(squares, axis=0))

    def draw(self, each: int, rng: np.random.Generator) -> tuple[Floats, NDArray[np.int64]]:
        """Made-up samples of every class, and their class numbers."""
        classes = np.repeat(np.arange(len(self.centres)), each)
        scatter = self.shapes[classes] @ rng.standard_normal((len(classes), self.centres.shape[1], 1))
        return 10 ** (self.centres[classes] + scatter[..., 0]), classes


@dataclass(frozen=True)
class Diagnoser:
    """`terms` states any conditions of use that its training data carry."""

    classes: tuple[str, ...]
    perceptron: Perceptron
    clouds: Clouds
    terms: str = ""

    def logits(self, gases: ArrayLike) -> Floats:
        return self.perceptron.logits(describe(gases))

    def predict_proba(self, gases: ArrayLike) -> Floats:
        """For rows of `GASES` in ppm, the probability of each of `classes`, given that there is a fault."""
        return softmax(self.logits(gases))

    def answer(self, gases: ArrayLike) -> Answers:
        """The likeliest family first, and then the likeliest class within it."""
        chances = self.predict_proba(gases)
        families = np.array([faults.family(name) for name in self.classes])
        of_family = chances @ (families[:, None] == families)
        best = of_family.max(axis=1, keepdims=True)
        within = np.where(of_family >= best - 1e-12, chances, 0)
        strange = self.clouds.distance(gases) > self.clouds.reach
        return Answers(within.argmax(axis=1), within.max(axis=1), best[:, 0], strange)

    def predict(self, gases: ArrayLike) -> NDArray[np.str_]:
        return np.array(self.classes)[self.answer(gases).fault]

    def contents(self) -> modelfile.Contents:
        about = {"classes": list(self.classes), "terms": self.terms}
        return modelfile.Contents("gases", about, vars(self.perceptron) | vars(self.clouds))

    @classmethod
    def of(cls, contents: modelfile.Contents) -> "Diagnoser":
        perceptron = Perceptron(*(contents.arrays[field.name] for field in fields(Perceptron)))
        clouds = Clouds(*(contents.arrays[field.name] for field in fields(Clouds)))
        return cls(tuple(contents.about["classes"]), perceptron, clouds, contents.about["terms"])

    def save(self, path: Path | str) -> None:
        modelfile.write(self.contents(), Path(path))

    @classmethod
    def load(cls, model: Path | str = "default") -> "Diagnoser":
        """From a file, or one of the `SHIPPED` models by name."""
        return cls.of(modelfile.read(locate(model), "gases"))


def locate(model: Path | str) -> Path:
    return SHIPPED.get(model, Path(model)) if isinstance(model, str) else model
