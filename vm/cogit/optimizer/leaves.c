// Primitives that are called as plain C functions. They neither collect, send nor look
// at frames, so what is known of the heap outlasts them and no safepoint is needed.
#include "vm/cogit/optimizer/builder.h"
#include "vm/runtime/primitive.h"

typedef enum Answer {
  ANSWER_ANY,
  ANSWER_INTEGER,
  ANSWER_BOOLEAN,
  ANSWER_RECEIVER,
  ANSWER_COPY,
  ANSWER_INSTANCE
} Answer;

typedef struct Leaf {
  uint16_t first, last;  // Numbers.
  uint8_t argument_count;
  uint8_t answer;  // ANSWER_RECEIVER also says that it writes to the receiver's elements.
} Leaf;

// No other argument count is taken, since the mirror forms have their subject elsewhere.
static const Leaf numbered[] = {
    {11, 13, 1, ANSWER_ANY},  // Division by a negative number
    {20, 22, 1, ANSWER_ANY},  // Large integers
    {23, 28, 1, ANSWER_BOOLEAN},
    {29, 33, 1, ANSWER_ANY},
    {38, 38, 1, ANSWER_ANY},  // Parts of floats
    {52, 53, 0, ANSWER_ANY},
    {54, 54, 1, ANSWER_ANY},
    {552, 553, 0, ANSWER_ANY},
    {554, 554, 1, ANSWER_ANY},
    {60, 60, 1, ANSWER_ANY},  // at:, size and objectAt: of what is not indexed in line
    {62, 62, 0, ANSWER_INTEGER},
    {68, 68, 1, ANSWER_ANY},
    {70, 70, 0, ANSWER_INSTANCE},  // Instantiation
    {71, 71, 1, ANSWER_INSTANCE},
    {148, 148, 0, ANSWER_COPY},
    {73, 73, 1, ANSWER_ANY},  // Slots by number
    {173, 173, 1, ANSWER_ANY},
    {75, 75, 0, ANSWER_INTEGER},  // Hashes
    {175, 175, 0, ANSWER_INTEGER},
    {105, 105, 4, ANSWER_RECEIVER},  // Copying, filling and comparing
    {145, 145, 1, ANSWER_RECEIVER},
    {156, 156, 1, ANSWER_BOOLEAN},
    {158, 158, 1, ANSWER_INTEGER},
    {158, 158, 2, ANSWER_INTEGER},
    {163, 163, 0, ANSWER_BOOLEAN},  // isReadOnlyObject
    {165, 165, 1, ANSWER_ANY},      // Signed words
    {600, 614, 1, ANSWER_ANY},      // C values, in an object or at an address
    {630, 644, 1, ANSWER_ANY},
};

static const struct {
  const char *module, *name;
  uint8_t answer;
} named[] = {
    {"MiscPrimitivePlugin", "primitiveStringHash", ANSWER_INTEGER},
    {"MiscPrimitivePlugin", "primitiveCompareString", ANSWER_INTEGER},
    {"MiscPrimitivePlugin", "primitiveFindFirstInString", ANSWER_INTEGER},
    {"MiscPrimitivePlugin", "primitiveFindSubstring", ANSWER_INTEGER},
    {"MiscPrimitivePlugin", "primitiveIndexOfAsciiInString", ANSWER_INTEGER},
    {"LargeIntegers", "primDigitCompare", ANSWER_INTEGER},
    {"LargeIntegers", "primDigitAdd", ANSWER_ANY},
    {"LargeIntegers", "primDigitSubtract", ANSWER_ANY},
    {"LargeIntegers", "primDigitMultiplyNegative", ANSWER_ANY},
    {"LargeIntegers", "primDigitDivNegative", ANSWER_ANY},
    {"LargeIntegers", "primDigitBitAnd", ANSWER_ANY},
    {"LargeIntegers", "primDigitBitOr", ANSWER_ANY},
    {"LargeIntegers", "primDigitBitXor", ANSWER_ANY},
    {"LargeIntegers", "primDigitBitShiftMagnitude", ANSWER_ANY},
};

bool leaves_is_named(const Routine *target, const char *module, const char *name) {
  if (target->primitive != PRIMITIVE_NAMED) return false;
  const NamedPrimitive *primitive =
      primitive_find_named(module, strlen(module), name, strlen(name));
  return primitive != NULL && primitive->function == target->function;
}

static bool find_leaf(const Routine *target, Answer *answer) {
  for (size_t i = 0; target->primitive == PRIMITIVE_NAMED && i < sizeof named / sizeof *named;
       i++) {
    *answer = (Answer)named[i].answer;
    if (leaves_is_named(target, named[i].module, named[i].name)) return true;
  }
  for (const Leaf *leaf = numbered; leaf < numbered + sizeof numbered / sizeof *numbered; leaf++) {
    *answer = (Answer)leaf->answer;
    if (target->primitive >= leaf->first && target->primitive <= leaf->last &&
        target->argument_count == leaf->argument_count) {
      return true;
    }
  }
  return false;
}

static Type type_of_answer(Builder *b, Answer answer, const Node *receiver) {
  if (answer == ANSWER_INTEGER) return type_of_kinds(KIND_INTEGER);
  if (answer == ANSWER_BOOLEAN) return type_of_kinds(KIND_BOOLEAN);
  uint32_t class_index = 0;
  if (answer == ANSWER_COPY && builder_type(b, receiver).kinds == KIND_OBJECT) {
    class_index = value_known_class(b, receiver);
  } else if (answer == ANSWER_INSTANCE && node_is_constant(receiver) &&
             oop_has_class_shape((Oop)receiver->value)) {
    class_index = object_hash((Oop)receiver->value);
    if (heap_class_at(&b->vm->heap, class_index) != (Oop)receiver->value) class_index = 0;
  }
  return class_index != 0 ? type_of_instance(class_index, TRAIT_ALL) : type_of_kinds(KIND_ANY);
}

Node *leaves_call(Builder *b, const Send *send, const Routine *target) {
  Answer answer = ANSWER_ANY;
  const uint32_t class_index = value_known_class(b, send_operand(b, send, 0));
  // A context may stand for a frame, and the builder relies on the fields of its own closures.
  if (!find_leaf(target, &answer) || class_index == 0 || class_index == CLASS_INDEX_CONTEXT ||
      class_index == CLASS_INDEX_FULL_BLOCK_CLOSURE ||
      (answer == ANSWER_RECEIVER && class_index <= TAG_MASK)) {
    return NULL;
  }
  Node *call = graph_new_node(b->graph, NODE_CALL_PRIMITIVE, REP_TAGGED, send->argument_count + 1);
  for (uint32_t i = 0; i < call->input_count; i++)
    call->inputs[i] = value_followed(b, value_tagged(b, send_operand(b, send, i)));
  if (answer == ANSWER_RECEIVER) access_guard_writable(b, call->inputs[0]);
  call->target = (const void *)target->function;
  const Type type = type_of_answer(b, answer, call->inputs[0]);
  call->type = type_after_call(type);
  guard_node(b, call, REASON_PRIMITIVE);
  state_refine(b->state, call, type);
  if (answer != ANSWER_RECEIVER) return call;
  const SlotSet elements = place_as_set((Place){.is_indexed = true});
  state_forget_slots(b->state, elements);
  b->progress.written |= elements;
  return call->inputs[0];
}
