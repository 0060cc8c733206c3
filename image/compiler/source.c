#include "image/compiler/source.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool is_continuation(unsigned byte) { return (byte & 0xC0) == 0x80; }

static size_t sequence_length(unsigned lead) {
  if (lead < 0x80) return 1;
  if (lead < 0xE0) return 2;
  return lead < 0xF0 ? 3 : 4;
}

uint32_t utf8_next(const char *text, size_t *offset) {
  const uint8_t *bytes = (const uint8_t *)text + *offset;
  size_t length = sequence_length(bytes[0]);
  uint32_t code = length == 1 ? bytes[0] : bytes[0] & (0x7FU >> length);
  for (size_t i = 1; i < length; i++) code = code << 6 | (bytes[i] & 0x3FU);
  *offset += length;
  return code;
}

static void utf8_add(Job *job, Buffer *out, uint32_t code) {
  static const uint8_t kLeads[] = {0, 0xC0, 0xE0, 0xF0};
  unsigned extra = (unsigned)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  buffer_add_byte(job, out, kLeads[extra] | code >> (6 * extra));
  while (extra-- > 0) buffer_add_byte(job, out, 0x80 | ((code >> (6 * extra)) & 0x3F));
}

static bool is_well_formed_at(const char *text, size_t offset) {
  static const uint32_t kSmallest[] = {0, 0, 0x80, 0x800, 0x10000};
  unsigned lead = (uint8_t)text[offset];
  if (is_continuation(lead) || lead > 0xF4) return false;
  size_t length = sequence_length(lead);
  for (size_t i = 1; i < length; i++) {
    if (!is_continuation((uint8_t)text[offset + i])) return false;
  }
  uint32_t code = utf8_next(text, &offset);
  return code >= kSmallest[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
}

static void check_encoding(Job *job, const Source *source) {
  for (size_t i = 0; i < source->length; i += sequence_length((uint8_t)source->text[i])) {
    if (!is_well_formed_at(source->text, i)) {
      source_fail(job, source, i, "byte 0x%02X is not UTF-8; save the text as UTF-8",
                  (uint8_t)source->text[i]);
    }
  }
}

static void check_size(Job *job, const char *name, size_t size) {
  if (size > SOURCE_SIZE_LIMIT) {
    job_fail(job, "%s:1:1: the source is larger than the limit of %d MiB", name,
             SOURCE_SIZE_LIMIT >> 20);
  }
}

// An unpaired surrogate is passed on, for check_encoding to report with its position.
static Buffer utf8_from_utf16(Job *job, const uint8_t *bytes, size_t size) {
  size_t high = bytes[0] == 0xFE ? 0 : 1;
  Buffer out = {0};
  for (size_t i = 0; i + 1 < size; i += 2) {
    uint32_t code = (uint32_t)bytes[i + high] << 8 | bytes[i + 1 - high];
    if ((code & 0xFC00) == 0xD800 && i + 3 < size && (bytes[i + 2 + high] & 0xFC) == 0xDC) {
      i += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (bytes[i + high] & 3U) << 8 | bytes[i + 1 - high]);
    }
    utf8_add(job, &out, code);
  }
  if (size % 2 != 0) buffer_add_byte(job, &out, bytes[size - 1] | 0x80U);
  return out;
}

Source source_from_file_bytes(Job *job, const char *name, const uint8_t *bytes, size_t size) {
  check_size(job, name, size);
  if (size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0)) {
    Buffer converted = utf8_from_utf16(job, bytes, size);
    bytes = converted.bytes;
    size = converted.size;
  }
  size_t start = size >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
  char *text = job_allocate(job, size + 1);
  size_t length = 0;
  for (size_t i = start; i < size; i++) {
    if (bytes[i] == '\r' && i + 1 < size && bytes[i + 1] == '\n') continue;
    text[length++] = (char)(bytes[i] == '\r' ? '\n' : bytes[i]);
  }
  Source source = {name, text, length, {1, 1}};
  const char *nul = memchr(text, 0, length);
  if (nul != NULL) {
    source_fail(job, &source, (size_t)(nul - text), "a NUL byte; save the file as UTF-8 text");
  }
  check_encoding(job, &source);
  return source;
}

Source source_from_text(Job *job, const char *name, const uint8_t *bytes, size_t size,
                        SourcePosition origin) {
  check_size(job, name, size);
  Source source = {name, job_copy_text(job, (const char *)bytes, size), size, origin};
  check_encoding(job, &source);
  return source;
}

SourcePosition source_advance(SourcePosition start, const char *text, size_t length) {
  for (size_t i = 0; i < length; i++) {
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) {
      start = (SourcePosition){start.line + 1, 1};
    } else if (!is_continuation((uint8_t)text[i])) {
      start.column++;
    }
  }
  return start;
}

const char *source_place(Job *job, const Source *source, size_t offset) {
  SourcePosition at = source_advance(source->origin, source->text, offset);
  return job_format(job, "%s:%u:%u", source->name, at.line, at.column);
}

void source_fail(Job *job, const Source *source, size_t offset, const char *format, ...) {
  char cause[256];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  job_fail(job, "%s: %s", source_place(job, source, offset), cause);
}
