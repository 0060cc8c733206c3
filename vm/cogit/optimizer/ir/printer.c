#include <ctype.h>
#include <inttypes.h>

#include "vm/cogit/optimizer/ir/text.h"

const AttributePart *attribute_parts(NodeOperation operation) {
  enum { MAX_PARTS = 4 };
  static const AttributePart parts[][MAX_PARTS + 1] = {
#define PART(member, style) {STYLE_##style, offsetof(Node, member), sizeof(((Node *)NULL)->member)},
#define X(kind, list) {list{STYLE_END, 0, 0}},
      ATTRIBUTE_TABLE(X)
#undef X
#undef PART
  };
  return parts[node_table[operation].attribute];
}

const char *attribute_value_name(PartStyle style, uint64_t value) {
  if (style == STYLE_OPCODE && value < LIR_OPCODE_COUNT) return lir_opcodes[value].mnemonic;
  if (style == STYLE_CONDITION && value <= LIR_FORDERED) return lir_condition_names[value];
  return style == STYLE_WIDTH && value <= LIR_F64 ? lir_type_names[value] : NULL;
}

static void print_part(const Node *node, const AttributePart *part, FILE *out) {
  uint64_t value = 0;
  memcpy(&value, (const char *)node + part->offset, part->size);
  const int unused_bits = 64 - 8 * part->size;
  const char *name = attribute_value_name(part->style, value);
  if (name != NULL) {
    fputs(name, out);
  } else if (part->style == STYLE_SIGNED) {
    fprintf(out, "%" PRId64, (int64_t)(value << unused_bits) >> unused_bits);
  } else {
    fprintf(out, part->style == STYLE_ADDRESS ? "0x%" PRIx64 : "%" PRIu64, value);
  }
}

static void print_operation(const Node *node, FILE *out) {
  for (const char *c = node_info(node)->name; *c != 0; c++) fputc(tolower(*c), out);
  const AttributePart *first = attribute_parts((NodeOperation)node->operation);
  for (const AttributePart *part = first; part->style != STYLE_END; part++) {
    fputc(part == first ? '(' : ' ', out);
    print_part(node, part, out);
  }
  if (first->style != STYLE_END) fputc(')', out);
}

static void print_constant(const Node *node, FILE *out) {
  const uint8_t kinds = node->type.kinds;
  if (node->representation == REP_RAW) {
    fprintf(out, "#%" PRId64, node->bits);
  } else if (node->representation == REP_FLOAT) {
    if ((uint64_t)node->bits - FLOAT_HOLE <= UINT16_MAX) {
      fprintf(out, "hole%" PRIu64, (uint64_t)node->bits - FLOAT_HOLE);
    } else {
      fprintf(out, "f%.17g", double_from_bits((uint64_t)node->bits));
    }
  } else if (kinds == KIND_INTEGER) {
    fprintf(out, "%" PRId64, node->type.min);
  } else if (kinds == KIND_OBJECT) {
    fprintf(out, "object%u", node->pool_index - 1);
  } else if (type_is(node->type, KIND_IMMEDIATE)) {
    fprintf(out, "@%" PRId64, node->bits);
  } else {
    fputs(kinds == KIND_NIL ? "nil" : kinds == KIND_TRUE ? "true" : "false", out);
  }
}

static void print_values(Node *const *values, uint32_t count, FILE *out) {
  for (uint32_t i = 0; i < count; i++) {
    if (i != 0) fputc(' ', out);
    if (values[i] == NULL) {
      fputc('_', out);
    } else if (node_is_constant(values[i])) {
      print_constant(values[i], out);
    } else if (node_is_variable(values[i])) {
      fprintf(out, "v%u", values[i]->number);
    } else if (node_is_virtual(values[i])) {
      fprintf(out, "new%u", values[i]->number);
    } else {
      print_operation(values[i], out);
    }
  }
}

static void print_snapshot(const Snapshot *snapshot, FILE *out) {
  if (snapshot == NULL) return;
  fputs(" [", out);
  print_values(snapshot->values, snapshot->slot_count, out);
  Node *const *fields = snapshot->values + snapshot->slot_count;
  for (uint32_t i = 0; i < snapshot->object_count; i++) {
    fprintf(out, "; new%u: ", snapshot->objects[i]->number);
    print_values(fields, snapshot->objects[i]->field_count, out);
    fields += snapshot->objects[i]->field_count;
  }
  for (uint32_t i = 0; i < snapshot->owed_store_count; i++, fields += OWED_STORE_VALUES) {
    fputs("; store: ", out);
    print_values(fields, OWED_STORE_VALUES, out);
  }
  fputc(']', out);
}

static void print_type(Type type, FILE *out) {
  if (type.kinds == KIND_OBJECT && type.class_index != 0)
    fprintf(out, " {class %u}", type.class_index);
  if (type.kinds != KIND_INTEGER) return;
  fputs(" {", out);
  if (type.min != SMALL_INTEGER_MIN) fprintf(out, "%" PRId64, type.min);
  fputs("..", out);
  if (type.max != SMALL_INTEGER_MAX) fprintf(out, "%" PRId64, type.max);
  fputc('}', out);
}

static void print_blocks(const char *arrow, Block *const *blocks, uint32_t count, FILE *out) {
  for (uint32_t i = 0; i < count; i++) fprintf(out, "%s b%u", i == 0 ? arrow : "", blocks[i]->id);
}

static void print_hints(const Node *node, FILE *out) {
  if (node->owner_class != 0) fprintf(out, " <of %u>", node->owner_class);
  if (node->may_be_key) fputs(" <key>", out);
  if (node->spared != 0) fprintf(out, " <spares 0x%" PRIx64 ">", node->spared);
  if (node->owed_tag != 0) fprintf(out, " <owes %u>", node->owed_tag);
  if (node->is_unstable) fputs(" <unstable>", out);
}

static void print_node(const Block *block, const Node *node, FILE *out) {
  fputs("  ", out);
  if (node->representation != REP_NONE)
    fprintf(out, "v%u:%c = ", node->number, REPRESENTATION_LETTERS[node->representation]);
  print_operation(node, out);
  if (node->input_count != 0) fputc(' ', out);
  print_values(node->inputs, node->input_count, out);
  if (node->representation == REP_TAGGED) print_type(node->type, out);
  print_hints(node, out);
  print_snapshot(node->snapshot, out);
  if (node == block->last) print_blocks(" ->", block->successors, block->successor_count, out);
  if (node == block->last && block->successor_count == 2 && block->failure_probability != 0.5F)
    fprintf(out, " %.0f%%", 100 * (double)block->failure_probability);
  fputc('\n', out);
}

void graph_print(const Graph *graph, FILE *out) {
  FOR_EACH_BLOCK(block, graph) {
    fprintf(out, "b%u", block->id);
    print_blocks(" <-", block->predecessors, block->predecessor_count, out);
    print_snapshot(block->entry_snapshot, out);
    if (block->is_frameless) fputs(" frameless", out);
    fputs(":\n", out);
    FOR_EACH_NODE(phi, block->phis) print_node(block, phi, out);
    FOR_EACH_NODE(node, block->first) print_node(block, node, out);
  }
}
