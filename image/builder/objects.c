#include "image/builder/objects.h"

#include <string.h>

static uint32_t index_of(const Objects *o, const char *class_name) {
  return model_require(&o->model, class_name)->index;
}

Instance objects_instantiate(Objects *o, const ModelClass *class, size_t indexed_slots) {
  bool is_indexable = class->format >= SPUR_INDEXABLE && class->format <= SPUR_WEAK;
  if (!is_indexable && (indexed_slots > 0 || class->format > SPUR_FIXED)) {
    job_fail(o->job, "%s: %s has the wrong #type for its role in the kernel", class->file->place,
             class->file->name);
  }
  size_t slots = class->fields.count + indexed_slots;
  return (Instance){class, spur_new_pointers(&o->spur, class->index, class->format, slots)};
}

Instance objects_new(Objects *o, const char *class_name, size_t indexed_slots) {
  return objects_instantiate(o, model_require(&o->model, class_name), indexed_slots);
}

void objects_set(Objects *o, Instance instance, const char *field, Reference value) {
  int index = list_find_name(&instance.class->fields, field);
  if (index < 0) {
    job_fail(o->job, "%s: %s%s needs an instance variable '%s'", instance.class->file->place,
             instance.class->file->name, instance.class->metaclass ? "" : " class", field);
  }
  spur_set_slot(&o->spur, instance.object, (size_t)index, value);
}

void objects_set_indexed(Objects *o, Instance instance, size_t index, Reference value) {
  spur_set_slot(&o->spur, instance.object, instance.class->fields.count + index, value);
}

static Reference read_only_bits(Objects *o, const char *class_name, unsigned format,
                                const void *bytes, size_t size) {
  Reference object = spur_new_bits(&o->spur, index_of(o, class_name), format, 0, bytes, size);
  return spur_make_read_only(&o->spur, object);
}

static Reference text_object(Objects *o, const Literal *text, const char *narrow,
                             const char *wide) {
  bool is_wide = false;
  Buffer characters = literal_characters(o->job, text, &is_wide);
  return read_only_bits(o, is_wide ? wide : narrow, is_wide ? SPUR_WORDS : SPUR_BYTES,
                        characters.bytes, characters.size);
}

static Reference intern(Objects *o, const Literal *text) {
  SharedVariable *symbol = table_get(&o->symbols_by_name, text->bytes, text->size);
  if (symbol == NULL) {
    symbol = JOB_NEW(o->job, SharedVariable);
    *symbol = (SharedVariable){text->bytes, text_object(o, text, "ByteSymbol", "WideSymbol")};
    table_put(o->job, &o->symbols_by_name, text->bytes, text->size, symbol);
    list_add(o->job, &o->symbols, symbol);
  }
  return symbol->object;
}

Reference objects_symbol(Objects *o, const char *name) {
  return intern(o, literal_symbol(o->job, name));
}

Reference objects_association(Objects *o, const char *class_name, Reference key, Reference value) {
  Instance association = objects_new(o, class_name, 0);
  objects_set(o, association, "key", key);
  objects_set(o, association, "value", value);
  return association.object;
}

Reference objects_array_of_symbols(Objects *o, const List *names) {
  Instance array = objects_new(o, "Array", names->count);
  for (size_t i = 0; i < names->count; i++) {
    objects_set_indexed(o, array, i, objects_symbol(o, names->items[i]));
  }
  return array.object;
}

Reference objects_array_of_shared(Objects *o, const List *shared_variables) {
  Instance array = objects_new(o, "Array", shared_variables->count);
  for (size_t i = 0; i < shared_variables->count; i++) {
    const SharedVariable *variable = shared_variables->items[i];
    objects_set_indexed(o, array, i, variable->object);
  }
  return array.object;
}

// Literals and compiled code

static Reference constant(Objects *o, const Literal *literal);

static Reference array_of_constants(Objects *o, const Literal *literal) {
  Instance array = objects_new(o, "Array", literal->elements.count);
  for (size_t i = 0; i < literal->elements.count; i++) {
    objects_set_indexed(o, array, i, constant(o, literal->elements.items[i]));
  }
  return literal->is_written ? array.object : spur_make_read_only(&o->spur, array.object);
}

static Reference ratio(Objects *o, const char *class_name, const Literal *literal) {
  static const char *const kFields[] = {"numerator", "denominator", "scale"};
  Instance number = objects_new(o, class_name, 0);
  for (size_t i = 0; i < literal->elements.count; i++) {
    objects_set(o, number, kFields[i], constant(o, literal->elements.items[i]));
  }
  return spur_make_read_only(&o->spur, number.object);
}

static Reference constant(Objects *o, const Literal *literal) {
  switch (literal->kind) {
    case LITERAL_TRUE:
      return o->spur.true_object;
    case LITERAL_FALSE:
      return o->spur.false_object;
    case LITERAL_INTEGER:
      return spur_integer(literal->integer);
    case LITERAL_CHARACTER:
      return spur_character(literal->integer);
    case LITERAL_LARGE_POSITIVE:
      return read_only_bits(o, "LargePositiveInteger", SPUR_BYTES, literal->bytes, literal->size);
    case LITERAL_LARGE_NEGATIVE:
      return read_only_bits(o, "LargeNegativeInteger", SPUR_BYTES, literal->bytes, literal->size);
    case LITERAL_FLOAT:
      if (spur_small_float(literal->real) != 0) return spur_small_float(literal->real);
      return read_only_bits(o, "BoxedFloat64", SPUR_WORDS, &literal->real, sizeof literal->real);
    case LITERAL_FRACTION:
      return ratio(o, "Fraction", literal);
    case LITERAL_SCALED_DECIMAL:
      return ratio(o, "ScaledDecimal", literal);
    case LITERAL_STRING:
      return text_object(o, literal, "ByteString", "WideString");
    case LITERAL_SYMBOL:
      return intern(o, literal);
    case LITERAL_BYTE_ARRAY:
      return read_only_bits(o, "ByteArray", SPUR_BYTES, literal->bytes, literal->size);
    case LITERAL_ARRAY:
      return array_of_constants(o, literal);
    default:
      return o->spur.nil;
  }
}

// `outer` is the enclosing code of a block, or 0 for a method.
static Reference code_object(Objects *o, const Literal *code, const Linker *linker,
                             Reference outer) {
  size_t count = code->elements.count;
  size_t slots = 1 + count + (outer == 0 ? 2 : 1);
  uint32_t class_index = index_of(o, outer == 0 ? "CompiledMethod" : "CompiledBlock");
  Reference object =
      spur_new_bits(&o->spur, class_index, SPUR_CODE, slots, code->bytes, code->size);
  spur_set_slot(&o->spur, object, 0, spur_integer(code->integer));
  spur_set_slot(&o->spur, object, slots - 1, outer == 0 ? linker->class_binding : outer);
  for (size_t i = 0; i < count; i++) {
    const Literal *literal = code->elements.items[i];
    Reference value = linker->class_binding;
    if (literal->kind == LITERAL_BINDING) {
      value = linker->resolve(linker, literal);
    } else if (literal->kind == LITERAL_CODE) {
      value = code_object(o, literal, linker, object);
    } else if (literal->kind != LITERAL_CLASS_BINDING) {
      value = constant(o, literal);
    }
    spur_set_slot(&o->spur, object, 1 + i, value);
  }
  return object;
}

static Reference method_state(Objects *o, Reference method, Reference selector,
                              const List *pragmas) {
  Instance state = objects_new(o, "AdditionalMethodState", pragmas->count);
  objects_set(o, state, "method", method);
  objects_set(o, state, "selector", selector);
  for (size_t i = 0; i < pragmas->count; i++) {
    Instance pragma = objects_new(o, "Pragma", 0);
    objects_set(o, pragma, "method", method);
    objects_set(o, pragma, "selector", intern(o, pragmas->items[i]));
    objects_set(o, pragma, "arguments", array_of_constants(o, pragmas->items[i]));
    objects_set_indexed(o, state, i, pragma.object);
  }
  return state.object;
}

Reference objects_method(Objects *o, const CompileResult *compiled, const Linker *linker) {
  Reference method = code_object(o, compiled->code, linker, 0);
  Reference selector = objects_symbol(o, compiled->selector);
  if (compiled->pragmas.count > 0) selector = method_state(o, method, selector, &compiled->pragmas);
  spur_set_slot(&o->spur, method, 1 + compiled->code->elements.count, selector);
  return method;
}
