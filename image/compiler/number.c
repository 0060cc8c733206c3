#include "image/compiler/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A number as written: digits * radix ^ exponent, with the point taken out of the digits.
typedef struct {
  Job *job;
  const Source *source;
  size_t start;
  size_t at;
  unsigned radix;
  Buffer digits;
  long exponent;
  bool is_negative;
} Numeral;

static unsigned digit_value(char c) {
  if (c >= '0' && c <= '9') return (unsigned)(c - '0');
  if (c >= 'A' && c <= 'Z') return (unsigned)(c - 'A') + 10;
  if (c >= 'a' && c <= 'z') return (unsigned)(c - 'a') + 10;
  return 99;
}

static char peek(const Numeral *n, size_t ahead) { return n->source->text[n->at + ahead]; }

static _Noreturn void fail_too_long(const Numeral *n) {
  source_fail(n->job, n->source, n->start, "the number exceeds the limit of %d digits",
              NUMBER_DIGIT_LIMIT);
}

static long scan_digits(Numeral *n) {
  long count = 0;
  for (;; n->at++) {
    if (count > 0 && peek(n, 0) == '_' && digit_value(peek(n, 1)) < n->radix) continue;
    if (digit_value(peek(n, 0)) >= n->radix) return count;
    if (n->digits.size >= NUMBER_DIGIT_LIMIT) fail_too_long(n);
    buffer_add_byte(n->job, &n->digits, (uint8_t)peek(n, 0));
    count++;
  }
}

static long scan_small_decimal(Numeral *n) {
  long value = 0;
  for (; digit_value(peek(n, 0)) < 10; n->at++) {
    value = value * 10 + digit_value(peek(n, 0));
    if (value > NUMBER_DIGIT_LIMIT) fail_too_long(n);
  }
  return value;
}

// Magnitudes are little-endian bytes with no leading zero.
static void multiply_add(Job *job, Buffer *magnitude, unsigned factor, unsigned carry) {
  for (size_t i = 0; i < magnitude->size; i++) {
    carry += magnitude->bytes[i] * factor;
    magnitude->bytes[i] = (uint8_t)carry;
    carry >>= 8;
  }
  if (carry != 0) buffer_add_byte(job, magnitude, carry);
}

static bool is_multiple(const Buffer *magnitude, unsigned divisor) {
  unsigned rest = 0;
  for (size_t i = magnitude->size; i-- > 0;) rest = (rest << 8 | magnitude->bytes[i]) % divisor;
  return rest == 0;
}

static void divide(Buffer *magnitude, unsigned divisor) {
  unsigned rest = 0;
  for (size_t i = magnitude->size; i-- > 0;) {
    rest = rest << 8 | magnitude->bytes[i];
    magnitude->bytes[i] = (uint8_t)(rest / divisor);
    rest %= divisor;
  }
  if (magnitude->size > 0 && magnitude->bytes[magnitude->size - 1] == 0) magnitude->size--;
}

static Literal *integer_from(Job *job, const Buffer *magnitude, bool is_negative) {
  if (magnitude->size <= sizeof(uint64_t)) {
    uint64_t value = 0;
    for (size_t i = magnitude->size; i-- > 0;) value = value << 8 | magnitude->bytes[i];
    if (value <= (uint64_t)LITERAL_INTEGER_MAX + is_negative) {
      return literal_integer(job, is_negative ? -(int64_t)value : (int64_t)value);
    }
  }
  return literal_bytes(job, is_negative ? LITERAL_LARGE_NEGATIVE : LITERAL_LARGE_POSITIVE,
                       (const char *)magnitude->bytes, magnitude->size);
}

// An Integer or Fraction, or a ScaledDecimal when `scale` is not negative.
static Literal *exact_value(const Numeral *n, long scale) {
  Job *job = n->job;
  Buffer numerator = {0};
  Buffer denominator = {0};
  buffer_add_byte(job, &denominator, 1);
  for (size_t i = 0; i < n->digits.size; i++) {
    multiply_add(job, &numerator, n->radix, digit_value((char)n->digits.bytes[i]));
  }
  for (long i = labs(n->exponent); i > 0; i--) {
    multiply_add(job, n->exponent > 0 ? &numerator : &denominator, n->radix, 0);
  }
  // Only factors of the radix can be common to both.
  for (unsigned factor = 2; factor <= n->radix; factor++) {
    while (is_multiple(&denominator, factor) && is_multiple(&numerator, factor)) {
      divide(&numerator, factor);
      divide(&denominator, factor);
    }
  }
  Literal *top = integer_from(job, &numerator, n->is_negative);
  Literal *bottom = integer_from(job, &denominator, false);
  if (scale < 0 && bottom->integer == 1) return top;
  Literal *ratio = literal_new(job, scale < 0 ? LITERAL_FRACTION : LITERAL_SCALED_DECIMAL);
  list_add(job, &ratio->elements, top);
  list_add(job, &ratio->elements, bottom);
  if (scale >= 0) list_add(job, &ratio->elements, literal_integer(job, scale));
  return ratio;
}

static Literal *float_value(const Numeral *n) {
  double value = 0;
  if (n->radix == 10) {
    // Without a decimal point the text means the same in every locale.
    value = strtod(job_format(n->job, "%se%ld", (const char *)n->digits.bytes, n->exponent), NULL);
  } else {
    for (size_t i = 0; i < n->digits.size; i++) {
      value = value * n->radix + digit_value((char)n->digits.bytes[i]);
    }
    if ((n->radix & (n->radix - 1)) == 0) {
      value = ldexp(value, (int)n->exponent * __builtin_ctz(n->radix));
    } else if (value != 0) {
      double power = pow(n->radix, (double)labs(n->exponent));
      value = n->exponent < 0 ? value / power : value * power;
    }
  }
  Literal *literal = literal_new(n->job, LITERAL_FLOAT);
  literal->real = n->is_negative ? -value : value;
  return literal;
}

static void scan_radix(Numeral *n) {
  long radix = n->digits.size > 2 ? 0 : strtol((const char *)n->digits.bytes, NULL, 10);
  if (radix < 2 || radix > 36) {
    source_fail(n->job, n->source, n->start, "a radix must be between 2 and 36");
  }
  n->radix = (unsigned)radix;
  n->digits.size = 0;
  n->at++;
  if (peek(n, 0) == '-') {
    n->is_negative = !n->is_negative;
    n->at++;
  }
  if (scan_digits(n) == 0) {
    source_fail(n->job, n->source, n->at, "expected a digit of base %ld", radix);
  }
}

static void scan_exponent(Numeral *n) {
  if (peek(n, 0) == 0 || strchr("edq", peek(n, 0)) == NULL) return;
  size_t sign = peek(n, 1) == '-';
  if (digit_value(peek(n, 1 + sign)) >= 10) return;
  n->at += 1 + sign;
  n->exponent += scan_small_decimal(n) * (sign ? -1 : 1);
}

Literal *number_scan(Job *job, const Source *source, size_t *offset, bool is_negative) {
  Numeral n = {job, source, *offset, *offset, 10, {0}, 0, is_negative};
  scan_digits(&n);
  if (peek(&n, 0) == 'r' && (digit_value(peek(&n, 1)) < 10 || peek(&n, 1) == '-' ||
                             strtol((const char *)n.digits.bytes, NULL, 10) > 10)) {
    scan_radix(&n);
  }
  long decimals = 0;
  if (peek(&n, 0) == '.' && digit_value(peek(&n, 1)) < n.radix) {
    n.at++;
    decimals = scan_digits(&n);
    n.exponent = -decimals;
  }
  scan_exponent(&n);
  long scale = -1;
  if (peek(&n, 0) == 's' && (digit_value(peek(&n, 1)) < 10 || digit_value(peek(&n, 1)) > 36)) {
    n.at++;
    scale = digit_value(peek(&n, 0)) < 10 ? scan_small_decimal(&n) : decimals;
  }
  *offset = n.at;
  return decimals > 0 && scale < 0 ? float_value(&n) : exact_value(&n, scale);
}
