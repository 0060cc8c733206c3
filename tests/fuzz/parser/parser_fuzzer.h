#ifndef TESTS_FUZZ_PARSER_PARSER_FUZZER_H_
#define TESTS_FUZZ_PARSER_PARSER_FUZZER_H_

#include <stddef.h>
#include <stdint.h>

// How many compilations have succeeded.
extern size_t parser_fuzzer_compiled_count;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif  // TESTS_FUZZ_PARSER_PARSER_FUZZER_H_
