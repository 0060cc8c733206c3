// Listings through Capstone, which is loaded on first use, for CPUs whose instructions are words.
#ifndef BACKENDS_CAPSTONE_DESCRIBE_H
#define BACKENDS_CAPSTONE_DESCRIBE_H

#include <capstone/capstone.h>

// As backend_disassemble. A program names only one CPU; CS_ARCH_MAX is one that Capstone lacks.
size_t capstone_describe(cs_arch cpu, cs_mode mode, const uint8_t *bytes, size_t count,
                         uintptr_t address, char *text, size_t capacity);

#endif
