load("//tools:rules.bzl", "unit_tests")

unit_tests(deps = ["//vm/cli:command_line"])
