#ifndef IMAGE_COMPILER_PARSER_H_
#define IMAGE_COMPILER_PARSER_H_

#include "image/compiler/source.h"
#include "image/compiler/syntax.h"

// These bound the recursion of every pass, and the cost of looking up a name.
enum {
  PARSER_NESTING_LIMIT = 200,  // Brackets of any kind, and assignments, inside each other
  PARSER_CHAIN_LIMIT = 1000,   // Messages each sent to the result of the one before
  PARSER_VARIABLE_LIMIT = 127,
  PARSER_ARGUMENT_LIMIT = 15,
};

MethodNode *parser_parse_method(Job *job, const Source *source);

// Temporaries and statements, as a method named DoIt that answers the last value.
MethodNode *parser_parse_expression(Job *job, const Source *source);

#endif  // IMAGE_COMPILER_PARSER_H_
