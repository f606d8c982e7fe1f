"""What reaches users when their input is at fault. Interfaces tell errors apart by type."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class ShipGenError(ValueError):
    """Bad input, or a request that cannot be met. The message names the cause.

    `advice` is in the command line's words, and a panel may put its own in their place.
    """

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.advice = advice
        self.file: Path | None = None

    def advising(self, advice: str) -> str:
        """The message, with other advice."""
        message = f"{self.cause}; {advice}" if advice else self.cause
        return f"{self.file}: {message}" if self.file else message

    def __str__(self) -> str:
        return self.advising(self.advice)


class TooLarge(ShipGenError):
    """The input is past one of the stated limits on size."""


class MachineFault(ShipGenError):
    """A program, a disk or a cluster failed. That says nothing of the design that it was given."""


class NeedsFit(ShipGenError):
    """Points or faces were given where a fitted surface is needed."""


class Unsettled(ShipGenError):
    """The input cannot settle something that changes the answer. The advice names the option."""


class UnsettledUnits(Unsettled):
    """Its unit of length."""


class UnsettledUp(Unsettled):
    """Which way is up."""


class UnsettledBow(Unsettled):
    """Which end is the bow."""


class UnsettledSpacing(Unsettled):
    """Where a table's numbered stations or waterlines lie."""


@contextmanager
def naming(file: Path) -> Iterator[None]:
    """Put a file's name before whatever goes wrong with it."""
    try:
        yield
    except ShipGenError as error:
        error.file = error.file or file
        raise
