load("//tools:rules.bzl", "fresnel_binary", "system_test")

system_test(
    name = "ffi_test",
    data = glob(["*/*.st"]) + [":libsample.so"],
    tags = ["threads"],
)

system_test(name = "libgit2_test")

fresnel_binary(
    name = "libsample.so",
    testonly = True,
    srcs = ["sample.c"],
    linkshared = True,
)
