// What the compiler produces: descriptions of objects, independent of any heap. The image builder
// and the compiler plugin each turn them into real objects.
#ifndef IMAGE_COMPILER_LITERAL_H_
#define IMAGE_COMPILER_LITERAL_H_

#include "image/compiler/job.h"

#define LITERAL_INTEGER_MAX ((INT64_C(1) << 60) - 1)

typedef enum {
  LITERAL_NIL,
  LITERAL_TRUE,
  LITERAL_FALSE,
  LITERAL_INTEGER,         // `integer`, within the SmallInteger range
  LITERAL_LARGE_POSITIVE,  // `bytes`: the magnitude, least significant first
  LITERAL_LARGE_NEGATIVE,
  LITERAL_FLOAT,           // `real`
  LITERAL_FRACTION,        // `elements`: numerator, denominator
  LITERAL_SCALED_DECIMAL,  // `elements`: numerator, denominator, scale
  LITERAL_CHARACTER,       // `integer`
  LITERAL_STRING,          // `bytes`: UTF-8
  LITERAL_SYMBOL,          // `bytes`: UTF-8
  LITERAL_BYTE_ARRAY,      // `bytes`
  LITERAL_ARRAY,           // `elements`
  LITERAL_BINDING,         // `bytes`: the name of a shared variable, first used at `offset`
  LITERAL_CLASS_BINDING,   // The binding whose value is the method's class
  LITERAL_PRAGMA,          // `bytes`: the selector; `elements`: the arguments
  // Compiled code. `integer` is the header, `bytes` the bytecodes and `elements` the literals,
  // less those that close the frame: a block's enclosing code; a method's selector and class.
  LITERAL_CODE,
} LiteralKind;

typedef struct {
  LiteralKind kind;
  bool is_written;  // A binding that the method assigns, or an Array that the VM does.
  size_t offset;
  int64_t integer;
  double real;
  const char *bytes;  // Followed by a NUL.
  size_t size;
  List elements;
} Literal;

Literal *literal_new(Job *job, LiteralKind kind);
Literal *literal_integer(Job *job, int64_t value);
// Keeps `bytes` without copying them.
Literal *literal_bytes(Job *job, LiteralKind kind, const char *bytes, size_t size);
Literal *literal_symbol(Job *job, const char *name);

// The characters of a string or symbol as Pharo stores them: one byte each when all are below
// 256, and otherwise four.
Buffer literal_characters(Job *job, const Literal *text, bool *is_wide);

#endif  // IMAGE_COMPILER_LITERAL_H_
