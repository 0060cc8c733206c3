exports_files(
    ["soak.py"],
    visibility = ["//tests:__subpackages__"],
)
