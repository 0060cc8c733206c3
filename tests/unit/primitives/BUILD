load("//tools:rules.bzl", "fresnel_library", "unit_tests")

fresnel_library(
    name = "machine",
    testonly = True,
    srcs = ["machine.c"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//image:builtin",
        "//vm/plugins",
        "//vm/primitives",
        "//vm/primitives:support",
    ],
)

unit_tests(
    deps = [
        ":machine",
        "@system//:gmp",
    ],
)
