// Reads one file of Tonel, Pharo's format of one class or extension per file.
#ifndef IMAGE_COMPILER_TONEL_H_
#define IMAGE_COMPILER_TONEL_H_

#include "image/compiler/source.h"

typedef enum { TONEL_PACKAGE, TONEL_CLASS, TONEL_EXTENSION } TonelKind;

enum { TONEL_INHERITED_FORMAT = -1, TONEL_NAME_LIMIT = 1000 };

typedef struct {
  bool is_class_side;
  Source source;  // Ready for the compiler, with its position in the file
} TonelMethod;

typedef struct {
  TonelKind kind;
  const char *place;  // "file:line:column" of the definition
  const char *name;
  const char *superclass;  // "nil" for a root class
  const char *package;
  // The Spur instance specification that #type stands for, or TONEL_INHERITED_FORMAT.
  int format;
  // Lists of names, each at most TONEL_NAME_LIMIT long
  List instance_variables;
  List class_variables;
  List class_instance_variables;
  List pools;
  List methods;  // Of TonelMethod
} TonelFile;

TonelFile *tonel_read(Job *job, const Source *source);

#endif  // IMAGE_COMPILER_TONEL_H_
