load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "plugin",
    visibility = ["//image:__pkg__"],
    deps = [
        "//image/compiler",
        "//vm/primitives:support",
        "//vm/runtime",
    ],
    alwayslink = True,
)
