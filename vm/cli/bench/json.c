#include "vm/cli/bench/json.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 32 };

// The text ends with a NUL, which no rule accepts.
typedef struct Reader {
  const char *next;
} Reader;

static bool accept(Reader *reader, const char *token) {
  reader->next += strspn(reader->next, " \t\r\n");
  if (strncmp(reader->next, token, strlen(token)) != 0) return false;
  reader->next += strlen(token);
  return true;
}

static bool read_code_unit(Reader *reader, uint32_t *unit) {
  char digits[5] = {0};
  for (int i = 0; i < 4; i++) {
    if (!isxdigit((unsigned char)*reader->next)) return false;
    digits[i] = *reader->next++;
  }
  *unit = (uint32_t)strtoul(digits, NULL, 16);
  return true;
}

static char *write_utf8(char *out, uint32_t code) {
  int followers = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  *out++ = (char)((followers ? 0xff80 >> followers : 0) | code >> 6 * followers);
  while (followers--) *out++ = (char)(0x80 | (code >> 6 * followers & 0x3f));
  return out;
}

// After the backslash. Answers the new end of the output, or NULL.
static char *read_escape(Reader *reader, char *out) {
  static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
  const char *letter = *reader->next ? strchr(letters, *reader->next) : NULL;
  if (!letter && *reader->next != 'u') return NULL;
  reader->next++;
  if (letter) return write_utf8(out, (uint32_t)meanings[letter - letters]);
  uint32_t code, low;
  if (!read_code_unit(reader, &code) || code == 0) return NULL;
  if (code >> 10 == 0xd800 >> 10) {
    if (!accept(reader, "\\u") || !read_code_unit(reader, &low)) return NULL;
    code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
  }
  return write_utf8(out, code);
}

// After the opening quote.
static char *read_string(Reader *reader) {
  const char *end = reader->next;
  while (*end && *end != '"') end += end[0] == '\\' && end[1] ? 2 : 1;
  char *string = calloc((size_t)(end - reader->next) + 1, 1);
  for (char *out = string; out && (unsigned char)*reader->next >= ' ';) {
    char character = *reader->next++;
    if (character == '"') return string;
    if (character == '\\') {
      out = read_escape(reader, out);
    } else {
      *out++ = character;
    }
  }
  free(string);
  return NULL;
}

static bool read_value(Reader *reader, Json *value, int depth);

static bool read_children(Reader *reader, Json *parent, const char *closer, int depth) {
  if (accept(reader, closer)) return true;
  Json **link = &parent->first;
  do {
    Json *child = *link = calloc(1, sizeof *child);
    if (!child) return false;
    link = &child->next;
    if (parent->kind == JSON_OBJECT) {
      child->key = accept(reader, "\"") ? read_string(reader) : NULL;
      if (!child->key || !accept(reader, ":")) return false;
    }
    if (!read_value(reader, child, depth + 1)) return false;
  } while (accept(reader, ","));
  return accept(reader, closer);
}

static bool read_value(Reader *reader, Json *value, int depth) {
  if (depth > MAX_DEPTH) return false;
  if (accept(reader, "{")) {
    value->kind = JSON_OBJECT;
    return read_children(reader, value, "}", depth);
  }
  if (accept(reader, "[")) {
    value->kind = JSON_ARRAY;
    return read_children(reader, value, "]", depth);
  }
  if (accept(reader, "\"")) {
    value->kind = JSON_STRING;
    value->string = read_string(reader);
    return value->string != NULL;
  }
  if (accept(reader, "true") || accept(reader, "false") || accept(reader, "null")) return true;
  const char *start = reader->next;
  if (!isdigit((unsigned char)start[*start == '-'])) return false;
  char *end;
  value->kind = JSON_NUMBER;
  value->number = strtod(start, &end);
  reader->next = end;
  return true;
}

Json *json_parse(const char *text, size_t length, int *error_line) {
  Reader reader = {text};
  accept(&reader, "\xef\xbb\xbf");  // a byte-order mark
  Json *value = calloc(1, sizeof *value);
  if (value && read_value(&reader, value, 0) && accept(&reader, "") &&
      reader.next == text + length) {
    return value;
  }
  *error_line = 1;
  while (text < reader.next) *error_line += *text++ == '\n';
  json_free(value);
  return NULL;
}

void json_free(Json *value) {
  while (value) {
    Json *next = value->next;
    json_free(value->first);
    free(value->string);
    free(value->key);
    free(value);
    value = next;
  }
}

const Json *json_member(const Json *object, const char *key, JsonKind kind) {
  if (!object || object->kind != JSON_OBJECT) return NULL;
  for (const Json *member = object->first; member; member = member->next) {
    if (member->kind == kind && strcmp(member->key, key) == 0) return member;
  }
  return NULL;
}

void json_write_string(FILE *out, const char *string) {
  fputc('"', out);
  for (const unsigned char *each = (const unsigned char *)string; *each; each++) {
    if (*each < ' ' || *each == '"' || *each == '\\') {
      fprintf(out, "\\u%04x", *each);
    } else {
      fputc(*each, out);
    }
  }
  fputc('"', out);
}
