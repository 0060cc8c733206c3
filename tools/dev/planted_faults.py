"""Checks the tests: each fault here, planted in a copy of the tree, must turn one red."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import bazel
from builds import EMULATED_JITS, HOST, ROOT, source_files
from outcome import Outcome, verdict


@dataclass
class Fault:
    name: str
    file: str
    right: str  # stands once in the file
    wrong: str
    test: str
    config: str = "native"


FAULTS = [
    Fault("x86_64 compares unsigned", "backends/x86_64/lower_comparisons.c",
          "[LIR_LT] = X64_L,", "[LIR_LT] = X64_B,", "//tests/matrix:baseline", "x86_64"),
    Fault("the write barrier marks no card", "vm/memory/object/barrier.c",
          "*card == 0 ? barrier_card_for_only(slot) : CARD_WHOLE;", "0;",
          "//tests/matrix:interpreter"),
    Fault("machine code has no write barrier", "vm/cogit/objects/barrier.c",
          "lir_call(lir, lir_pointer(stubs->remember));", "(void)stubs;",
          "//tests/matrix:baseline"),
    Fault("the write barrier ignores a marking", "vm/memory/object/barrier.h",
          "(barrier_notices(barrier, value))", "(barrier_is_young(barrier, value))",
          "//tests/fuzz/heap:heap_fuzzer"),
    Fault("bulk stores ignore a marking", "vm/memory/object/barrier.c",
          "barrier_notices(", "barrier_is_young(", "//tests/unit/memory:cycle_test"),
    Fault("machine code ignores a marking", "vm/cogit/objects/barrier.c",
          "barrier.noticed_size", "barrier.young_size", "//tests/system/memory:cycles_test"),
    Fault("the evacuator does not hear of tenured objects", "vm/memory/collector/scavenger.c",
          "UNLIKELY(scavenger->reports_tenured)", "false", "//tests/unit/memory:cycle_test"),
    Fault("inline caches outlive a redefinition", "vm/runtime/sends/lookup.c",
          "  send_sites_unlink_selector(vm, selector);", "", "//tests/matrix:baseline"),
    Fault("a row hides that its primitive writes", "vm/primitives/indexing.c",
          "{61, at_put, 2, 3, MAY_READ | MAY_WRITE_ELEMENTS,", "{61, at_put, 2, 3, MAY_READ,",
          "//tests/matrix:effects"),
    Fault("the optimiser keeps a load across a store", "vm/cogit/optimizer/passes/memory.c",
          "return is_apart ? LEAVES_ALONE : MAY_CHANGE;", "return is_apart ? 0 : LEAVES_ALONE;",
          "//tests/unit/optimizer:numbering_test"),
    Fault("a loop does not see another process's write", "vm/cogit/optimizer/passes/hoisting.c",
          "  add_rechecks(&h);", "  (void)add_rechecks;", "//tests/matrix:compile-at-once"),
    Fault("the optimiser boxes one float twice", "vm/cogit/optimizer/build/paths/floats.c",
          "if (node_is_float_with_identity(node)) state_replace(b, node, box);", "",
          "//tests/matrix:compile-at-once"),
    Fault("the deoptimiser makes one float two", "vm/cogit/optimizer/deopt/deoptimize.c",
          "if (r->float_locations[i] == location) return r->floats[i];", "",
          "//tests/matrix:compile-at-once"),
    Fault("the marker lets an instance's class die", "vm/memory/collector/marker.c",
          "heap_visit(&marker->visitor, &heap->class_table[class_index]);", "(void)marker;",
          "//tests/unit/memory:heap_test"),
    Fault("the compactor moves pinned objects", "vm/memory/collector/compactor.c",
          "BLOCK_SHIFT] = BLOCK_STAYS;", "BLOCK_SHIFT] = 0;", "//tests/unit/memory:collector_test"),
    Fault("code is not flushed", "platform/posix/code_pages.c",
          "code_pages_flush(at, size);", "", "//tests/unit/backends:zone_test"),
    Fault("arm64 misaligns sp", "backends/arm64/lowering.c",
          "ENTRY_FRAME_SIZE = 16 +", "ENTRY_FRAME_SIZE = 24 +",
          "//tests/unit/backends:arm64_encoding_test"),
    Fault("arm64 uses x18", "backends/arm64/registers.c",
          "X(28)\n#define FLOATS", "X(18)\n#define FLOATS",
          "//tests/unit/backends:arm64_encoding_test"),
    Fault("arm64 shifts in zeros", "backends/arm64/lowering.c",
          "[LIR_SAR] = A64_ASRV,", "[LIR_SAR] = A64_LSRV,", "//tests/matrix:baseline", "arm64"),
    Fault("riscv64 uses tp", "backends/riscv64/registers.c", "X(t6, 31)", "X(tp, 4)",
          "//tests/unit/backends:riscv64_encoding_test", "riscv64"),
    Fault("riscv64 flushes for one thread", "platform/linux/code_flush.c",
          "ALL_THREADS = 0", "ALL_THREADS = 1", "//tests/unit/backends:zone_test", "riscv64"),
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
    outcomes = bazel.test("", f"--config={config}", "--test_timeout=90", fault.test, folder=tree)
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
                    if fault.config in (HOST, "native", *EMULATED_JITS)]
        finally:
            bazel.run("clean", "--expunge", folder=tree)
