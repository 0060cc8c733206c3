#include "image/compiler/scanner.h"

#include <string.h>

#include "image/compiler/number.h"

static bool is_one_of(char c, const char *set) { return c != 0 && strchr(set, c) != NULL; }
static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_binary(char c) { return is_one_of(c, "+-*/\\~<>=@%|&?!,"); }

// Beyond ASCII, everything outside the blocks of punctuation and symbols counts as a letter.
static bool is_letter(uint32_t code) {
  if (code < 0x80) return code == '_' || ((code | 0x20) >= 'a' && (code | 0x20) <= 'z');
  if (code < 0xC0 || code == 0xD7 || code == 0xF7 || code == 0xFEFF) return false;
  return code < 0x2000 || code > 0x303F;
}

static size_t skip_name(const char *text, size_t at) {
  for (size_t start = at;;) {
    size_t next = at;
    if (!is_letter(utf8_next(text, &next)) && !(at > start && is_digit(text[at]))) return at;
    at = next;
  }
}

size_t scanner_skip_quoted(Job *job, const Source *source, size_t offset) {
  char quote = source->text[offset];
  for (size_t at = offset + 1; at < source->length; at++) {
    if (source->text[at] != quote) continue;
    if (source->text[++at] != quote) return at;
  }
  source_fail(job, source, offset, "this %s is never closed", quote == '"' ? "comment" : "string");
}

size_t scanner_skip_blanks(Job *job, const Source *source, size_t offset) {
  for (;;) {
    const char *here = source->text + offset;
    if (is_one_of(*here, " \t\n\r\f")) {
      offset++;
    } else if (here[0] == '\xC2' && here[1] == '\xA0') {  // A no-break space
      offset += 2;
    } else if (strncmp(here, "\xEF\xBB\xBF", 3) == 0) {  // The byte-order mark of piped-in text
      offset += 3;
    } else if (*here == '"') {
      offset = scanner_skip_quoted(job, source, offset);
    } else {
      return offset;
    }
  }
}

static Literal *scan_string(Job *job, const Source *source, size_t *offset, LiteralKind kind) {
  size_t end = scanner_skip_quoted(job, source, *offset);
  char *bytes = job_allocate(job, end - *offset);
  size_t size = 0;
  for (size_t at = *offset + 1; at < end - 1; at++) {
    bytes[size++] = source->text[at];
    if (source->text[at] == '\'') at++;
  }
  *offset = end;
  return literal_bytes(job, kind, bytes, size);
}

static Literal *scan_symbol(Job *job, const Source *source, size_t *offset) {
  const char *text = source->text;
  size_t start = *offset;
  while (text[start] == '#') start++;
  if (text[start] == '\'') {
    *offset = start;
    return scan_string(job, source, offset, LITERAL_SYMBOL);
  }
  size_t end = skip_name(text, start);
  if (end == start) {
    while (is_binary(text[end])) end++;
  } else {
    while (text[end] == ':') end = skip_name(text, end + 1);
  }
  if (end == start) source_fail(job, source, *offset, "expected a symbol or an array after #");
  *offset = end;
  return literal_symbol(job, job_copy_text(job, text + start, end - start));
}

static Literal *scan_literal(Job *job, const Source *source, size_t *offset) {
  const char *here = source->text + *offset;
  if (is_digit(*here)) return number_scan(job, source, offset, false);
  if (*here == '\'') return scan_string(job, source, offset, LITERAL_STRING);
  if (*here == '#' && !is_one_of(here[1], "([")) return scan_symbol(job, source, offset);
  if (*here != '$') return NULL;
  if (++*offset == source->length) {
    source_fail(job, source, *offset - 1, "expected a character after $");
  }
  Literal *character = literal_new(job, LITERAL_CHARACTER);
  character->integer = utf8_next(source->text, offset);
  return character;
}

Token scanner_token_at(Job *job, const Source *source, size_t offset) {
  const char *text = source->text;
  size_t start = scanner_skip_blanks(job, source, offset);
  size_t end = start;
  if (start == source->length) return (Token){TOKEN_END, start, end, "", NULL};
  Literal *literal = scan_literal(job, source, &end);
  if (literal != NULL) return (Token){TOKEN_LITERAL, start, end, "", literal};

  TokenKind kind = TOKEN_PUNCTUATION;
  end = skip_name(text, start);
  if (end > start) {
    kind = text[end] == ':' && text[end + 1] != '=' ? TOKEN_KEYWORD : TOKEN_NAME;
    end += kind == TOKEN_KEYWORD;
  } else if (is_binary(text[start])) {
    kind = TOKEN_BINARY;
    // In 3@-4 the minus belongs to the number.
    for (end++; is_binary(text[end]) && !(text[end] == '-' && is_digit(text[end + 1]));) end++;
  } else if (text[start] == '#' || (text[start] == ':' && text[start + 1] == '=')) {
    end += 2;
  } else if (is_one_of(text[start], "()[]{}.;^:")) {
    end++;
  } else {
    source_fail(job, source, start, "unexpected character U+%04X", utf8_next(text, &end));
  }
  return (Token){kind, start, end, job_copy_text(job, text + start, end - start), NULL};
}
