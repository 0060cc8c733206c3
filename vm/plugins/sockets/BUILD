load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "sockets",
    visibility = [
        "//tests:__subpackages__",
        "//vm/plugins:__pkg__",
        "//vm/plugins/tls:__pkg__",
    ],
    deps = [
        "//platform",
        "//vm/plugins/handles",
        "//vm/primitives:support",
    ],
    alwayslink = True,
)
