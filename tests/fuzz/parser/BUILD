load("//tools:rules.bzl", "fresnel_library", "fuzzer", "unit_tests")

fresnel_library(
    name = "target",
    testonly = True,
    srcs = ["parser_fuzzer.c"],
    deps = [
        "//image/compiler",
        "//vm/bytecode",
    ],
)

unit_tests(
    data = ["//image:kernel"],
    deps = [":target"],
)

fuzzer(deps = [":target"])
