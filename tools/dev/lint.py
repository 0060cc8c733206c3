"""./dev lint [FILE...]: formatters, linters, and the rules of the tree."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from builds import CACHE, ON_LINUX, ROOT, find_tool, source_files
from outcome import Outcome, skipped, verdict

MOST_LINES = 800
TIDY_BATCH = 8
PORT_CONDITIONAL = re.compile(
    r"^\s*#\s*(if|elif).*__((aarch64|arm64|x86_64|powerpc64|APPLE|linux)__|riscv)", re.MULTILINE)
TIDY_FLAGS = ["-std=gnu11", "-D_GNU_SOURCE", "-I.", "-Itests/unit/platform/kqueue", "-w"]


def kind(path: Path) -> str:
    if path.name in ("BUILD", "WORKSPACE"):
        return ".bzl"
    if not path.suffix:
        with open(ROOT / path, "rb") as file:
            return ".sh" if re.match(rb"#!.*sh\b", file.readline()) else ""
    return path.suffix


def run_tool(name: str, batches: list[list[str]]) -> Outcome:
    # Other versions of the two C tools disagree with Debian's, and only Linux has all headers.
    tool = find_tool(name) if ON_LINUX or not name.startswith("clang") else None
    if not tool:
        return skipped("lint", "", name, name)

    def run(arguments: list[str]) -> str:
        done = subprocess.run([str(tool), *arguments], cwd=ROOT, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        output = re.sub(r"\d+ warnings? generated\.\n", "", done.stdout)
        return output or f"{name} failed\n" if done.returncode else ""

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        findings = "".join(pool.map(run, batches))
    return verdict("lint", "", name, not findings, findings)


def check_tree_rules(c_files: list[str]) -> Outcome:
    findings = ""
    for name in c_files:
        text = (ROOT / name).read_text()
        if text.count("\n") > MOST_LINES:
            findings += f"{name}: over {MOST_LINES} lines; a file has one job\n"
        if name.startswith(("vm/", "image/")) and PORT_CONDITIONAL.search(text):
            findings += f"{name}: only backends/ and platform/ may test the CPU or the system\n"
    return verdict("lint", "", "tree rules", not findings, findings)


def lint(files: list[Path]) -> list[Outcome]:
    def of_kind(*kinds: str) -> list[str]:
        return [str(file) for file in files if kind(file) in kinds]

    def once(options: list[str], names: list[str]) -> list[list[str]]:
        return [options + names] if names else []

    c_files, python = of_kind(".c", ".h"), of_kind(".py")
    # The macOS files need Apple's headers; the macOS build checks them.
    units = [name for name in of_kind(".c") if not name.startswith("platform/macos/")]
    python_folders = sorted({os.path.dirname(name) for name in python})
    commands = {
        "clang-format": once(["--dry-run", "-Werror"], c_files),
        "clang-tidy": [["--quiet", *units[i:i + TIDY_BATCH], "--", *TIDY_FLAGS]
                       for i in range(0, len(units), TIDY_BATCH)],
        "shellcheck": once(["--format=gcc"], of_kind(".sh", ".bash")),
        "buildifier": once(["-mode=check", "-lint=warn"], of_kind(".bzl")),
        "flake8": once([], python),
        "mypy": [["--strict", f"--cache-dir={CACHE}/mypy", folder] for folder in python_folders],
    }
    outcomes = [run_tool(name, batches) for name, batches in commands.items() if batches]
    return outcomes + [check_tree_rules(c_files)]


def main() -> int:
    files = source_files()
    chosen = [Path(os.path.relpath(Path(name).resolve(), ROOT)) for name in sys.argv[1:]]
    for path in chosen:
        if not (ROOT / path).exists():
            sys.exit(f"dev: no such file: {path}")
    outcomes = lint([file for file in files if not chosen or any(map(file.is_relative_to, chosen))])
    for outcome in outcomes:
        if outcome.details:
            print(f"== {outcome.name}\n{outcome.details.rstrip()}")
    return any(outcome.failed for outcome in outcomes)


if __name__ == "__main__":
    sys.exit(main())
