"""How far a sampled figure can be trusted."""

from math import sqrt
from statistics import NormalDist
from typing import NamedTuple


class Interval(NamedTuple):
    low: float
    high: float


def z_score(comparisons: int = 1) -> float:
    """Standard errors that noise passes one time in twenty, among so many comparisons together."""
    return NormalDist().inv_cdf(1 - 0.025 / max(comparisons, 1))


Z95 = z_score()


def wilson(hits: int, samples: int) -> Interval:
    """Wilson's 95% interval for a share. At zero hits it still has a width."""
    z2 = Z95 * Z95
    centre = (hits + z2 / 2) / (samples + z2)
    margin = Z95 * sqrt(hits * (samples - hits) / max(samples, 1) + z2 / 4) / (samples + z2)
    return Interval(centre - margin if hits else 0.0, centre + margin if hits < samples else 1.0)


def paired_error(only_first: int, only_second: int, pairs: int) -> float:
    """The standard error of a difference in shares between matched samples (Agresti and Min)."""
    changed, total = only_first + only_second + 1, pairs + 2
    return sqrt(changed - (only_second - only_first) ** 2 / total) / total


def unpaired_error(*sides: tuple[int, int]) -> float:
    """The same for separate samples, each as hits and size (Agresti and Caffo)."""
    return sqrt(sum((hits + 1) * (size - hits + 1) / (size + 2) ** 3 for hits, size in sides))
