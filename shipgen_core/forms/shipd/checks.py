"""Feasible, sound and fair: three grades, each of which includes the one before."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ...errors import ShipGenError
from ...geometry.arrays import Array, Mask
from . import fair, feasible, sound
from .form import Form
from .parameters import SHIPD_LENGTH, as_hulls

Grade = Literal["feasible", "sound", "fair"]
GRADES: tuple[Grade, ...] = ("feasible", "sound", "fair")
RULES = feasible.RULES + sound.RULES + fair.RULES
RULE_COUNT = {"feasible": 49, "sound": 49 + len(sound.RULES), "fair": len(RULES)}
TOLERANCE = 1e-9
_CHUNK = {"feasible": 8000, "sound": 4096, "fair": 512}  # hulls whose temporaries fit the cache


def _tabulate(hulls: Array, grade: Grade, kind: type, store: Callable[..., object]) -> np.ndarray:
    """(n, rules), filled by `store(values, out)` for each rule and chunk of hulls."""
    table: np.ndarray = np.empty((RULE_COUNT[grade], len(hulls)), dtype=kind)
    for start in range(0, len(hulls), _CHUNK[grade]):
        rows = slice(start, start + _CHUNK[grade])
        form = Form(hulls[rows], SHIPD_LENGTH)
        modules = (feasible, sound, fair)[: GRADES.index(grade) + 1]
        for rule, values in enumerate(v for module in modules for v in module.excess(form)):
            store(values, table[rule, rows])
    return table.T


def excess(hulls: Array, grade: Grade) -> Array:
    """(n, rules): by how much each of the grade's RULES is broken; negative where it holds."""
    return _tabulate(hulls, grade, float, np.positive)


def broken(hulls: Array, grade: Grade) -> Mask:
    """(n, rules): which of the grade's RULES each hull breaks. An undefined value breaks one."""
    return ~_tabulate(hulls, grade, bool, lambda values, out: np.less_equal(values, TOLERANCE, out))


def passes(hulls: Array, grade: Grade) -> Mask:
    """(n,): which hulls reach the grade. Dearer checks see only those that pass the cheaper."""
    passed = np.logical_not(broken(hulls, "feasible").any(axis=1))
    if grade != "feasible":
        passed[passed] = ~broken(hulls[passed], grade).any(axis=1)
    return passed


def constraints(hulls: ArrayLike) -> Array:
    """Ship-D's 49 constraint values, (n, 49), at LOA = 10. Above 1e-9 is a violation."""
    return excess(as_hulls(hulls), "feasible")


@dataclass(frozen=True)
class Violation:
    """A broken rule. `index` is its place among Ship-D's 49, or None if it is not one of them."""

    grade: Grade
    index: int | None
    message: str
    parameters: tuple[str, ...]
    fault: str  # the message, without the parameters


@dataclass(frozen=True)
class Verdict:
    """A hull's grades, and the violations of the first grade that it misses."""

    feasible: bool
    sound: bool
    fair: bool
    violations: tuple[Violation, ...]


def _violation(number: int) -> Violation:
    grade = next(grade for grade in GRADES if number < RULE_COUNT[grade])
    names = tuple(RULES[number].parameters.split())
    message = f"{RULES[number].fault} ({', '.join(names)})"
    return Violation(
        grade, number if grade == "feasible" else None, message, names, RULES[number].fault
    )


_VIOLATIONS = [_violation(number) for number in range(len(RULES))]


def check(hulls: ArrayLike) -> list[Verdict]:
    """Grade each hull, and say what is wrong with it."""
    verdicts = []
    for row in broken(as_hulls(hulls), "fair"):
        found = [_VIOLATIONS[number] for number in row.nonzero()[0].tolist()]
        reached = GRADES.index(found[0].grade) if found else len(GRADES)
        first = tuple(violation for violation in found if violation.grade == found[0].grade)
        verdicts.append(Verdict(reached > 0, reached > 1, reached > 2, first))
    return verdicts


def unsound(hulls: Array) -> dict[int, str]:
    """Why each row that has no surface to measure or mesh has none."""
    rows = np.flatnonzero(~passes(hulls, "sound"))
    return {
        int(row): "the hull is not sound: " + "; ".join(v.message for v in verdict.violations)
        for row, verdict in zip(rows, check(hulls[rows]), strict=True)
    }


def as_sound_hulls(values: ArrayLike) -> Array:
    """(n, 45) hulls, refusing the first that is not sound."""
    hulls = as_hulls(values)
    for row, reason in unsound(hulls).items():
        raise ShipGenError(f"row {row}: {reason}")
    return hulls


def as_sound_hull(values: ArrayLike) -> Array:
    """(1, 45), for what is made of one hull at a time."""
    hulls = as_sound_hulls(values)
    if len(hulls) != 1:
        raise ShipGenError(f"give one hull at a time, not {len(hulls)}")
    return hulls
