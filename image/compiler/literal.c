#include "image/compiler/literal.h"

#include <string.h>

#include "image/compiler/source.h"

Literal *literal_new(Job *job, LiteralKind kind) {
  Literal *literal = JOB_NEW(job, Literal);
  literal->kind = kind;
  literal->bytes = "";
  return literal;
}

Literal *literal_integer(Job *job, int64_t value) {
  Literal *literal = literal_new(job, LITERAL_INTEGER);
  literal->integer = value;
  return literal;
}

Literal *literal_bytes(Job *job, LiteralKind kind, const char *bytes, size_t size) {
  Literal *literal = literal_new(job, kind);
  if (size > 0) literal->bytes = bytes;
  literal->size = size;
  return literal;
}

Literal *literal_symbol(Job *job, const char *name) {
  return literal_bytes(job, LITERAL_SYMBOL, name, strlen(name));
}

Buffer literal_characters(Job *job, const Literal *text, bool *is_wide) {
  *is_wide = false;
  for (size_t i = 0; i < text->size;) *is_wide |= utf8_next(text->bytes, &i) > 0xFF;
  Buffer characters = {0};
  for (size_t i = 0; i < text->size;) {
    uint32_t code = utf8_next(text->bytes, &i);
    buffer_add(job, &characters, &code, *is_wide ? 4 : 1);
  }
  return characters;
}
