// Turns the image on standard input into C source that defines what image/builtin.h declares.
// A string literal compiles many times faster than a list of numbers.
#include <stdio.h>

enum { BYTES_PER_LINE = 32 };

int main(void) {
  size_t size = 0;
  printf("#include \"image/builtin.h\"\n\n_Alignas(8) const uint8_t builtin_image[] =\n\"");
  for (int byte = getchar(); byte != EOF; byte = getchar()) {
    printf("\\%o%s", (unsigned)byte, ++size % BYTES_PER_LINE == 0 ? "\"\n\"" : "");
  }
  printf("\";\nconst size_t builtin_image_size = %zu;\n", size);
  return ferror(stdin) || fflush(stdout) != 0;
}
