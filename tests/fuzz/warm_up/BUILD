load("//tools:rules.bzl", "fresnel_binary", "fresnel_library", "fuzzer", "system_test", "unit_tests")

fresnel_library(
    name = "target",
    testonly = True,
    srcs = ["warm_up_fuzzer.c"],
    deps = ["//vm/cogit/optimizer/warm_up"],
)

unit_tests(deps = [":target"])

fuzzer(deps = [":target"])

fresnel_binary(
    name = "falsify",
    testonly = True,
    srcs = ["falsify.c"],
    deps = ["//vm/cogit/optimizer/warm_up"],
)

system_test(
    name = "false_facts_test",
    size = "large",
    data = [
        ":falsify",
        "//tests/matrix:sista",
    ],
    tags = [
        "jit",
        "native",
    ],
)
