"""The one list of what exists. The plan, the config check, `verify` and the page derive from it."""

from importlib import import_module

from mklrepro.replication.question import Question

# The folders in `questions`, in the order of the page.
_NAMES = [
    *("paper", "paper_perceptrons"),
    *("risks", "panels", "curves"),
    *("accuracy", "cohorts", "differences"),
    *("time", "memory", "scale"),
    *("kernels", "indicators", "kept", "effects"),
    "bound",
    *("order", "averaging", "gain", "mistakes", "size", "cache", "expansion", "budget", "sweep"),
    *("scenarios", "real_claims", "real_ranks", "real", "choices", "ablations"),
    *("published", "multiple_features", "projectron_size"),
    *("fits", "claims", "parts", "controls", "comparisons"),
]

QUESTIONS: dict[str, Question] = {
    name: import_module(f"{__package__}.questions.{name}").QUESTION for name in _NAMES
}
EXPERIMENTS = {name: question for name, question in QUESTIONS.items() if question.settings}
# These came after release 0.1, so a user's study may have their name. It then takes their place.
YIELDING = {"paper", "paper_perceptrons", "risks", "panels", "curves"}
