// The release. Nothing here depends on when or where it is built, so builds are reproducible.
#ifndef VM_VERSION_VERSION_H
#define VM_VERSION_VERSION_H

#define FRESNEL_VERSION "0.1.0"

#define FRESNEL_BUILD_TEXT "Fresnel " FRESNEL_VERSION " with compiler " __VERSION__

// Pharo parses the date at every start, and refuses a VM older than 2019.
#define FRESNEL_SOURCE_TEXT(commit, date) "v" FRESNEL_VERSION " - Commit: " commit " - Date: " date

// A FRESNEL_SOURCE_TEXT. Only the program that users get is linked with its commit (//vm/version:
// commit), so that a new commit makes no test run again.
const char *version_source(void);

#endif
