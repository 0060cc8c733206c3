#include "image/builder/command.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "image/builder/builder.h"
#include "image/compiler/tonel_files.h"

static const char kUsage[] =
    "Usage: fresnel build-image [--bytecodes=sista|v3] [--strict] OUT DIR...\n"
    "Compiles the Tonel files in and below each DIR, a kernel among them, to the image OUT.\n"
    "  --bytecodes=SET  sista (Pharo 9 and later; the default) or v3 (Pharo 8)\n"
    "  --strict         an undeclared global is an error, not a warning";

typedef struct {
  int count;
  char **words;
} Arguments;

// Answers 0 or an errno.
static int write_and_close(int descriptor, const Buffer *contents) {
  int error = 0;
  for (size_t done = 0; error == 0 && done < contents->size;) {
    ssize_t written = write(descriptor, contents->bytes + done, contents->size - done);
    if (written >= 0) done += (size_t)written;
    if (written < 0 && errno != EINTR) error = errno;
  }
  if (error == 0 && fsync(descriptor) != 0 && errno != EINVAL) error = errno;
  return close(descriptor) != 0 && error == 0 ? errno : error;
}

// A regular file is replaced only by a complete one; a link or a device is written through.
static void write_file(Job *job, const char *path, const Buffer *contents) {
  struct stat status;
  bool is_replaced = lstat(path, &status) != 0 || S_ISREG(status.st_mode);
  const char *target = is_replaced ? job_format(job, "%s.%d.tmp", path, (int)getpid()) : path;
  int descriptor = open(target, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  int error = descriptor < 0 ? errno : write_and_close(descriptor, contents);
  if (error == 0 && is_replaced && rename(target, path) != 0) error = errno;
  if (error == 0) return;
  if (is_replaced) (void)unlink(target);
  job_fail(job, "%s: cannot write the image: %s", path, strerror(error));
}

static bool is_source_name(const char *path) {
  const char *suffix = strrchr(path, '.');
  struct stat status;
  return (suffix != NULL && strcmp(suffix, ".st") == 0) ||
         (stat(path, &status) == 0 && S_ISDIR(status.st_mode));
}

static void run(Job *job, void *argument) {
  const Arguments *arguments = argument;
  BuildOptions options = {IMAGE_BYTECODES_SISTA, false};
  List paths = {0};
  for (int i = 0; i < arguments->count; i++) {
    const char *word = arguments->words[i];
    if (strcmp(word, "--help") == 0) {
      puts(kUsage);
      return;
    }
    if (strcmp(word, "--bytecodes=sista") == 0) {
      options.bytecodes = IMAGE_BYTECODES_SISTA;
    } else if (strcmp(word, "--bytecodes=v3") == 0) {
      options.bytecodes = IMAGE_BYTECODES_V3;
    } else if (strcmp(word, "--strict") == 0) {
      options.is_strict = true;
    } else if (word[0] == '-') {
      job_fail(job, "build-image: unknown option %s\n%s", word, kUsage);
    } else {
      list_add(job, &paths, word);
    }
  }
  if (paths.count < 2) job_fail(job, "%s", kUsage);
  const char *output = paths.items[0];
  if (is_source_name(output)) {
    job_fail(job, "%s: this looks like a source; name the image to write first", output);
  }
  List files = {0};
  for (size_t i = 1; i < paths.count; i++) tonel_read_path(job, paths.items[i], &files);
  BuildResult result = builder_build(job, &files, options);
  for (size_t i = 0; i < result.warnings.count; i++) {
    (void)fprintf(stderr, "%s\n", (const char *)result.warnings.items[i]);
  }
  write_file(job, output, &result.image);
}

int build_image_command(int argc, char **argv) {
  Job job = {0};
  Arguments arguments = {argc, argv};
  bool succeeded = job_try(&job, run, &arguments);
  if (!succeeded) (void)fprintf(stderr, "%s\n", job.message);
  job_release(&job);
  return succeeded ? 0 : 1;
}
