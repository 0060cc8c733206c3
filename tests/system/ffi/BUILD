load("//tools:rules.bzl", "fresnel_binary", "system_test")

system_test(
    name = "ffi_test",
    data = glob(["*/*.st"]) + [":libsample.so"],
    tags = ["threads"],
)

fresnel_binary(
    name = "libsample.so",
    testonly = True,
    srcs = ["sample.c"],
    linkshared = True,
)
