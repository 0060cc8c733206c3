load("//tools:rules.bzl", "unit_tests")

unit_tests(deps = [
    "//backends:selected",
    "//vm/cogit/tiering",
])
