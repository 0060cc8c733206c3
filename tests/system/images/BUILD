load("//tools:rules.bzl", "system_test")

system_test(name = "refusal_test")

system_test(name = "save_test")

system_test(name = "rescue_test")

system_test(name = "checksum_test")

system_test(
    name = "in_place_test",
    tags = ["linux"],
)

# The unit tests kill a save at each of its steps on every build.
system_test(
    name = "kill_test",
    size = "large",
    tags = ["native"],
)

system_test(
    name = "damage_test",
    size = "large",
    data = ["damage.py"],
)
