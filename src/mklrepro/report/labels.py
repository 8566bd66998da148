"""The names that readers see."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Labels:
    """A method's place in `methods` decides its colour. An unlisted name stays as it is."""

    methods: dict[str, str]
    datasets: dict[str, str]
    yardsticks: dict[str, str]

    def method(self, name: str) -> str:
        return self.methods.get(name) or self.yardsticks.get(name, name)

    def dataset(self, name: str) -> str:
        return self.datasets.get(name, name)
