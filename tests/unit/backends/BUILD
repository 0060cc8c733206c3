load("//tools:rules.bzl", "fresnel_library", "unit_test")

fresnel_library(
    name = "model",
    testonly = True,
    srcs = ["model.c"],
    hdrs = ["model.h"],
    deps = ["//vm/cogit/lir"],
)

unit_test(
    name = "execution_test",
    deps = [
        ":model",
        "//vm/cogit/zone",
    ],
)
