"""The result of one check."""

from dataclasses import dataclass


@dataclass
class Outcome:
    row: str
    column: str
    name: str
    passed: int = 0
    failed: int = 0
    skipped: bool = False
    details: str = ""
    seconds: float = 0
    figure: str = ""  # shown in the table, in place of the count


def verdict(row: str, column: str, name: str, good: bool, details: str = "") -> Outcome:
    return Outcome(row, column, name, int(good), int(not good), details=details)


def skipped(row: str, column: str, name: str, tool: str) -> Outcome:
    return Outcome(row, column, name, skipped=True, details=f"{tool} is not installed")
