load("//tools:rules.bzl", "fresnel_library")

[fresnel_library(
    name = "codec_%d" % interface,
    srcs = ["codec.c"],
    local_defines = ["JPEG_INTERFACE=%d" % interface],
    deps = [
        "//platform",
        "//vm/plugins/surface",
        "//vm/primitives:support",
        "@system//:jpeg_headers",
    ],
) for interface in [
    62,
    80,
]]

fresnel_library(
    name = "jpeg",
    srcs = ["jpeg_plugin.c"],
    hdrs = [],
    visibility = ["//vm/plugins:__subpackages__"],
    deps = [
        ":codec_62",
        ":codec_80",
    ],
    alwayslink = True,
)
