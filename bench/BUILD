filegroup(
    name = "sources",
    srcs = glob(["*/*.st"]),
    visibility = ["//visibility:public"],
)
