"""What the perceptron experiments declare alike. Imports nothing heavy."""

from mklrepro.protocol.settings import Count, Rows, Section

# Names in `method_settings`.
PLAIN, KERNEL, CACHED = (
    "kernel_perceptron",
    "averaged_kernel_perceptron",
    "cached_kernel_perceptron",
)
# Without and with averaging.
PAIRS = {"linear": ("perceptron", "averaged_perceptron"), "kernel": (PLAIN, KERNEL)}

SECTION = "The perceptron experiments"
KEYS = ("dataset", "method", "repeat")
TIMINGS = ("seconds", "predict_seconds")
LIMIT = (
    "The language data are synthetic, with pair effects by construction, which favours a kernel of"
    " degree 2."
)


class Repeats(Section):
    repeats: Count = 10


class RepeatsAndRows(Repeats):
    rows: Rows = 2000
