#include "vm/cli/bench/support.h"

#include <errno.h>
#include <string.h>

#include "vm/cli/complain.h"

bool take_option(const CommandLine *line, int *index, const char *name, const char **value) {
  const char *word = line->arguments[*index];
  size_t length = strlen(name);
  if (strncmp(word, name, length) != 0) return false;
  if (word[length] == '=') {
    *value = word + length + 1;
    return true;
  }
  if (word[length] || *index + 1 == line->argument_count) return false;
  *value = line->arguments[++*index];
  return true;
}

bool write_results_file(const char *path, const Results *results,
                        void (*write)(const Results *, FILE *)) {
  if (!path) return true;
  FILE *file = fopen(path, "w");
  if (file) {
    write(results, file);
    bool failed = ferror(file);
    if (fclose(file) == 0 && !failed) return true;
  }
  complain("cannot write %s: %s", path, strerror(errno));
  return false;
}
