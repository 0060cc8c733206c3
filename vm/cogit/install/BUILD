load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "install",
    visibility = [
        "//tests:__subpackages__",
        "//vm/cli:__pkg__",
    ],
    deps = [
        "//vm/cogit",
        "//vm/cogit/baseline",
        "//vm/cogit/stubs",
        "//vm/cogit/tiering",
    ],
)
