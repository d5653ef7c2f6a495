"""What the guess asks when two readings are close."""

from typing import Any

from miner.engine.errors import MinerError

Answer = tuple[str, dict[str, Any]]  # a description, and the keywords for `load`

AS_TABLE: Answer = ("Each line is a row of its own, and each column an attribute", {"layout": "table"})


class AmbiguousLayout(MinerError):
    """A wrong guess would go unnoticed. Each of `choices` is a description and the keywords for `load`."""

    def __init__(self, problem: str, choices: list[Answer]) -> None:
        ways = [f"{words} ({', '.join(f'{k}={v!r}' for k, v in keys.items())})" for words, keys in choices]
        super().__init__("\n- ".join([f"{problem} Choose one:", *ways]))
        self.problem = problem
        self.choices = choices

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problem, self.choices)
