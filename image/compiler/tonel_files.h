// Finds and reads Tonel files on disk.
#ifndef IMAGE_COMPILER_TONEL_FILES_H_
#define IMAGE_COMPILER_TONEL_FILES_H_

#include "image/compiler/tonel.h"

// Adds to `files` a TonelFile for `path`, or if that is a folder for every .st file in and below
// it, in the order of their names. Hidden files and folders are passed over.
void tonel_read_path(Job *job, const char *path, List *files);

// Reads a whole file of source text, which may be a pipe.
Source tonel_read_source(Job *job, const char *path);

// The classes among `files`, each after its superclass. Refuses duplicates and cycles.
List tonel_order_classes(Job *job, const List *files);

#endif  // IMAGE_COMPILER_TONEL_FILES_H_
