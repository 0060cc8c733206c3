// Libraries that few runs need. Each is loaded on first use, and one that cannot be is named on
// standard error, once, with the package to install.
//
//   #define ZLIB_FUNCTIONS(F) F(adler32_z) F(crc32_z)
//   static struct { ZLIB_FUNCTIONS(OPTIONAL_FUNCTION) } zlib;
//   static OptionalLibrary library = {.purpose = ..., OPTIONAL_TABLE(zlib, ZLIB_FUNCTIONS)};
//   if (optional_library_load(&library)) zlib.crc32_z(...);
#ifndef PLATFORM_OPTIONAL_LIBRARY_H
#define PLATFORM_OPTIONAL_LIBRARY_H

#include <stdbool.h>

enum { OPTIONAL_LIBRARY_MAX_VERSIONS = 2 };

typedef struct OptionalLibrary {
  const char *purpose;                                  // "TLS", as in "TLS needs libssl.so.3"
  const char *stem;                                     // "libssl"
  const char *versions[OPTIONAL_LIBRARY_MAX_VERSIONS];  // "3"; the preferred one first
  const char *debian, *fedora, *homebrew;               // Its packages.
  // May be NULL. For a library whose structures change: whether they are those of our headers.
  bool (*fits_headers)(void);
  bool is_not_missed;  // Nothing is said if it cannot be loaded.

  void *table;        // Pointers to functions, and nothing else.
  const char *names;  // Theirs, in order. Each ends with a NUL, and an empty one ends the list.
  bool was_tried;
  bool is_loaded;
} OptionalLibrary;

#define OPTIONAL_FUNCTION(name) __typeof__(name) *name;
#define OPTIONAL_NAME(name) #name "\0"
#define OPTIONAL_TABLE(variable, FUNCTIONS) .table = &variable, .names = FUNCTIONS(OPTIONAL_NAME)

// Answers whether the table is filled. Only one thread may use a given library's description.
bool optional_library_load(OptionalLibrary *library);

#endif
