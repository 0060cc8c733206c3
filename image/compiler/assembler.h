// The instructions that both bytecode sets share, and their encoding as bytes.
#ifndef IMAGE_COMPILER_ASSEMBLER_H_
#define IMAGE_COMPILER_ASSEMBLER_H_

#include "image/compiler/job.h"

typedef enum { IMAGE_BYTECODES_SISTA, IMAGE_BYTECODES_V3 } ImageBytecodeSet;

typedef enum {
  ASM_LABEL,
  // For each kind of variable, in this order: push, store, pop into. `a` is the index.
  ASM_PUSH_FIELD,  // `b`: use the long form, in which the VM expects a context
  ASM_STORE_FIELD,
  ASM_POP_FIELD,
  ASM_PUSH_TEMP,
  ASM_STORE_TEMP,
  ASM_POP_TEMP,
  ASM_PUSH_SHARED,
  ASM_STORE_SHARED,
  ASM_POP_SHARED,
  ASM_PUSH_REMOTE,  // `b`: the temporary that holds the vector
  ASM_STORE_REMOTE,
  ASM_POP_REMOTE,
  ASM_PUSH_LITERAL,
  ASM_PUSH_CONSTANT,  // `a`: an AsmConstant
  ASM_PUSH_INTEGER,   // `a`: 0 or 1, and in V3 also -1 or 2
  ASM_PUSH_CONTEXT,
  ASM_PUSH_PROCESS,  // Sista only
  ASM_NEW_ARRAY,     // `a`: the size; `b`: filled from the stack
  ASM_DUPLICATE,
  ASM_POP,
  ASM_RETURN_CONSTANT,
  ASM_RETURN_TOP,
  ASM_BLOCK_RETURN,
  ASM_SEND_SPECIAL,  // `a`: the index in kSpecialSelectors
  ASM_SEND,          // `a`: the selector's literal; `b`: the argument count
  ASM_SEND_SUPER,
  ASM_SEND_DIRECTED,  // Sista only
  ASM_JUMP,
  ASM_JUMP_IF_TRUE,
  ASM_JUMP_IF_FALSE,
  // `b`: the copied values. In Sista `a` is the block's literal; in V3 it is the argument count,
  // and the body follows, up to `target`.
  ASM_CLOSURE,
  ASM_PRIMITIVE,
  ASM_STORE_ERROR_CODE,
} AsmOperation;

typedef enum { ASM_SELF, ASM_TRUE, ASM_FALSE, ASM_NIL } AsmConstant;

typedef struct AsmInstruction {
  AsmOperation operation;
  int a;
  int b;
  struct AsmInstruction *target;  // A label
  bool is_targeted;
  int position;
  int size;
} AsmInstruction;

typedef struct {
  uint8_t bytes[8];
  int size;  // 0 when the set cannot express the instruction
} AsmEncoding;

enum { SPECIAL_SELECTOR_COUNT = 32 };
extern const char *const kSpecialSelectors[SPECIAL_SELECTOR_COUNT];

// `distance` is from the end of the instruction to its target, if it has one.
AsmEncoding assembler_encode_sista(const AsmInstruction *instruction, int distance);
AsmEncoding assembler_encode_v3(const AsmInstruction *instruction, int distance);

// Encodes a list of instructions with the shortest jumps. Answers NULL, or else the instruction
// whose operand or distance is out of the set's range.
const AsmInstruction *assembler_assemble(Job *job, ImageBytecodeSet set, const List *instructions,
                                         Buffer *out);

#define ASM_BYTES(...) ((AsmEncoding){{__VA_ARGS__}, (int)sizeof((uint8_t[]){__VA_ARGS__})})
#define ASM_OUT_OF_RANGE ((AsmEncoding){{0}, 0})

#endif  // IMAGE_COMPILER_ASSEMBLER_H_
