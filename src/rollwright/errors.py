"""The two ways a request fails: it cannot be used, or the rules say no."""

from collections.abc import Iterable
from typing import NamedTuple


class RollwrightError(Exception):
    """A failure that the user can mend: a summary, and a line for each cause."""

    def __init__(self, summary: str, details: Iterable[str] = ()) -> None:
        super().__init__(summary)
        self.summary = summary
        self.details = list(details)

    def __str__(self) -> str:
        return "\n  ".join([self.summary, *self.details])


class InvalidError(RollwrightError):
    """The input cannot be used: an unknown name, malformed dice, a broken file."""


class Violation(NamedTuple):
    """One broken rule, and the trait that breaks it if there is just one."""

    text: str
    trait: str | None = None


class IllegalError(RollwrightError):
    """The input is understood, and the rules say no."""

    def __init__(self, summary: str, violations: Iterable[Violation] = ()) -> None:
        self.violations = list(violations)
        super().__init__(summary, (violation.text for violation in self.violations))
