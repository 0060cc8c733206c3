load("//tools:rules.bzl", "unit_tests")

unit_tests(deps = [
    "//tests/unit/memory:world",
    "//vm/insight/heap",
])
