load("//tools:rules.bzl", "fresnel_library", "unit_test", "unit_tests")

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

unit_test(
    name = "shared_marking_test",
    tags = ["threads"],
    deps = [":world"],
)

unit_tests(
    exclude = ["shared_marking_test.c"],
    deps = [
        ":world",
        "//platform",
    ],
)
