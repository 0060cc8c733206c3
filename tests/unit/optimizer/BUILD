load("//tools:rules.bzl", "fresnel_library", "unit_tests")

fresnel_library(
    name = "graphs",
    testonly = True,
    srcs = ["graphs.c"],
    deps = [
        "//tests/unit",
        "//vm/cogit/optimizer/ir:parser",
        "//vm/cogit/optimizer/passes",
    ],
)

unit_tests(deps = [
    ":graphs",
    "//backends:selected",
])
