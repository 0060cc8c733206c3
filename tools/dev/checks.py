"""Runs the checks, and prints a table of build by result."""

import argparse
import itertools
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import bazel
import earlier_release
import line_coverage
import machine_tests
import other_systems
import planted_faults
from builds import EMULATED_JITS, HOST, ON_LINUX, ROOT, build, is_foreign, launcher, source_files
from lint import lint
from outcome import Outcome, verdict

EVERYTHING = ["//tests/..."]
WHOLE_VM = ["//tests/matrix/...", "//tests/system/..."]
CONFORMANCE = ["//tests/matrix/..."]
DEPENDS_ON_THE_CPU = CONFORMANCE + [
    "//tests/unit/backends/...", "//tests/system/ffi/...", "//tests/system/cli:crash_test",
    "//tests/system/cli:machine_code_test", "//tests/system/insight:profile_test"]
# These are slow under qemu, and what they test is the same C on every CPU.
WORTH_EMULATING = EVERYTHING + [
    "-//tests/fuzz/heap/...", "-//tests/fuzz/image_reader/...", "-//tests/fuzz/parser/...",
    "-//tests/system/plugins:tls_test", "-//tests/system/plugins:full_stream_test"]
DETAIL_LINES = 60

Part = Callable[[], list[Outcome]]

# Slow, and with large downloads: these run only when they are named.
ON_REQUEST: dict[str, Part] = {
    "machine": machine_tests.test_on_machines,
    "compilers": other_systems.try_newer_compilers,
} if ON_LINUX else {}


def selection(full: bool, without: str, targets: list[str], usual: list[str]) -> list[str]:
    """Bazel's arguments for a build's tests; `usual` is its dose without --full."""
    without += ("" if full else " full") + ("" if ON_LINUX else " linux")
    tags = [f"-{tag}" for tag in without.split()]
    return (["--config=full"] if full else []) + [
        f"--test_tag_filters={','.join(tags)}", "--", *(targets if full else usual)]


def exchange_images() -> list[Outcome]:
    """An image that one build saved in mid-computation goes on in each of the others."""
    configs = ["native", "interp"] + EMULATED_JITS
    vms = {config: launcher(config, build(config)) for config in configs}
    outcomes = []
    for writer, reader in itertools.permutations(configs, 2):
        with tempfile.TemporaryDirectory() as folder:
            script = str(ROOT / "tools/dev/save_and_resume.st")
            runs = [subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
                    for command in (vms[writer] + ["st", script], vms[reader] + ["fresnel.image"])]
        said = "".join(run.stdout + run.stderr for run in runs)
        good = said == "saved 333338333350000\nresumed 333338333350000\n"
        outcomes.append(verdict("images move between builds", "", f"{writer} to {reader}", good,
                                said))
    return outcomes


def try_packages() -> list[Outcome]:
    outcomes = []
    for config in ["native"] + EMULATED_JITS:
        done = subprocess.run(
            [ROOT / "tools/package/check.sh", config, *launcher(config, ROOT)[:-1]],
            text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        outcomes.append(verdict("packages", "", f"{config} packages", not done.returncode,
                                done.stdout))
    return outcomes


def parts(full: bool) -> dict[str, Part]:
    def tests(column: str, config: str, without: str, usual: list[str]) -> Part:
        without += "" if is_foreign(config) else " emulated"
        arguments = selection(full, without, EVERYTHING, usual)
        return lambda: bazel.test(column, f"--config={config}", *arguments)

    def sanitised() -> list[Outcome]:
        # The multi-gigabyte cases would not fit beside the sanitiser's shadow memory.
        arguments = selection(False, "nosan emulated", EVERYTHING, EVERYTHING)
        if not ON_LINUX:
            return bazel.test("asan", "--config=asan", *arguments)
        return line_coverage.test_and_measure("asan", *arguments)

    table: dict[str, Part] = {
        "lint": lambda: lint(source_files()),
        "native": tests(HOST, "native", "", EVERYTHING),
        "interp": tests("interp", "interp", "jit", WHOLE_VM),
    }
    if ON_LINUX and HOST != "arm64":
        table["arm64"] = tests("arm64", "arm64", "native", WORTH_EMULATING)
    if "riscv64" in EMULATED_JITS:
        table["riscv64"] = tests("riscv64", "riscv64", "native large_pages", DEPENDS_ON_THE_CPU)
    table |= {"exchange": exchange_images, "packages": try_packages}
    if ON_LINUX:
        table["ppc64le"] = tests("ppc64le", "ppc64le", "native jit", CONFORMANCE)
    table |= {"asan": sanitised, "tsan": lambda: bazel.test("tsan", "--config=tsan", *EVERYTHING)}
    if ON_LINUX:
        table |= {"musl": lambda: other_systems.test_on_musl(full),
                  "macos": other_systems.compile_for_macos, "faults": planted_faults.plant_each}
    if full:
        table["release"] = earlier_release.open_stored_data
    if ON_LINUX and full:
        table["clang"] = lambda: bazel.test(
            "clang", "--config=clang", *selection(False, "emulated", EVERYTHING, EVERYTHING))
    return table


def cell(outcomes: list[Outcome]) -> str:
    if not outcomes:
        return "-"
    if any(outcome.failed for outcome in outcomes):
        return "FAILED"
    count = sum(outcome.passed for outcome in outcomes)
    text = outcomes[0].figure or f"{count} ok"
    skips = sum(outcome.skipped for outcome in outcomes)
    return text if not skips else f"{text}, {skips} skipped" if count else "skipped"


def print_table(outcomes: list[Outcome]) -> None:
    columns = list(dict.fromkeys(each.column for each in outcomes if each.column))
    by_build = sorted({each.row for each in outcomes if each.column})
    others = list(dict.fromkeys(each.row for each in outcomes if not each.column))
    width = max(len(row) for row in by_build + others) + 2
    print("\n" + " " * width + "".join(f"{column:>10}" for column in columns))
    for row in by_build:
        cells = [cell([each for each in outcomes if (each.row, each.column) == (row, column)])
                 for column in columns]
        print(f"{row:{width}}" + "".join(f"{text:>10}" for text in cells))
    print()
    for row in others:
        print(f"{row:{width}}{cell([each for each in outcomes if each.row == row]):>10}")


def print_details(outcome: Outcome) -> None:
    lines = outcome.details.splitlines()
    if len(lines) > DETAIL_LINES:
        lines[DETAIL_LINES // 3:-2 * DETAIL_LINES // 3] = ["[...]"]
    word = "FAILED" if outcome.failed else "SKIPPED"
    print(f"== {word}: {outcome.name} {outcome.column}", *lines, sep="\n   ")


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev test", description=__doc__)
    parser.add_argument("part", nargs="*",
                        help=f"only these, of: {', '.join(parts(True) | ON_REQUEST)}")
    parser.add_argument("--full", action="store_true",
                        help="the whole matrix, the largest cases, clang, and a release's images")
    parser.add_argument("--no-skips", action="store_true", help="fail a check that lacks its tool")
    parser.add_argument("--times", action="store_true",
                        help="list the slowest tests: scripts by CPU time, the rest by the clock")
    options = parser.parse_args()
    usual = parts(options.full)
    available = usual | ON_REQUEST
    for name in set(options.part) - set(available):
        parser.error(f"no part is named '{name}' here; there are: {', '.join(available)}")

    outcomes: list[Outcome] = []
    for name in options.part or usual:
        start = time.monotonic()
        print(f"{name}...", end=" ", flush=True)
        try:
            found = available[name]()
        except (SystemExit, subprocess.TimeoutExpired) as error:
            found = [verdict(name, "", name, False, f"could not finish: {error}")]
        print(f"{time.monotonic() - start:.0f} s")
        for outcome in found:
            outcome.failed += outcome.skipped and options.no_skips
            if outcome.failed or outcome.skipped:
                print_details(outcome)
        outcomes += found

    for outcome in sorted(outcomes, key=lambda each: -each.seconds)[:40 if options.times else 0]:
        print(f"{outcome.seconds:6.1f} s  {outcome.name} {outcome.column}")
    print_table(outcomes)
    failed = sum(outcome.failed for outcome in outcomes)
    print(f"\n{sum(outcome.passed for outcome in outcomes)} passed, {failed} failed")
    return failed > 0


if __name__ == "__main__":
    sys.exit(main())
