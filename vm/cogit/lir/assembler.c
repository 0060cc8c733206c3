// Assembly in three steps: lower each instruction once, leaving holes for what depends on the
// layout; grow the holes until every branch reaches; copy the bytes and fill the holes.
#include <assert.h>
#include <stdlib.h>

#include "vm/cogit/lir/assembly.h"

static const LirInstruction end_of_section = {.opcode = LIR_TRAP};

static const LirInstruction *following(const LirInstruction *in, const LirInstruction *end) {
  while (++in < end) {
    if (in->opcode != LIR_COMMENT) return in;
  }
  return &end_of_section;
}

// Whether control that leaves `in` arrives at `label` with no jump.
static bool falls_into(const LirInstruction *in, const LirInstruction *end, LirLabel label) {
  for (in = following(in, end); in->opcode == LIR_LABEL; in = following(in, end)) {
    if (in->label == label) return true;
  }
  return false;
}

static bool is_negatable_branch(const LirInstruction *in) {
  return in->opcode == LIR_BRANCH || in->opcode == LIR_BRANCH32 ||
         in->opcode == LIR_BRANCH_MEMORY || in->opcode == LIR_FBRANCH;
}

static LirPosition current_position(const LirEmitter *e) {
  return (LirPosition){(uint32_t)(e->next - e->start), (uint32_t)(e->next_fixup - e->fixups)};
}

static bool make_room(Lir *lir) {
  LirAssembly *assembly = lir->assembly;
  LirEmitter *e = &assembly->emitter;
  LirPosition used = current_position(e);
  size_t bytes = (size_t)used.raw + LIR_MAX_LOWERED_BYTES;
  size_t fixups = ((size_t)used.fixups_before + LIR_MAX_LOWERED_FIXUPS + 1) * sizeof(LirFixup);
  if (bytes <= assembly->raw.capacity && fixups <= assembly->fixups.capacity) return true;
  if (!lir_reserve(lir, &assembly->raw, bytes) || !lir_reserve(lir, &assembly->fixups, fixups))
    return false;
  e->start = assembly->raw.items;
  e->next = e->start + used.raw;
  e->fixups = assembly->fixups.items;
  e->next_fixup = e->fixups + used.fixups_before;
  return true;
}

// Answers the later instruction that was emitted together with `in`, if any.
static const LirInstruction *lower(LirAssembly *assembly, const LirInstruction *in,
                                   const LirInstruction *end) {
  LirEmitter *e = &assembly->emitter;
  switch (in->opcode) {
    case LIR_LABEL:
      ((LirPosition *)assembly->labels.items)[in->label] = current_position(e);
      return NULL;
    case LIR_COMMENT:
      return NULL;
    case LIR_ALIGN:
      lir_put_fixup(e, LIR_TO_ALIGNMENT, in->immediate, 0, 0, 0);
      return NULL;
    case LIR_JUMP:
      if (falls_into(in, end, in->label)) return NULL;
      break;
    default:
      break;
  }
  const LirInstruction *next = following(in, end);
  if (next->opcode == LIR_JUMP && is_negatable_branch(in) && falls_into(next, end, in->label)) {
    LirInstruction negated = *in;
    negated.condition = (uint8_t)lir_negate(in->condition);
    negated.label = next->label;
    lir_lower(e, negated);
    return next;
  }
  if (backend_lower_both(e, in, next)) return next;
  LirInstruction both;
  const bool is_combined = lir_combine(in, next, &both);
  lir_lower(e, is_combined ? both : *in);
  return is_combined ? next : NULL;
}

static bool lower_all(Lir *lir) {
  LirAssembly *assembly = lir->assembly;
  LirEmitter *e = &assembly->emitter;
  e->next = e->start = assembly->raw.items;
  e->next_fixup = e->fixups = assembly->fixups.items;
  e->extensions = lir->extensions;
  e->literal_count = 0;
  LirPosition *position = lir->listing ? assembly->positions.items : NULL;
  for (const LirSection *section = lir->sections; section < lir->sections + LIR_SECTION_COUNT;
       section++) {
    const LirInstruction *done = NULL;
    for (const LirInstruction *in = section->start; in != section->next; in++) {
      if (!make_room(lir)) return false;
      if (position != NULL) *position++ = current_position(e);
      if (in == done) continue;
      const LirInstruction *also = lower(assembly, in, section->next);
      if (also != NULL) done = also;
    }
  }
  if (!make_room(lir)) return false;
  if (position != NULL) *position = current_position(e);
  *e->next_fixup = (LirFixup){.raw = current_position(e).raw};
  return true;
}

static void place_holes(LirEmitter *e) {
  uint32_t holes = 0;
  for (LirFixup *fixup = e->fixups; fixup <= e->next_fixup; fixup++) {
    fixup->holes = holes;
    if (fixup->target_kind == LIR_TO_ALIGNMENT)
      fixup->size = (uint8_t)(-(fixup->raw + holes) & (fixup->target - 1));
    holes += fixup->size;
  }
}

// Branches only grow, so this settles although padding may shrink.
static bool grow_branches(const Lir *lir) {
  LirEmitter *e = &lir->assembly->emitter;
  bool grown = false;
  for (LirFixup *fixup = e->fixups; fixup < e->next_fixup; fixup++) {
    if (fixup->target_kind != LIR_TO_LABEL) continue;
    int64_t distance =
        (int64_t)lir_label_offset(lir, (LirLabel)fixup->target) - (fixup->raw + fixup->holes);
    unsigned size = backend_fixup_size(fixup, distance);
    if (size > fixup->size) {
      fixup->size = (uint8_t)size;
      grown = true;
    }
  }
  return grown;
}

size_t lir_instruction_bytes(const Lir *lir) {
  return lir_position_offset(lir->assembly, current_position(&lir->assembly->emitter));
}

static size_t literal_bytes(const LirEmitter *e) { return e->literal_count * sizeof *e->literals; }

static size_t literals_offset(const Lir *lir) {
  const size_t alignment = lir->assembly->emitter.literal_count == 0 ? 1 : sizeof(int64_t);
  return (lir_instruction_bytes(lir) + alignment - 1) & -alignment;
}

size_t lir_assemble(Lir *lir) {
  LirAssembly *assembly = lir->assembly;
  if (lir->is_assembled) return assembly->size;
  const char *fault = lir->checking ? lir_check(lir) : NULL;
  if (fault != NULL) {
    fprintf(stderr, "fresnel: the compiler emitted a bad instruction: %s\n", fault);
    abort();
  }
  lir_reserve(lir, &assembly->labels, ((size_t)lir->label_count + 1) * sizeof(LirPosition));
  if (lir->listing)
    lir_reserve(lir, &assembly->positions, (lir_instruction_count(lir) + 1) * sizeof(LirPosition));
  if (lir->out_of_memory) return 0;
  memset(assembly->labels.items, 0, ((size_t)lir->label_count + 1) * sizeof(LirPosition));
  if (!lower_all(lir)) return 0;
  do {
    place_holes(&assembly->emitter);
  } while (grow_branches(lir));
  assembly->size = (uint32_t)(literals_offset(lir) + literal_bytes(&assembly->emitter));
  lir->is_assembled = lir_reserve(lir, &assembly->linked, assembly->size);
  return lir->is_assembled ? assembly->size : 0;
}

uint32_t lir_label_offset(const Lir *lir, LirLabel label) {
  assert(label != LIR_NO_LABEL && label <= lir->label_count);
  return lir_position_offset(lir->assembly,
                             ((const LirPosition *)lir->assembly->labels.items)[label]);
}

static uintptr_t fixup_target(const Lir *lir, const LirFixup *fixup) {
  const LirAssembly *assembly = lir->assembly;
  switch (fixup->target_kind) {
    case LIR_TO_LABEL:
      return assembly->address + lir_label_offset(lir, (LirLabel)fixup->target);
    case LIR_TO_POOL:
      assert(assembly->pool >= assembly->emitter.code_end &&
             assembly->pool < assembly->emitter.data_end && assembly->pool % 16 == 0);
      return assembly->pool + (uintptr_t)fixup->target;
    case LIR_TO_LITERAL:
      return assembly->address + literals_offset(lir) + (uintptr_t)fixup->target;
    default:
      return (uintptr_t)fixup->target;
  }
}

const uint8_t *lir_link(Lir *lir, uintptr_t address) {
  LirAssembly *assembly = lir->assembly;
  const LirEmitter *e = &assembly->emitter;
  uint8_t *linked = assembly->linked.items;
  assembly->address = address;
  const size_t end = lir_instruction_bytes(lir);
  memset(linked + end, 0, literals_offset(lir) - end);
  memcpy(linked + literals_offset(lir), e->literals, literal_bytes(e));
  uint32_t copied = 0;
  for (const LirFixup *fixup = e->fixups;; fixup++) {
    memcpy(linked + copied + fixup->holes, e->start + copied, fixup->raw - copied);
    if (fixup == e->next_fixup) return linked;
    copied = fixup->raw;
    uint32_t offset = fixup->raw + fixup->holes;
    if (fixup->target_kind == LIR_TO_ALIGNMENT) {
      backend_fill_with_nops(linked + offset, fixup->size);
    } else {
      backend_fill_fixup(fixup, linked + offset, address + offset, fixup_target(lir, fixup));
    }
  }
}
