"""What an earlier release stored must open in today's build."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import bazel
from builds import CACHE, HOST, ROOT, build
from outcome import Outcome, verdict

RELEASE = "8037285"
_ROW = f"opens what {RELEASE} saved"
_KEEP = """Smalltalk at: #Kept put: { 100 factorial. 0.1. 'caf\u00e9'. #symbol. WeakArray new: 1 }.
    Object compile: 'kept ^ Kept first / 98 factorial'. 0"""
_DEEP = """| sum | sum := [ :n | n = 0
    ifTrue: [ Smalltalk saveAs: 'deep'. 0 ] ifFalse: [ (sum value: n - 1) + 1 ] ].
    sum value: 50000"""

# The release's arguments, then each of today's runs with what it must print.
_CASES: dict[str, tuple[list[str], list[tuple[list[str], str]]]] = {
    "a save in a hot loop": (
        ["st", str(ROOT / "tools/dev/save_and_resume.st")],
        [(["fresnel.image"], "resumed 333338333350000\n")]),
    "a save in a deep stack": (["eval", _DEEP], [(["deep.image"], "50000\n")]),
    "objects and methods, saved again": (
        ["eval", "--save", _KEEP],
        [(["check-image", "fresnel.image"], "Checksum:      none"),
         (["fresnel.image", "eval", "--save", "nil kept"], "9900\n"),
         (["check-image", "fresnel.image"], "Checksum:      matches"),
         (["fresnel.image", "eval", "Kept third size + Kept second"], "4.1\n")]),
    "benchmark results": (
        ["bench", "--small", "--repeats=2", "--warm-up=0", "--runs=1", "--json=results.json",
         "Sudoku"],
        [(["compare", "results.json", "results.json"], "Sudoku")]),
}


def _built_release() -> Path | str:
    """The release's VM, built once, or what went wrong."""
    binary = CACHE / "releases" / f"{RELEASE}-{HOST}"
    if binary.exists():
        return binary
    with tempfile.TemporaryDirectory() as name:
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
        subprocess.run(["tar", "-x", "-C", name], input=archive.stdout, check=True)
        good, output = bazel.run("build", folder=Path(name), program=f"{name}/dev")
        bazel.run("clean", "--expunge", folder=Path(name))
        if not good:
            return output
        binary.parent.mkdir(parents=True, exist_ok=True)
        Path(shutil.copy(f"{name}/out/native/fresnel", binary.with_suffix(".new"))).rename(binary)
    return binary


def open_stored_data() -> list[Outcome]:
    if not shutil.which("git") or not bazel.run("cat-file", "-e", RELEASE, program="git")[0]:
        return [Outcome(_ROW, "", _ROW, skipped=True,
                        details=f"this checkout lacks the commit {RELEASE}")]
    release = _built_release()
    if isinstance(release, str):
        return [verdict(_ROW, "", f"building {RELEASE}", False, release)]
    today = build("native")
    outcomes = []
    for name, (storing, openings) in _CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            good, said = bazel.run(*storing, folder=Path(folder), program=str(release))
            for arguments, expected in openings:
                has_opened, output = bazel.run(*arguments, folder=Path(folder), program=str(today))
                good = good and has_opened and expected in output
                said += output
        outcomes.append(verdict(_ROW, "", name, good, said))
    return outcomes
