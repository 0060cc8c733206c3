// Whether a class's format word tells the truth about its instances.
//
// The image may store any format in a class that has instances, or put another class in its place.
// Code that relies on the class rather than on each object's header therefore asks here first.
// `instance_shapes` keeps the answer for each class index, as one of:
//
//   0                   no instance has been made
//   a format word       all instances fit that format; plus MISFIT if some do not
//   a census            they have one family, and at least so many slots: the loader's finding
//   CENSUS_MIXED        nothing is known
//
// Whoever makes an instance from a format word asks too, so an answer is always about the latest
// format that has been used. The heap is searched only when a class with instances has changed.
#include "vm/memory/heap/state.h"

enum { MISFIT = 2 };

typedef struct Shape {
  uint32_t format;
  size_t least_slots;
} Shape;

static bool shape_admits(Shape shape, uint32_t format, size_t slot_count) {
  return shape_family(format) == shape_family(shape.format) && slot_count >= shape.least_slots;
}

static Shape shape_of_class(Oop class_object) {
  uint32_t format = class_instance_format(class_object);
  return (Shape){format, format_is_pointers(format) ? class_fixed_slot_count(class_object) : 0};
}

// The VM makes and reads the objects of a few indices without looking at their classes.
static bool find_reserved_shape(uint32_t class_index, Shape *shape) {
  switch (class_index) {
    case CLASS_INDEX_LARGE_NEGATIVE_INTEGER:
    case CLASS_INDEX_LARGE_POSITIVE_INTEGER:
      *shape = (Shape){FORMAT_BYTES, 0};
      return true;
    case CLASS_INDEX_BOXED_FLOAT:
      *shape = (Shape){FORMAT_WORDS_32, 0};
      return true;
    case CLASS_INDEX_CONTEXT:
      *shape = (Shape){FORMAT_FIXED_AND_INDEXABLE, CONTEXT_FIXED_SLOTS};
      return true;
    case CLASS_INDEX_FULL_BLOCK_CLOSURE:
      *shape = (Shape){FORMAT_FIXED_AND_INDEXABLE, FULL_CLOSURE_FIRST_COPIED};
      return true;
    case CLASS_INDEX_ARRAY:
      *shape = (Shape){FORMAT_INDEXABLE, 0};
      return true;
    default:
      return false;
  }
}

bool shapes_index_allows(uint32_t class_index, uint32_t format, size_t slot_count) {
  Shape reserved;
  if (!find_reserved_shape(class_index, &reserved)) return class_index > CLASS_INDEX_LAST_HIDDEN;
  return format != FORMAT_WEAK && shape_admits(reserved, format, slot_count);
}

// Instances could not be told from such a word's fields, or the VM makes others of its own.
static bool is_misleading(uint32_t class_index, Shape shape) {
  Shape reserved;
  return class_index <= CLASS_INDEX_LAST_HIDDEN || format_unused_elements(shape.format) != 0 ||
         (shape.format == FORMAT_INDEXABLE && shape.least_slots != 0) ||
         (find_reserved_shape(class_index, &reserved) &&
          (shape.format != reserved.format || shape.least_slots != reserved.least_slots));
}

typedef struct Inspection {
  uint32_t class_index;
  Shape shape;
  bool all_fit;
} Inspection;

static bool inspect(void *context, Oop object) {
  Inspection *inspection = context;
  inspection->all_fit =
      object_class_index(object) != inspection->class_index ||
      shape_admits(inspection->shape, object_format(object), object_slot_count(object));
  return inspection->all_fit;
}

static bool find_whether_all_fit(Heap *heap, uint32_t class_index, Oop class_object) {
  Inspection inspection = {class_index, shape_of_class(class_object), true};
  uint32_t known = heap->instance_shapes[class_index];
  if (is_misleading(class_index, inspection.shape)) return false;
  if (known == 0) return true;
  if (!oop_is_small_integer(known) && known != CENSUS_MIXED) {
    return census_admits(census_of(inspection.shape.format, inspection.shape.least_slots), known);
  }
  enumeration_each_instance(heap, class_object, inspect, &inspection);
  return inspection.all_fit;
}

bool heap_instances_fit(Heap *heap, uint32_t class_index) {
  Oop class_object = heap_class_at(heap, class_index);
  if (class_object == 0 || !oop_has_class_shape(class_object)) return false;
  uint32_t word = (uint32_t)object_slot(class_object, CLASS_FORMAT);
  uint32_t *known = &heap->instance_shapes[class_index];
  if ((*known & ~(uint32_t)MISFIT) != word)
    *known = find_whether_all_fit(heap, class_index, class_object) ? word : word | MISFIT;
  return *known == word;
}

uint32_t heap_index_for_instance(Heap *heap, Oop class_object, uint32_t format, size_t slot_count) {
  if (!oop_has_class_shape(class_object) ||
      !shape_admits(shape_of_class(class_object), format, slot_count)) {
    return 0;
  }
  uint32_t class_index = heap_class_index(heap, class_object);
  if (!shapes_index_allows(class_index, format, slot_count)) return 0;
  heap_instances_fit(heap, class_index);
  return class_index;
}

void shapes_add_to_census(Heap *heap, Oop object) {
  uint32_t *known = &heap->instance_shapes[object_class_index(object)];
  uint32_t own = census_of(object_format(object), object_slot_count(object));
  if (*known == 0 || census_admits(own, *known)) {
    *known = own;
  } else if (!census_admits(*known, own)) {
    *known = CENSUS_MIXED;
  }
}

void shapes_forget_misfits(Heap *heap, uint32_t class_index) {
  uint32_t *known = &heap->instance_shapes[class_index];
  if (oop_is_small_integer(*known) && (*known & MISFIT) != 0) *known = CENSUS_MIXED;
}
