// Pharo's number literals: 12, 16r1F, 1e3, 1e-3, 1.5e10, 2r1.1, 3.14s2.
#ifndef IMAGE_COMPILER_NUMBER_H_
#define IMAGE_COMPILER_NUMBER_H_

#include "image/compiler/literal.h"
#include "image/compiler/source.h"

// Also bounds an exponent, which stands for as many digits.
enum { NUMBER_DIGIT_LIMIT = 10000 };

// Reads the number whose first digit is at `offset`, and moves `offset` past it.
Literal *number_scan(Job *job, const Source *source, size_t *offset, bool is_negative);

#endif  // IMAGE_COMPILER_NUMBER_H_
