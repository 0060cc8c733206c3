// For the musl check, which links Debian's libffi and GMP. They call glibc's checked variants.
#include <stdarg.h>
#include <stdio.h>

int checked_fprintf(FILE *stream, int flag, const char *format, ...) __asm__("__fprintf_chk");
int checked_snprintf(char *text, size_t size, int flag, size_t room, const char *format,
                     ...) __asm__("__snprintf_chk");

int checked_fprintf(FILE *stream, __attribute__((unused)) int flag, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vfprintf(stream, format, arguments);
  va_end(arguments);
  return length;
}

int checked_snprintf(char *text, size_t size, __attribute__((unused)) int flag, size_t room,
                     const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf(text, size < room ? size : room, format, arguments);
  va_end(arguments);
  return length;
}
