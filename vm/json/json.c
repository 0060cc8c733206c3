#include "vm/json/json.h"

JsonFunctions json;

static OptionalLibrary library = {
    .purpose = "JSON",
    .stem = "libcjson",
    .versions = {"1"},
    .debian = "libcjson1",
    .fedora = "cjson",
    .homebrew = "cjson",
    OPTIONAL_TABLE(json, JSON_FUNCTIONS),
};

bool json_load(void) { return optional_library_load(&library); }
