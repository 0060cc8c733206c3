#ifndef TESTS_FUZZ_WARM_UP_WARM_UP_FUZZER_H
#define TESTS_FUZZ_WARM_UP_WARM_UP_FUZZER_H

#include <stddef.h>
#include <stdint.h>

extern size_t warm_up_accepted_count;

// The data is a file but for its checksum, which would stop nearly every input.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t data_size);

#endif
