"""Checks the tests: each fault here, planted in a copy of the tree, must turn one red."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import bazel
from builds import CACHE, HOST, ROOT, source_files
from outcome import Outcome, verdict


@dataclass
class Fault:
    name: str
    file: str
    right: str  # stands once in the file
    wrong: str
    test: str
    config: str = "native"


FAULTS: list[Fault] = [
]


def plant(fault: Fault, tree: Path) -> Outcome:
    row = "planted faults are caught"
    file = tree / fault.file
    text = file.read_text()
    if text.count(fault.right) != 1:
        return verdict(row, "", fault.name, False,
                       f"{fault.file} no longer has, exactly once: {fault.right}")
    file.write_text(text.replace(fault.right, fault.wrong))
    config = "native" if fault.config == HOST else fault.config
    outcomes = bazel.test("", f"--config={config}", f"--disk_cache={CACHE}/bazel-disk",
                          "--test_timeout=60", fault.test, folder=tree)
    file.write_text(text)
    if outcomes[-1].row == "build":
        return verdict(row, "", fault.name, False, outcomes[-1].details)
    return verdict(row, "", fault.name, any(outcome.failed for outcome in outcomes),
                   f"{fault.test} still passes")


def plant_each() -> list[Outcome]:
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder)
        for name in source_files():
            (tree / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, tree / name)
        try:
            return [plant(fault, tree) for fault in FAULTS
                    if fault.config in (HOST, "native", "arm64")]
        finally:
            bazel.run("clean", "--expunge", folder=tree)
