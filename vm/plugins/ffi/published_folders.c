// Telling an image's own search for libraries where else to look.
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "platform/dynamic_library.h"
#include "platform/system.h"
#include "vm/plugins/ffi/foreign.h"

static bool images_search(const char *folder) {
  static const char *const known[] = {
      "/lib/x86_64-linux-gnu", "/usr/lib/x86_64-linux-gnu", "/lib64", "/usr/lib64", "/usr/lib",
      "/usr/local/lib"};
  for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
    if (strcmp(folder, known[i]) == 0) return true;
  }
  return false;
}

static bool list_has(const char *list, const char *folder) {
  size_t length = strlen(folder);
  for (const char *found = list; (found = strstr(found, folder)) != NULL; found++) {
    if ((found == list || found[-1] == ':') && (found[length] == ':' || found[length] == '\0'))
      return true;
  }
  return false;
}

static void publish(const char *folder) {
  static const char variable[] = "LD_LIBRARY_PATH";
  const char *list = getenv(variable);
  if (list == NULL) list = "";
  // The variable has no way to quote a colon.
  if (list_has(list, folder) || strchr(folder, ':') != NULL) return;
  char *longer;
  if (asprintf(&longer, "%s%s%s", list, list[0] != '\0' ? ":" : "", folder) < 0) return;
  setenv(variable, longer, 1);
  free(longer);
}

static bool system_has(const char *file) {
  for (const char *const *folder = platform_library_folders(); *folder != NULL; folder++) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", *folder, file) < (int)sizeof path &&
        access(path, F_OK) == 0)
      return true;
  }
  return false;
}

static bool has_library_that_system_lacks(const char *folder) {
  DIR *listing = opendir(folder);
  if (listing == NULL) return false;
  bool found = false;
  for (const struct dirent *entry; !found && (entry = readdir(listing)) != NULL;) {
    found = strstr(entry->d_name, platform_library_suffix()) != NULL && !system_has(entry->d_name);
  }
  closedir(listing);
  return found;
}

// The packages carry libgit2 in lib/fresnel/glibc-2.N, where N is the least that it loads on.
// Images read the variable before they look in the system's folders, and so do child processes, so
// a folder is published only when it would not hide the system's copy, which gets security updates.
static void publish_own_folder(void) {
  const char *program = platform_executable_path();
  const char *slash = strrchr(program, '/');
  char beside[PATH_MAX], carried[PATH_MAX], folder[PATH_MAX + 32];
  if (slash == NULL ||
      snprintf(beside, sizeof beside, "%.*s/../lib/fresnel", (int)(slash - program), program) >=
          (int)sizeof beside ||
      realpath(beside, carried) == NULL)
    return;
  for (int minor = platform_glibc_minor_version(); minor > 0; minor--) {
    snprintf(folder, sizeof folder, "%s/glibc-2.%d", carried, minor);
    if (access(folder, X_OK) != 0) continue;
    if (has_library_that_system_lacks(folder)) publish(folder);
    return;
  }
}

void foreign_publish_library_folders(void) {
  for (const char *const *folder = platform_library_folders(); *folder != NULL; folder++) {
    if (!images_search(*folder) && access(*folder, X_OK) == 0) publish(*folder);
  }
  publish_own_folder();
}
