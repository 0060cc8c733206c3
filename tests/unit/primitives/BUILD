load("//tools:rules.bzl", "fresnel_library", "unit_test", "unit_tests")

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

unit_test(
    name = "table_test",
    deps = [
        ":machine",
        "//backends:selected",
        "//vm/cogit/install",
        "//vm/cogit/optimizer/build/forms",
        "//vm/cogit/stubs",
        "//vm/plugins/ffi",
    ],
)

unit_tests(
    exclude = ["table_test.c"],
    deps = [
        ":machine",
        "@system//:gmp",
    ],
)
