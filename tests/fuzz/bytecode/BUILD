load("//tools:rules.bzl", "fresnel_library", "fuzzer", "unit_tests")

fresnel_library(
    name = "target",
    testonly = True,
    srcs = ["bytecode_fuzzer.c"],
    deps = ["//tests/unit/bytecode:sample"],
)

unit_tests(deps = [":target"])

fuzzer(deps = [":target"])
