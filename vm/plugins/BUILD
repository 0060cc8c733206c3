load("//tools:rules.bzl", "fresnel_library")

# The modules that fit one file are here; the others have a folder each.
fresnel_library(
    name = "plugins",
    visibility = [
        "//tests:__subpackages__",
        "//vm/cli:__pkg__",
    ],
    deps = [
        "//platform",
        "//vm/plugins/balloon",
        "//vm/plugins/bitblt",
        "//vm/plugins/ffi",
        "//vm/plugins/files",
        "//vm/plugins/jpeg",
        "//vm/plugins/large_integers",
        "//vm/plugins/processes",
        "//vm/plugins/sdl",
        "//vm/plugins/sockets",
        "//vm/plugins/surface",
        "//vm/plugins/tls",
        "//vm/primitives:support",
        "@system//:openssl_headers",
        "@system//:zlib_headers",
    ],
    alwayslink = True,
)
