load("//tools:rules.bzl", "fresnel_library")

fresnel_library(
    name = "tls",
    visibility = [
        "//tests:__subpackages__",
        "//vm/plugins:__pkg__",
    ],
    deps = [
        "//platform",
        "//vm/plugins/handles",
        "//vm/plugins/sockets",
        "//vm/primitives:support",
        "@system//:openssl_headers",
    ],
    alwayslink = True,
)
