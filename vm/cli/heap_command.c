#include "vm/cli/heap_command.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

#include "vm/cli/complain.h"
#include "vm/insight/heap/census_report.h"

static const char USAGE[] =
    "Usage: fresnel heap [--html=FILE] IMAGE [LATER-IMAGE]\n"
    "\n"
    "Says which globals, class variables, processes and classes hold the image's memory, by what\n"
    "path, and in objects of which classes. With two images, says what grew.\n"
    "  --html=FILE   write a private page in place of the text\n";

// A path may end in a string of the image's, so the page is as private as a heap is.
static int write_page(const char *path, const Census *census, const Census *earlier,
                      const char *image) {
  const int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  FILE *file = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
  if (file) {
    fchmod(descriptor, 0600);  // If it was there before. Some file systems have no modes.
    const bool is_written = census_write_page(census, earlier, image, file) && !ferror(file);
    if (fclose(file) == 0 && is_written) return printf("The report is in %s.\n", path) < 0;
  }
  return complain("cannot write %s: %s", path, strerror(errno));
}

static int report(const char *const *images, int count, ChecksumUse checksum_use,
                  const char *page) {
  Census censuses[2] = {0};
  const Census *earlier = count == 2 ? &censuses[0] : NULL, *last = &censuses[count - 1];
  int status = 0;
  for (int i = 0; i < count && status == 0; i++) {
    SnapshotError error;
    if (!census_take(&censuses[i], images[i], checksum_use, i == 0 ? NULL : earlier, &error))
      status = complain("%s: %s", images[i], error.message);
  }
  if (status == 0 && page) status = write_page(page, last, earlier, images[count - 1]);
  if (status == 0 && !page) census_print(last, earlier, stdout);
  for (int i = 0; i < count; i++) census_destroy(&censuses[i]);
  return status;
}

int heap_command(const CommandLine *line) {
  const char *images[2], *page = NULL;
  int count = 0;
  for (int i = 0; i < line->argument_count; i++) {
    const char *word = line->arguments[i];
    if (strcmp(word, "--help") == 0) return fputs(USAGE, stdout) == EOF;
    if (command_line_take_option(line, &i, "--html", &page)) continue;
    if (word[0] == '-') return complain("bad option %s; see fresnel heap --help", word);
    if (count == 2) return complain("heap takes one image or two; see fresnel heap --help");
    images[count++] = word;
  }
  if (count == 0) return complain("heap takes one image or two; see fresnel heap --help");
  // Or `fresnel heap --html a.image b.image` would write over the first.
  if (page && format_of_path(page) != FORMAT_PAGE)
    return complain("--html needs a file that ends in .html, not '%s'", page);
  return page && !json_load() ? 1 : report(images, count, line->checksum_use, page);
}
