#include "vm/cli/bench/support.h"

#include <errno.h>
#include <string.h>

#include "vm/cli/complain.h"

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
