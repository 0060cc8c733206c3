load("//tools:rules.bzl", "fresnel_library", "fuzzer", "unit_tests")

fresnel_library(
    name = "target",
    testonly = True,
    srcs = ["image_reader_fuzzer.c"],
    deps = ["//tests/unit/memory:world"],
)

unit_tests(deps = [":target"])

fuzzer(deps = [":target"])
