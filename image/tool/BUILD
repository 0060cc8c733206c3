load("//tools:rules.bzl", "fresnel_binary")

package(default_visibility = [
    "//image:__pkg__",
    "//tests:__subpackages__",
])

fresnel_binary(
    name = "build_image",
    srcs = ["build_image.c"],
    deps = ["//image/builder"],
)

fresnel_binary(
    name = "embed_image",
    srcs = ["embed_image.c"],
)
