load("//tools:rules.bzl", "fresnel_library")

genrule(
    name = "page_source",
    srcs = [
        "page.html",
        "page.js",
    ],
    outs = ["page_source.c"],
    cmd = """embed() { echo "const unsigned char $$1[] = {"; od -An -v -tu1 "$$2" | sed 's/[0-9][0-9]*/&,/g'; echo "0};"; }
        { embed page_html $(location page.html); embed page_js $(location page.js); } >$@""",
)

fresnel_library(
    name = "report",
    srcs = glob(["*.c"]) + ["page_source.c"],
    visibility = [
        "//tests:__subpackages__",
        "//vm/insight:__subpackages__",
    ],
    deps = [
        "//platform/xxh3",
        "//vm/json",
    ],
)
