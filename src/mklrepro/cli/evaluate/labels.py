"""From a table's labels to a model's classes."""

import numpy as np

from mklrepro.errors import InputError, first_few, nearest
from mklrepro.reading.labelled import counted, labels_of
from mklrepro.reading.spelling import match
from mklrepro.reading.table import RawTable


def class_numbers(
    raw: RawTable, target: str, classes: list[str], positive: str | None
) -> tuple[np.ndarray, list[str]]:
    """Each row's place among the model's classes, or −1 if it has no label; and what was merged."""
    labels = labels_of(raw, target)
    names = list(labels.categories)
    if positive is not None and len(classes) > 2:
        raise InputError(f"--positive needs a model of two classes, and this has {len(classes)}.")
    if positive is None and classes[0] == f"not {classes[-1]}":
        positive = classes[-1]
    if positive is None:
        if unknown := [name for name in names if match(name, classes) is None]:
            way_out = " Declare it with --missing if it is no outcome."
            way_out += " --positive renames the positive class." if len(classes) == 2 else ""
            raise InputError(
                f"{raw.path}: {target!r} has the label {unknown[0]!r}, but the model's classes are"
                f" {first_few(classes, 10)}.{way_out}"
            )
        places = [classes.index(match(name, classes) or "") for name in names]
    elif (chosen := match(positive, names)) is None:
        raise InputError(f"{target!r} has no class {positive!r}. {nearest(positive, names)}")
    elif match(chosen, classes) == classes[0]:
        raise InputError(f"The model's positive class is {classes[1]!r}, and not {chosen!r}.")
    else:
        places = [int(name == chosen) for name in names]
    merges = []
    for k, name in enumerate(classes):
        own = [j for j, place in enumerate(places) if place == k]
        listed = counted(names, labels.codes, own) or "absent"
        print(sentence := f"The model's class {name!r} is {listed}.")
        merges += [sentence] if len(own) > 1 else []
    return np.append(places, -1)[labels.codes], merges
