// Pharo's git bindings look for libgit2 by asking whether a file exists, for each version that they
// know and in each folder. A search that fails thus never reaches the VM's loader, and the image's
// error names no package. This follows the search, to say what to install.
#ifndef VM_PLUGINS_FILES_GIT_SEARCH_H_
#define VM_PLUGINS_FILES_GIT_SEARCH_H_

#include <stdbool.h>

// The image asked whether `path` exists. Prints at most one line in a run.
void git_search_note(const char *path, bool exists);

#endif  // VM_PLUGINS_FILES_GIT_SEARCH_H_
