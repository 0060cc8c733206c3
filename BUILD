alias(
    name = "fresnel",
    actual = "//vm/cli:fresnel",
    visibility = ["//visibility:public"],
)
