// The Smalltalk compiler: source text in, a description of a CompiledMethod out.
#ifndef IMAGE_COMPILER_COMPILER_H_
#define IMAGE_COMPILER_COMPILER_H_

#include "image/compiler/assembler.h"
#include "image/compiler/literal.h"
#include "image/compiler/source.h"

typedef struct {
  Source source;
  ImageBytecodeSet bytecodes;
  bool is_expression;  // Statements rather than a method
  bool is_context;     // The receiver may be a Context, whose fields need the long bytecodes.
  List fields;         // The names of the instance variables, inherited ones first
  // Names that have no binding yet. Reading one sends #read to its binding, which can then
  // complain. Any other name that is not a temporary or a field becomes a LITERAL_BINDING.
  List undeclared;
} CompileRequest;

typedef struct {
  const char *selector;
  Literal *code;
  List pragmas;  // Of Literal
} CompileResult;

// Fails the job with "file:line:column: cause" if the source is wrong or exceeds a limit.
CompileResult compiler_compile(Job *job, const CompileRequest *request);

#endif  // IMAGE_COMPILER_COMPILER_H_
