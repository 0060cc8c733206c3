"""Runs Bazel, and turns what it reports into outcomes."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import unquote, urlparse

from builds import ROOT
from outcome import Outcome, verdict

_ROWS = {"unit": "unit tests", "system": "system tests", "fuzz": "fuzzers"}
# How cmocka and SUnit count their cases.
_CASES = re.compile(r"^\[  PASSED  \] (\d+) test|^\d+ run, (\d+) passe", re.MULTILINE)
# What bash's `times` prints at the end of a system test.
_TIME = re.compile(r"\b(\d+)m(\d+\.\d{3})s\b")


def run(*arguments: str, folder: Path = ROOT, program: str = "bazel") -> tuple[bool, str]:
    done = subprocess.run([program, *arguments], cwd=folder, text=True, errors="replace",
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT)
    return done.returncode == 0, done.stdout


def share_work() -> str:
    return f"--disk_cache={os.environ.get('FRESNEL_SHARED_WORK', '')}"


def _row(label: str) -> str:
    folder, name = label.split(":")
    kind = folder.split("/")[3]
    return f"conformance: {name}" if kind == "matrix" else _ROWS.get(kind, kind)


def outcome_of(label: str, column: str, good: bool, log: str) -> Outcome:
    outcome = verdict(_row(label), column, label, good, log)
    if good:
        outcome.passed = sum(int(a or b) for a, b in _CASES.findall(log)) or 1
    return outcome


def test(column: str, *arguments: str, folder: Path = ROOT) -> list[Outcome]:
    """An outcome for each test, and one more if something did not build."""
    with tempfile.NamedTemporaryFile("r") as events:
        good, output = run("test", "--keep_going", "--test_output=summary", "--noshow_progress",
                           share_work(),
                           f"--build_event_json_file={events.name}", *arguments, folder=folder)
        reports = [json.loads(line) for line in events]
    outcomes = []
    for report in (each for each in reports if "testResult" in each):
        label, result = report["id"]["testResult"]["label"], report["testResult"]
        log = "".join(Path(unquote(urlparse(file["uri"]).path)).read_text(errors="replace")
                      for file in result.get("testActionOutput", []) if file["name"] == "test.log")
        outcome = outcome_of(label, column, result["status"] == "PASSED",
                             f"{result['status']}\n{log}")
        outcome.seconds = (sum(60 * int(m) + float(s) for m, s in _TIME.findall(log))
                           or int(result.get("testAttemptDurationMillis", 0)) / 1000)
        outcomes.append(outcome)
    all_passed = not any(outcome.failed for outcome in outcomes)
    if not outcomes or not good and (all_passed or "ERROR: " in output):
        outcomes.append(verdict("build", column, "build", False, output))
    return outcomes
