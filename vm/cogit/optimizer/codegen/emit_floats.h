// The nodes that box and unbox floats. This finds their registers, and vm/cogit/objects knows the
// format.
#ifndef VM_COGIT_OPTIMIZER_CODEGEN_EMIT_FLOATS_H_
#define VM_COGIT_OPTIMIZER_CODEGEN_EMIT_FLOATS_H_

#include "vm/cogit/optimizer/codegen/safepoints.h"

// These two may do the work of the next nodes too, up to Emitter.done_ahead.
void floats_emit_box(Emitter *e);
// Of a DECODE_FLOAT too, which cannot fail.
void floats_emit_unbox(Emitter *e);
// The words that any node's code has for converting floats. Answers how many.
uint32_t floats_implied_words(const Graph *graph, const Node *node, int64_t words[2]);

#endif  // VM_COGIT_OPTIMIZER_CODEGEN_EMIT_FLOATS_H_
