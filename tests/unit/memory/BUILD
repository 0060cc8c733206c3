load("//tools:rules.bzl", "fresnel_library", "unit_tests")

fresnel_library(
    name = "world",
    testonly = True,
    srcs = ["world.c"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//vm/memory",
        "//vm/snapshot",
    ],
)

unit_tests(
    tags = ["threads"],
    deps = [
        ":world",
        "//platform",
    ],
)
