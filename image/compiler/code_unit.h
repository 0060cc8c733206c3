// The instructions and literals of one CompiledMethod or CompiledBlock while it is generated.
// It tracks the depth of the stack and drops instructions that nothing can reach.
#ifndef IMAGE_COMPILER_CODE_UNIT_H_
#define IMAGE_COMPILER_CODE_UNIT_H_

#include "image/compiler/compiler.h"

typedef struct {
  Job *job;
  const CompileRequest *request;
  size_t offset;  // In the source, for messages
  List instructions;
  List literals;
  Table literal_indices;
  int depth;  // Slots in use in the current frame, its variables included
  int greatest_depth;
  bool is_unreachable;
} CodeUnit;

// `effect` is the change in the depth of the stack.
void code_emit(CodeUnit *unit, AsmOperation operation, int a, int b, int effect);
void code_set_depth(CodeUnit *unit, int depth);

AsmInstruction *code_new_label(CodeUnit *unit);
void code_place(CodeUnit *unit, AsmInstruction *label);
void code_jump(CodeUnit *unit, AsmOperation operation, AsmInstruction *label);
// A V3 closure, whose body runs from here to `end`.
void code_begin_closure(CodeUnit *unit, int arguments, int copied, AsmInstruction *end);

// The index of the literal, shared with an equal one where identity does not matter.
int code_literal_index(CodeUnit *unit, Literal *literal);

typedef struct {
  size_t arguments;
  size_t temporaries;  // Arguments included
  size_t closing_literals;
  bool has_primitive;
} CodeShape;

// A LITERAL_CODE, or NULL if a jump is too long for the bytecode set.
Literal *code_finish(CodeUnit *unit, CodeShape shape);

#endif  // IMAGE_COMPILER_CODE_UNIT_H_
