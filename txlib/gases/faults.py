"""The faults that gases can show, and their families."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

FAULTS = ("PD", "D1", "D2", "T1", "T2", "T3")
# The IEC TC 10 cases do not say which of the two.
T1_OR_T2 = "T1/T2"
LABELS = (*FAULTS[:5], T1_OR_T2, FAULTS[5])
NORMAL = "normal"
FAMILIES = {"P": "partial discharge", "D": "discharge", "T": "thermal"}


def family(fault: str) -> str:
    return FAMILIES[fault[0]]


def merged(faults: Iterable[str]) -> NDArray[np.str_]:
    """In the five classes of the IEC TC 10 cases."""
    return np.array([T1_OR_T2 if fault in ("T1", "T2") else fault for fault in faults])


def classes_in(labels: Iterable[str]) -> tuple[str, ...]:
    """The classes that these labels can teach. T1/T2 is a class only where no label tells the two apart."""
    present = set(labels)
    if T1_OR_T2 in present and present & {"T1", "T2"}:
        present = (present - {T1_OR_T2}) | {"T1", "T2"}
    return tuple(label for label in LABELS if label in present)


def allowed(labels: Iterable[str], classes: Sequence[str]) -> NDArray[np.bool_]:
    """For each label, which of the classes agree with it."""
    parts = [set(name.split("/")) for name in classes]
    rows = {label: [bool(part & set(label.split("/"))) for part in parts] for label in LABELS}
    return np.array([rows[label] for label in labels], dtype=bool).reshape(-1, len(classes))
