#include "vm/cogit/baseline/translator.h"

LirOperand translator_slot(const Translator *translator, uint32_t slot) {
  return lir_mem(REG_FRAME,
                 frame_slot_offset(translator->routine, (int32_t)slot) * (int64_t)sizeof(Oop));
}

LirOperand translator_data(Translator *translator, const void *address) {
  if (!translator->data_is_loaded)
    translator_reload_registers(translator, true, translator->self_is_loaded);
  return lir_mem(REG_DATA, (const char *)address - (const char *)translator->routine);
}

LirReg translator_self(Translator *translator) {
  if (!translator->self_is_loaded)
    translator_reload_registers(translator, translator->data_is_loaded, true);
  return REG_SELF;
}

void translator_forget_registers(Translator *translator) {
  translator->data_is_loaded = translator->self_is_loaded = false;
}

void translator_reload_registers(Translator *translator, bool data, bool self) {
  if (data && !translator->data_is_loaded) {
    lir_load(translator->lir, LIR_I64, REG_DATA, FRAME_FIELD(REG_FRAME, routine));
  }
  if (self && !translator->self_is_loaded) {
    lir_load(translator->lir, LIR_I64, REG_SELF, FRAME_FIELD(REG_FRAME, self));
  }
  translator->data_is_loaded = data;
  translator->self_is_loaded = self;
}

void translator_push(Translator *translator, Value value) {
  translator->stack[translator->depth++] = value;
}

void translator_push_accumulator(Translator *translator) {
  translator_push(translator, (Value){.kind = VALUE_ACCUMULATOR});
}

void translator_free_accumulator(Translator *translator) {
  for (uint32_t slot = translator->routine->temp_count; slot < translator->depth; slot++) {
    if (translator->stack[slot].kind == VALUE_ACCUMULATOR) translator_flush_slot(translator, slot);
  }
}

bool translator_constant(const Translator *translator, uint32_t slot, Oop *constant) {
  const Value *value = &translator->stack[slot];
  if (value->kind != VALUE_LITERAL) return false;
  *constant = value->instruction->literal;
  return oop_is_immediate(*constant) || *constant - vm_nil(translator->vm) <= TRUE_OFFSET;
}

static void load_literal(Translator *translator, LirReg result, uint32_t slot) {
  Oop constant = 0;
  if (!translator_constant(translator, slot, &constant)) {
    lir_load(translator->lir, LIR_I64, result,
             translator_data(translator, &translator->stack[slot].instruction->literal));
  } else if (oop_is_immediate(constant)) {
    lir_move(translator->lir, result, lir_imm((int64_t)constant));
  } else {
    lir_add(translator->lir, result, REG_NIL,
            lir_imm((int64_t)(constant - vm_nil(translator->vm))));
  }
}

void translator_load(Translator *translator, LirReg result, uint32_t slot) {
  Lir *lir = translator->lir;
  const Value value = translator->stack[slot];
  switch (value.kind) {
    case VALUE_IN_PLACE:
      lir_load(lir, LIR_I64, result, translator_slot(translator, slot));
      break;
    case VALUE_ACCUMULATOR:
      lir_move(lir, result, lir_reg(R(0)));
      break;
    case VALUE_SLOT:
      lir_load(lir, LIR_I64, result, translator_slot(translator, value.index));
      break;
    case VALUE_SELF:
      lir_move(lir, result,
               translator->self_is_loaded ? lir_reg(REG_SELF) : FRAME_FIELD(REG_FRAME, self));
      break;
    case VALUE_FIELD:
      emit_load_slot(lir, result, translator_self(translator), value.index);
      break;
    case VALUE_LITERAL:
      load_literal(translator, result, slot);
      break;
    case VALUE_GLOBAL:
      lir_load(lir, LIR_I64, result, translator_data(translator, &value.instruction->literal));
      emit_load_slot(lir, result, result, ASSOCIATION_VALUE);
      break;
  }
}

void translator_flush_slot(Translator *translator, uint32_t slot) {
  Value *value = &translator->stack[slot];
  const LirOperand place = translator_slot(translator, slot);
  Oop constant = 0;
  if (value->kind == VALUE_IN_PLACE) return;
  if (value->kind == VALUE_ACCUMULATOR) {
    lir_store(translator->lir, LIR_I64, R(0), place);
  } else if (value->kind == VALUE_SELF) {
    lir_store(translator->lir, LIR_I64, translator_self(translator), place);
  } else if (translator_constant(translator, slot, &constant) && oop_is_immediate(constant)) {
    lir_store_immediate(translator->lir, LIR_I64, (int64_t)constant, place);
  } else {
    translator_load(translator, REG_SCRATCH, slot);
    lir_store(translator->lir, LIR_I64, REG_SCRATCH, place);
  }
  value->kind = VALUE_IN_PLACE;
}

void translator_flush_below(Translator *translator, uint32_t end) {
  for (uint32_t slot = translator->routine->temp_count; slot < end; slot++) {
    translator_flush_slot(translator, slot);
  }
}
