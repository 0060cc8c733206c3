load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "builder",
    visibility = [
        "//image:__subpackages__",
        "//tests:__subpackages__",
        "//vm/cli:__pkg__",
    ],
    deps = [
        "//image/compiler",
        "//vm/snapshot:file_header",
    ],
)
