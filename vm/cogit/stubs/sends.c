// Dispatch through inline caches and the global cache.
#include "vm/cogit/objects/objects.h"
#include "vm/cogit/stubs/stubs.h"
#include "vm/runtime/calls.h"
#include "vm/runtime/sends/lookup.h"

#define SITE_FIELD(field) lir_mem(REG_SITE, offsetof(SendSite, field))

enum { METHOD_CACHE_ENTRY_SHIFT = 5 };
_Static_assert(sizeof(MethodCacheEntry) == 1 << METHOD_CACHE_ENTRY_SHIFT, "indexed by a shift");

static void call_routine_at(Lir *lir, LirOperand routine) {
  lir_load(lir, LIR_I64, REG_ROUTINE, routine);
  lir_jump_to(lir, ROUTINE_FIELD(REG_ROUTINE, entry));
}

static void record_tag(Lir *lir, LirReg value, LirOperand tags) {
  const LirLabel is_new = lir_new_label(lir);
  lir_and(lir, R(5), value, lir_imm(TAG_MASK));
  lir_move(lir, R(6), lir_imm(1));
  lir_shl(lir, R(6), R(6), lir_reg(R(5)));
  lir_load(lir, LIR_U8, R(5), tags);
  lir_branch(lir, LIR_TEST_ZERO, R(5), lir_reg(R(6)), is_new);
  const LirLabel done = lir_here(lir);
  lir_begin_cold(lir);
  lir_bind(lir, is_new);
  lir_or(lir, R(5), R(5), lir_reg(R(6)));
  lir_store(lir, LIR_U8, R(5), tags);
  lir_jump(lir, done);
  lir_end_cold(lir);
}

static void probe_extra_entries(Lir *lir, LirLabel miss) {
  lir_load(lir, LIR_I64, R(5), SITE_FIELD(extra));
  lir_branch(lir, LIR_EQ, R(5), lir_imm(0), miss);
  const LirLabel next = lir_here(lir);
  lir_load(lir, LIR_U32, R(6), lir_mem(R(5), offsetof(CacheEntry, key)));
  lir_add(lir, R(5), R(5), lir_imm(sizeof(CacheEntry)));
  lir_branch(lir, LIR_EQ, R(6), lir_imm(0), miss);
  lir_branch(lir, LIR_NE, R(6), lir_reg(REG_CLASS_INDEX), next);
  const int64_t entry = -(int64_t)sizeof(CacheEntry);
  lir_add_memory(lir, LIR_U32, lir_mem(R(5), entry + (int64_t)offsetof(CacheEntry, count)), 1);
  call_routine_at(lir, lir_mem(R(5), entry + (int64_t)offsetof(CacheEntry, target)));
}

// As lookup_cache_index.
static void probe_method_cache(Lir *lir, int64_t way, LirLabel miss) {
#define ENTRY_FIELD(field) \
  lir_mem(R(6), offsetof(Vm, method_cache) + offsetof(MethodCacheEntry, field))
  lir_load(lir, LIR_I64, R(5), SITE_FIELD(selector));
  lir_mul(lir, R(6), REG_CLASS_INDEX, lir_imm(CACHE_CLASS_FACTOR));
  lir_xor(lir, R(6), R(6), lir_shifted(R(5), LIR_RIGHT_LOGICAL, WORD_SHIFT));
  lir_xor(lir, R(6), R(6), lir_imm(way));
  lir_and(lir, R(6), R(6), VM_FIELD(method_cache_mask));
  lir_add(lir, R(6), REG_VM, lir_shifted(R(6), LIR_LEFT, METHOD_CACHE_ENTRY_SHIFT));
  lir_branch(lir, LIR_NE, R(5), ENTRY_FIELD(selector), miss);
  lir_branch32(lir, LIR_NE, REG_CLASS_INDEX, ENTRY_FIELD(class_index), miss);
  lir_load(lir, LIR_U8, R(5), SITE_FIELD(argument_count));
  lir_branch32(lir, LIR_NE, R(5), ENTRY_FIELD(argument_count), miss);
  call_routine_at(lir, ENTRY_FIELD(routine));
#undef ENTRY_FIELD
}

void stub_check_receiver_fits(Lir *lir, LirReg routine, LirOperand receiver, LirLabel unfit) {
  const LirLabel fits = lir_new_label(lir);
  const LirLabel unusual = lir_new_label(lir);
  lir_load(lir, LIR_U32, R(7), ROUTINE_FIELD(routine, field_count));
  lir_branch(lir, LIR_EQ, R(7), lir_imm(0), fits);
  lir_move(lir, R(5), receiver);
  emit_branch_if_immediate(lir, R(5), unfit);
  emit_format(lir, R(4), R(5));
  lir_branch(lir, LIR_ABOVE, R(4), lir_imm(FORMAT_FIXED), unusual);
  const LirLabel count = lir_here(lir);
  emit_element_count(lir, R(4), R(5), 0, LIR_NO_REG);
  lir_branch(lir, LIR_ABOVE, R(7), lir_reg(R(4)), unfit);
  lir_bind(lir, fits);

  lir_begin_cold(lir);
  lir_bind(lir, unusual);
  lir_branch(lir, LIR_ABOVE, R(4), lir_imm(FORMAT_EPHEMERON), unfit);
  emit_object_class_index(lir, R(4), R(5), false);
  lir_branch(lir, LIR_NE, R(4), lir_imm(CLASS_INDEX_CONTEXT), count);
  lir_branch_memory(lir, LIR_EQ, LIR_U8, ROUTINE_FIELD(routine, fits_contexts), 0, unfit);
  lir_jump(lir, count);
  lir_end_cold(lir);
}

void stubs_emit_sends(StubWriter *writer) {
  Lir *lir = writer->lir;
  Stubs *stubs = &writer->cogit->stubs;
  const LirLabel not_first = lir_new_label(lir);
  const LirLabel polymorphic = lir_new_label(lir);
  const LirLabel is_super = lir_new_label(lir);
  const LirLabel miss = lir_new_label(lir);

  stub_begin(writer, "send arithmetic", &stubs->send_arithmetic);
  record_tag(lir, REG_RECEIVER, SITE_FIELD(receiver_tags));
  lir_load(lir, LIR_I64, R(4), lir_mem(REG_CALLEE, -OBJECT_SLOT_BYTES));
  record_tag(lir, R(4), SITE_FIELD(argument_tags));
  stub_begin(writer, "send", &stubs->send);
  emit_class_index(lir, REG_CLASS_INDEX, REG_RECEIVER);
  stub_mark(writer, "send with class", &stubs->send_with_class);
  // In this order, some CPUs load the target and the key together.
  lir_load(lir, LIR_I64, REG_ROUTINE, SITE_FIELD(target));
  lir_branch32(lir, LIR_NE, REG_CLASS_INDEX, SITE_FIELD(key), not_first);
  lir_add_memory(lir, LIR_U32, SITE_FIELD(count), 1);
  lir_jump_to(lir, ROUTINE_FIELD(REG_ROUTINE, entry));
  lir_bind(lir, not_first);
  lir_branch_memory(lir, LIR_EQ, LIR_U8, SITE_FIELD(is_megamorphic), 0, polymorphic);
  lir_branch_memory(lir, LIR_EQ, LIR_U8, SITE_FIELD(operation), OP_SEND_SUPER, is_super);
  const LirLabel second_way = lir_new_label(lir);
  probe_method_cache(lir, 0, second_way);
  lir_bind(lir, second_way);
  stub_mark(writer, "send displaced", &stubs->send_displaced);
  probe_method_cache(lir, 1, miss);
  // A super send has one target whatever the receiver, if that has the fields.
  lir_bind(lir, is_super);
  lir_branch(lir, LIR_EQ, REG_ROUTINE, lir_imm(0), miss);
  lir_branch(lir, LIR_EQ, REG_CLASS_INDEX, lir_imm(CLASS_INDEX_FORWARDER), miss);
  stub_check_receiver_fits(lir, REG_ROUTINE, lir_reg(REG_RECEIVER), miss);
  lir_jump_to(lir, ROUTINE_FIELD(REG_ROUTINE, entry));
  lir_bind(lir, polymorphic);
  probe_extra_entries(lir, miss);
  lir_bind(lir, miss);
  lir_move(lir, R(1), lir_reg(REG_SITE));
  stub_call_runtime(writer, lir_pointer(send_through_site));

  stub_begin(writer, "send directed", &stubs->send_directed);
  lir_move(lir, R(1), lir_reg(REG_SITE));
  lir_move(lir, R(3), lir_reg(REG_CLASS_INDEX));
  stub_call_runtime(writer, lir_pointer(send_directed));
}
