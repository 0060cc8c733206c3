"""The share of the lines of vm/ and backends/ that the tests reach, from gcov."""

import json
import shutil
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import bazel
from builds import ROOT
from outcome import Outcome, verdict

LEAST_PERCENT = 90
MEASURED = ("vm/", "backends/")


def read_lines(objects: Path, counters: Path) -> dict[str, dict[int, bool]]:
    """For each file and line, whether any program ran it. A file with no counters ran nowhere."""
    notes = []
    for note in objects.rglob("*.gcno"):
        # Bazel leaves the notes of deleted sources behind.
        source = note.relative_to(objects).parts
        package = ROOT.joinpath(*source[:source.index("_objs")])
        if note.with_suffix(".o").exists() and any(package.rglob(note.name.split(".")[0] + ".c")):
            notes.append(counters / note.relative_to(objects))
            notes[-1].parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(note, notes[-1])
    output = subprocess.run(["gcov", "--json-format", "--stdout", *notes], cwd=counters,
                            capture_output=True, text=True).stdout
    reached: dict[str, dict[int, bool]] = defaultdict(lambda: defaultdict(bool))
    for unit in output.splitlines():
        for file in json.loads(unit)["files"]:
            name = file["file"].removeprefix("/proc/self/cwd/").removeprefix("./")
            is_measured = name.startswith(MEASURED) and (ROOT / name).exists()
            for line in file["lines"] if is_measured else []:
                reached[name][line["line_number"]] |= line["count"] > 0
    return reached


def test_and_measure(column: str, *arguments: str) -> list[Outcome]:
    """Runs tests in the `coverage` configuration, and adds the verdict on their reach."""
    with tempfile.TemporaryDirectory() as counters:
        # A program writes its counters to /proc/self/cwd/bazel-out/CONFIG/bin/...
        outcomes = bazel.test(column, "--config=coverage", f"--test_env=GCOV_PREFIX={counters}",
                              "--test_env=GCOV_PREFIX_STRIP=6", *arguments)
        reached = read_lines((ROOT / "bazel-bin").resolve(), Path(counters))
    missed = {name: sorted(line for line in lines if not lines[line])
              for name, lines in reached.items()}
    total = sum(len(lines) for lines in reached.values())
    percent = 100 - 100 * sum(map(len, missed.values())) / total if total else 0
    worst = sorted(missed, key=lambda name: -len(missed[name]))
    summary = [f"{name}: missed {len(missed[name])} of {len(reached[name])}" for name in worst]
    (ROOT / "out").mkdir(exist_ok=True)
    (ROOT / "out/coverage.txt").write_text("".join(
        f"{text}: {' '.join(map(str, missed[name]))}\n" for name, text in zip(worst, summary)))
    outcome = verdict("lines reached", column, "coverage", percent >= LEAST_PERCENT, "\n".join(
        [f"{percent:.1f}% is under {LEAST_PERCENT}%; see out/coverage.txt", *summary[:15]]))
    outcome.figure = f"{percent:.1f}%"
    return outcomes + [outcome]
