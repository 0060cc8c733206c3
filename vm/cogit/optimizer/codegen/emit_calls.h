// The nodes that call or return. convention.h has the rules.
#ifndef VM_COGIT_OPTIMIZER_CODEGEN_EMIT_CALLS_H_
#define VM_COGIT_OPTIMIZER_CODEGEN_EMIT_CALLS_H_

#include "vm/cogit/optimizer/codegen/emit_objects.h"

void calls_emit_direct_entry(Emitter *e);
// Any node that is a SAFEPOINT.
void calls_emit_call(Emitter *e);
void calls_emit_cached_routine(Emitter *e);
void calls_emit_math(Emitter *e);
void calls_emit_primitive(Emitter *e);
void calls_emit_probe(Emitter *e);
void calls_emit_return(Emitter *e);

#endif  // VM_COGIT_OPTIMIZER_CODEGEN_EMIT_CALLS_H_
