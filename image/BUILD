load("//tools:rules.bzl", "fresnel_library")
load(":images.bzl", "smalltalk_image")

package(default_visibility = ["//visibility:public"])

filegroup(
    name = "kernel",
    srcs = glob(["kernel/**/*.st"]),
)

smalltalk_image(
    name = "sista",
    srcs = ["//bench:sources"],
)

smalltalk_image(
    name = "v3",
    srcs = ["//bench:sources"],
    bytecodes = "v3",
)

genrule(
    name = "builtin_source",
    srcs = [":sista"],
    outs = ["builtin.c"],
    cmd = "$(location //image/tool:embed_image) <$< >$@",
    tools = ["//image/tool:embed_image"],
    visibility = ["//visibility:private"],
)

fresnel_library(
    name = "builtin",
    srcs = ["builtin.c"],
    visibility = [
        "//tests:__subpackages__",
        "//vm/cli:__pkg__",
    ],
    deps = ["//image/plugin"],
)
