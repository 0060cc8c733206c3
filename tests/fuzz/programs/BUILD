load("//tools:rules.bzl", "system_tests")

system_tests(
    data = glob([
        "*.py",
        "*/*.st",
    ]) + ["//image:kernel"],
    tags = ["jit"],
)
