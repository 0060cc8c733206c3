load("//tools:rules.bzl", "unit_tests")

unit_tests(
    tags = ["threads"],
    deps = [
        "//tests/unit/memory:world",
        "//vm/snapshot",
    ],
)
