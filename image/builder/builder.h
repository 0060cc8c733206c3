// Builds a Spur 64-bit image from Tonel sources. The same sources always give the same bytes.
//
// The builder knows no hash function of the kernel's. It leaves the globals, the undeclared names
// and the symbols as plain Arrays in the SmalltalkImage, and starts the image in its #boot.
#ifndef IMAGE_BUILDER_BUILDER_H_
#define IMAGE_BUILDER_BUILDER_H_

#include "image/compiler/assembler.h"

typedef struct {
  ImageBytecodeSet bytecodes;
  // A capitalised name that nothing defines is an error, rather than a warning and a global that
  // may be defined later.
  bool is_strict;
} BuildOptions;

typedef struct {
  Buffer image;
  List warnings;  // Of C strings
} BuildResult;

BuildResult builder_build(Job *job, const List *tonel_files, BuildOptions options);

#endif  // IMAGE_BUILDER_BUILDER_H_
