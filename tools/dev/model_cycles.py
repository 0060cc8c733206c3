"""Estimates the cycles that ARM64 cores would take, with llvm-mca's models of them.

Each program runs warm under qemu, and stretches of what it executes go through the models, which
know each core's pipelines and latencies. They assume that every branch is predicted and every load
hits the cache, and that no load waits for a store.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from builds import build, emulator
from compare import COUNTED, WARM_UP, build_counter, output_of

CORES = ["neoverse-n1", "neoverse-v2", "apple-m1"]
STRETCHES, STRETCH_LENGTH = 199, 250
HOTTEST_LINES = 150

# Name: (options, what is made once, what is run). Each runs its sequence about 100,000 times.
SEQUENCES: dict[str, tuple[list[str], str, str]] = {
    "send, baseline": (["--tier=baseline"], "nil", "23 benchFib"),
    "send, optimised": ([], "nil", "23 benchFib"),
    "send, many classes": (
        [], "(Collection withAllSubclasses collect: [ :each | each basicNew ]) asArray",
        "100000 // it size timesRepeat: [ it do: [ :each | each species ] ]"),
    "allocation": ([], "Array new: 1", """1000 timesRepeat: [ | list |
                       1 to: 100 do: [ :i | list := i -> list ]. it at: 1 put: list ]"""),
    "barrier": ([], "Array new: 100000",
                "| young | young := Object new. 1 to: 100000 do: [ :i | it at: i put: young ]"),
}


def llvm(tool: str, arguments: list[str], text: str) -> str:
    done = subprocess.run([f"{tool}-19", *arguments], input=text, text=True, capture_output=True)
    if done.returncode:
        sys.exit(f"{done.stderr}dev: {tool} failed")
    return done.stdout


def disassemble(words: set[str]) -> dict[str, str]:
    ordered = list(words)
    text = "\n".join(" ".join(f"{byte:#x}" for byte in reversed(bytes.fromhex(word)))
                     for word in ordered)
    lines = llvm("llvm-mc", ["--disassemble", "--triple=aarch64", f"--mcpu={CORES[0]}"],
                 text).splitlines()[1:]
    instructions = [" ".join(line.split("//")[0].split()) for line in lines]
    return dict(zip(ordered, filter(None, instructions), strict=True))


def sample(vm: Path, plugin: Path, name: str) -> tuple[float, list[tuple[str, str]]]:
    """The instructions of one warm run, and the address and text of those sampled."""
    options, subject, work = SEQUENCES.get(
        name, ([], "nil", f"(Benchmark named: '{name}') new runSmall"))

    def executed(runs: int, arguments: str) -> int:
        # The C library picks its routines by the CPU, and each model must know their instructions.
        command = [*emulator("arm64"), "-cpu", CORES[0], "-plugin", f"{plugin}{arguments}", str(vm),
                   "--stress=in-line", *options, "eval",
                   f"| it | it := {subject}. {runs} timesRepeat: [ {work} ]"]
        said = output_of(*command)
        return int(said.split("instructions executed:")[1])

    before = executed(WARM_UP, "")
    counted = executed(WARM_UP + COUNTED, "") - before
    file = plugin.with_name("samples")
    every = counted // STRETCHES | 1
    executed(WARM_UP + COUNTED,
             f",from={before},every={every},length={STRETCH_LENGTH},samples={file}")
    lines = [line.split() for line in file.read_text().splitlines()]
    texts = disassemble({word for _, word in lines})
    return counted / COUNTED, [(address, texts[word]) for address, word in lines]


def cycles_per_instruction(core: str, trace: list[tuple[str, str]]) -> float:
    said = llvm("llvm-mca", ["--mtriple=aarch64", f"--mcpu={core}", "--iterations=1",
                             "--call-latency=1", "--all-views=false", "--summary-view",
                             "--skip-unsupported-instructions=lack-sched"],
                "\n".join(text for _, text in trace))
    figures = dict(re.findall(r"^(Instructions|Total Cycles): +(\d+)", said, re.MULTILINE))
    return int(figures["Total Cycles"]) / int(figures["Instructions"])


def print_hottest(trace: list[tuple[str, str]]) -> None:
    for (address, text), count in sorted(Counter(trace).most_common(HOTTEST_LINES)):
        print(f"  {count / len(trace):6.2%}  {address}  {text}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev model-cycles", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these programs")
    parser.add_argument("--vm", type=Path, help="this ARM64 binary, and build none")
    parser.add_argument("--hottest", action="store_true", help="list the code that ran most")
    options = parser.parse_args()
    vm = options.vm or build("arm64")
    benchmarks = output_of(*emulator("arm64"), vm, "bench", "--list").split()
    for name in set(options.names) - {*SEQUENCES, *benchmarks}:
        parser.error(f"no program is named '{name}'; there are: {[*SEQUENCES, *benchmarks]}")

    def print_row(name: str, figures: list[float]) -> None:
        print(f"{name:20}" + "".join(f"{figure / 1000:14,.0f}" for figure in figures), flush=True)

    print(f"{'Thousands':20}" + "".join(f"{title:>14}" for title in ["instructions", *CORES]))
    rows = {}
    with tempfile.TemporaryDirectory() as scratch:
        plugin = build_counter(Path(scratch))
        for name in options.names or [*SEQUENCES, *benchmarks]:
            count, trace = sample(vm, plugin, name)
            rows[name] = [count] + [count * cycles_per_instruction(core, trace) for core in CORES]
            print_row(name, rows[name])
            if options.hottest:
                print_hottest(trace)
    if not options.names:
        columns = zip(*(rows[name] for name in benchmarks))
        print_row("Benchmarks' mean", [statistics.geometric_mean(column) for column in columns])


if __name__ == "__main__":
    main()
