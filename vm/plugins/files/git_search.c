#include "vm/plugins/files/git_search.h"

#include <stdio.h>
#include <string.h>

#include "platform/dynamic_library.h"

static const char STEM[] = "libgit2.";

// Every image with Iceberg searches once as it starts, whether or not it will use git, and carries
// on without. It searches again, from its newest version, when it needs the library.
static enum { NOT_BEGUN, AT_NEWEST, AT_OLDER, SETTLED } stage;
static char newest[64];

void git_search_note(const char *path, bool exists) {
  const char *slash = strrchr(path, '/');
  const char *name = slash != NULL ? slash + 1 : path;
  if (stage == SETTLED || strncmp(name, STEM, strlen(STEM)) != 0 ||
      strstr(name, platform_library_suffix()) == NULL || strlen(name) >= sizeof newest)
    return;
  if (exists) {
    stage = SETTLED;
  } else if (stage == NOT_BEGUN) {
    memcpy(newest, name, strlen(name) + 1);
    stage = AT_NEWEST;
  } else if (strcmp(name, newest) != 0) {
    stage = AT_OLDER;
  } else if (stage == AT_OLDER) {
    fprintf(stderr,
            "fresnel: for git, install libgit2 in a version that this image knows, %s at the newest"
            " (libgit2-1.5 on Debian 12, libgit2@1.7 in Homebrew)\n",
            newest);
    stage = SETTLED;
  }
}
