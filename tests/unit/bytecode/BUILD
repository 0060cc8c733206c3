load("//tools:rules.bzl", "fresnel_library", "unit_tests")

fresnel_library(
    name = "sample",
    testonly = True,
    srcs = ["sample.c"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//vm/bytecode"],
)

unit_tests(deps = [":sample"])
