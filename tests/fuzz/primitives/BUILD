load("//tools:rules.bzl", "system_tests", "unit_test")

system_tests(data = glob(["*/*.st"]) + [
    "fuzz.sh",
    "//tests/conformance:sources",
])

# For a long run: bazel run --config=asan //tests/fuzz/primitives:operand_fuzzer -- 1000 1000000
unit_test(
    name = "operand_fuzzer",
    args = [
        "1",
        "20",
    ],
    deps = ["//tests/unit/primitives:machine"],
)
