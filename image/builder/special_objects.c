#include "image/builder/special_objects.h"

#include <string.h>

#include "image/compiler/scopes.h"

enum { SPECIAL_OBJECT_COUNT = 60, PRIORITY_COUNT = 80, USER_PRIORITY = 40 };

static const char *const kClasses[SPECIAL_OBJECT_COUNT] = {
    [4] = "Bitmap",           [5] = "SmallInteger",
    [6] = "ByteString",       [7] = "Array",
    [9] = "BoxedFloat64",     [10] = "Context",
    [12] = "Point",           [13] = "LargePositiveInteger",
    [15] = "Message",         [16] = "CompiledMethod",
    [18] = "Semaphore",       [19] = "Character",
    [26] = "ByteArray",       [27] = "Process",
    [31] = "Float32Array",    [32] = "Float64Array",
    [36] = "BlockClosure",    [42] = "LargeNegativeInteger",
    [43] = "ExternalAddress",
};

static const char *const kSelectors[SPECIAL_OBJECT_COUNT] = {
    [20] = "doesNotUnderstand:",         [21] = "cannotReturn:",          [25] = "mustBeBoolean",
    [34] = "cannotInterpret:",           [48] = "aboutToReturn:through:", [49] = "run:with:in:",
    [50] = "attemptToAssign:withIndex:", [57] = "unusedBytecode",
};

// Codes 2 to 20; the first is nil and the last a PrimitiveError.
static const char *const kErrorNames[] = {
    "bad receiver",
    "bad argument",
    "bad index",
    "bad number of arguments",
    "inappropriate operation",
    "unsupported operation",
    "no modification",
    "insufficient object memory",
    "insufficient C memory",
    "not found",
    "bad method",
    "internal error in named primitive machinery",
    "object may move",
    "resource limit exceeded",
    "object is pinned",
    "primitive write beyond end of object",
    "object moved",
    "object not pinned",
    "callback error",
};

Reference special_objects_scheduler(Objects *o, Reference method, Reference receiver) {
  int64_t header = (int64_t)spur_slot(&o->spur, method, 0) >> 3;
  bool is_large = (header >> 17 & 1) != 0;
  Instance context = objects_new(o, "Context", is_large ? LARGE_FRAME_SLOTS : SMALL_FRAME_SLOTS);
  objects_set(o, context, "pc", spur_integer(((header & 0x7FFF) + 1) * 8 + 1));
  objects_set(o, context, "stackp", spur_integer(header >> 18 & 63));
  objects_set(o, context, "method", method);
  objects_set(o, context, "receiver", receiver);

  Instance process = objects_new(o, "Process", 0);
  objects_set(o, process, "suspendedContext", context.object);
  objects_set(o, process, "priority", spur_integer(USER_PRIORITY));

  Instance lists = objects_new(o, "Array", PRIORITY_COUNT);
  for (size_t i = 0; i < PRIORITY_COUNT; i++) {
    objects_set_indexed(o, lists, i, objects_new(o, "ProcessList", 0).object);
  }
  Instance scheduler = objects_new(o, "ProcessorScheduler", 0);
  objects_set(o, scheduler, "quiescentProcessLists", lists.object);
  objects_set(o, scheduler, "activeProcess", process.object);
  return scheduler.object;
}

static int argument_count(const char *selector) {
  if (selector[0] < 'a' || selector[0] > 'z') return 1;
  int colons = 0;
  for (; *selector != 0; selector++) colons += *selector == ':';
  return colons;
}

static Reference special_selectors(Objects *o) {
  Instance pairs = objects_new(o, "Array", 2 * SPECIAL_SELECTOR_COUNT);
  for (size_t i = 0; i < SPECIAL_SELECTOR_COUNT; i++) {
    objects_set_indexed(o, pairs, 2 * i, objects_symbol(o, kSpecialSelectors[i]));
    objects_set_indexed(o, pairs, 2 * i + 1, spur_integer(argument_count(kSpecialSelectors[i])));
  }
  return pairs.object;
}

static Reference error_table(Objects *o) {
  size_t count = sizeof kErrorNames / sizeof *kErrorNames;
  Instance table = objects_new(o, "Array", count + 2);
  for (size_t i = 0; i < count; i++) {
    objects_set_indexed(o, table, i + 1, objects_symbol(o, kErrorNames[i]));
  }
  Instance template = objects_new(o, "PrimitiveError", 0);
  objects_set(o, template, "errorName", objects_symbol(o, "operating system error"));
  objects_set_indexed(o, table, count + 1, template.object);
  return table.object;
}

Reference special_objects_array(Objects *o, Reference processor_binding, Reference smalltalk) {
  Instance array = objects_new(o, "Array", SPECIAL_OBJECT_COUNT);
  for (size_t i = 0; i < SPECIAL_OBJECT_COUNT; i++) {
    const ModelClass *class = kClasses[i] == NULL ? NULL : model_find(&o->model, kClasses[i]);
    if (class != NULL) objects_set_indexed(o, array, i, class->object);
    if (kSelectors[i] != NULL) objects_set_indexed(o, array, i, objects_symbol(o, kSelectors[i]));
  }
  objects_set_indexed(o, array, 1, o->spur.false_object);
  objects_set_indexed(o, array, 2, o->spur.true_object);
  objects_set_indexed(o, array, 3, processor_binding);
  objects_set_indexed(o, array, 8, smalltalk);
  objects_set_indexed(o, array, 23, special_selectors(o));
  objects_set_indexed(o, array, 38, objects_new(o, "Array", 0).object);
  objects_set_indexed(o, array, 51, error_table(o));
  return array.object;
}
