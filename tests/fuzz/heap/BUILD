load("//tools:rules.bzl", "unit_test")

# For a long run: bazel run --config=asan //tests/fuzz/heap:heap_fuzzer -- 1000 100000
unit_test(
    name = "heap_fuzzer",
    args = [
        "1",
        "12",
    ],
    tags = ["threads"],
    deps = ["//tests/unit/memory:world"],
)
