// Turns an analysed syntax tree into compiled code.
#ifndef IMAGE_COMPILER_GENERATOR_H_
#define IMAGE_COMPILER_GENERATOR_H_

#include "image/compiler/compiler.h"
#include "image/compiler/syntax.h"

// A LITERAL_CODE, or NULL if a jump is too long for the bytecode set.
Literal *generator_generate(Job *job, const CompileRequest *request, const MethodNode *method);

#endif  // IMAGE_COMPILER_GENERATOR_H_
