load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "baseline",
    visibility = ["//vm/cogit/install:__pkg__"],
    deps = [
        "//platform",
        "//vm/cogit",
        "//vm/cogit/objects",
        "//vm/cogit/stubs",
    ],
)
