// Source text and positions in it. All text is UTF-8 with line feeds once it is a Source.
#ifndef IMAGE_COMPILER_SOURCE_H_
#define IMAGE_COMPILER_SOURCE_H_

#include "image/compiler/job.h"

enum { SOURCE_SIZE_LIMIT = 8 * 1024 * 1024 };

typedef struct {
  uint32_t line;
  uint32_t column;  // In characters; both count from 1.
} SourcePosition;

typedef struct {
  const char *name;  // Of the file, for messages.
  const char *text;  // text[length] is NUL, but NUL may also occur earlier.
  size_t length;
  SourcePosition origin;  // Where text[0] lies in the file.
} Source;

// Takes a file as people save it: drops a byte-order mark, converts UTF-16, and turns CR and CRLF
// into LF. Refuses other encodings and files over the size limit.
Source source_from_file_bytes(Job *job, const char *name, const uint8_t *bytes, size_t size);

// Takes UTF-8 text as it is, refusing what is malformed or over the size limit.
Source source_from_text(Job *job, const char *name, const uint8_t *bytes, size_t size,
                        SourcePosition origin);

// The position reached by reading `length` bytes of `text` from `start`.
SourcePosition source_advance(SourcePosition start, const char *text, size_t length);

// "file:line:column"
const char *source_place(Job *job, const Source *source, size_t offset);

// Fails the job with "file:line:column: cause".
_Noreturn void source_fail(Job *job, const Source *source, size_t offset, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

// Reads one character of well-formed UTF-8 and moves `offset` past it.
uint32_t utf8_next(const char *text, size_t *offset);

#endif  // IMAGE_COMPILER_SOURCE_H_
