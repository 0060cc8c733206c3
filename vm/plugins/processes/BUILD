load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "processes",
    visibility = ["//vm/plugins:__pkg__"],
    deps = [
        "//platform",
        "//vm/plugins/files",
        "//vm/primitives:support",
    ],
    alwayslink = True,
)
