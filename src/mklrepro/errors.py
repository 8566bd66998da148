"""Faults that the user can mend. The command line prints them without a traceback."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

PREFIX = "mklrepro: error: "


class InputError(ValueError):
    """A file, a setting or an argument is wrong; the message names which."""


def nearest(name: object, allowed: Iterable[object]) -> str:
    """A sentence that offers the allowed names most like `name`, or else lists them."""
    names = [str(option) for option in allowed]
    folded = {option.casefold(): option for option in names}
    close = [folded[match] for match in get_close_matches(str(name).casefold(), folded)]
    if close:
        return f"Did you mean {' or '.join(map(repr, close))}?"
    return f"Choose from: {first_few(names, 30)}."


def first_few(names: Sequence[str], count: int) -> str:
    return ", ".join([*names[:count], "..."] if len(names) > count else names)


def damaged(path: object, fault: str) -> InputError:
    """For a file that the workflow wrote."""
    return InputError(f"{path} is damaged: {fault}. Delete it, and run the same command again.")


def message(error: BaseException) -> str:
    """Python's own `MemoryError` has no words."""
    if isinstance(error, MemoryError) and not str(error):
        return "There is not enough memory. Use fewer rows or columns, or fewer cores at once."
    return str(error)
