#include "platform/optional_library.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "platform/dynamic_library.h"
#include "platform/posix/library_names.h"

enum { CAUSE_SIZE = 512 };

// Its symbols stay local, so that they cannot stand in for those of a library that the image loads.
static bool load_file(const OptionalLibrary *library, const char *path, char cause[CAUSE_SIZE]) {
  void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  bool is_usable = handle != NULL;
  void **entry = library->table;
  for (const char *name = library->names; is_usable && *name; name += strlen(name) + 1) {
    is_usable = (*entry++ = dlsym(handle, name)) != NULL;
  }
  if (!is_usable) {
    snprintf(cause, CAUSE_SIZE, "%s", dlerror());
  } else if (library->fits_headers != NULL && !library->fits_headers()) {
    snprintf(cause, CAUSE_SIZE, "the file of that name is of another version");
    is_usable = false;
  }
  if (!is_usable && handle != NULL) dlclose(handle);
  return is_usable;
}

// The cause that is kept is the loader's own, since the other folders are guesses.
static bool load_named(const OptionalLibrary *library, const char *name, char cause[CAUSE_SIZE]) {
  if (load_file(library, name, cause)) return true;
  for (const char *const *folder = platform_library_folders(); *folder; folder++) {
    char path[PATH_MAX], ignored[CAUSE_SIZE];
    snprintf(path, sizeof path, "%s/%s", *folder, name);
    if (load_file(library, path, ignored)) return true;
  }
  return false;
}

bool optional_library_load(OptionalLibrary *library) {
  if (library->was_tried) return library->is_loaded;
  library->was_tried = true;
  char names[OPTIONAL_LIBRARY_MAX_VERSIONS][64], causes[OPTIONAL_LIBRARY_MAX_VERSIONS][CAUSE_SIZE];
  for (int i = 0; i < OPTIONAL_LIBRARY_MAX_VERSIONS && library->versions[i] != NULL; i++) {
    library_file_name(names[i], sizeof names[i], library->stem, library->versions[i]);
    library->is_loaded = load_named(library, names[i], causes[i]);
    if (library->is_loaded) return true;
  }
  if (library->is_not_missed) return false;
  char packages[256];
  library_packages(packages, sizeof packages, library);
  fprintf(stderr, "fresnel: %s needs %s, which cannot be loaded (%s). Install %s.\n",
          library->purpose, names[0], causes[0], packages);
  return false;
}
