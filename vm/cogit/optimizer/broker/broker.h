// All that the compiler's thread may know of the heap; feedback.h has the rest of the running
// program. It has no Vm and dereferences no object: it reads views, and waits for one that it
// lacks.
//
// An answer that may stop being true is recorded as an assumption, on which the code then depends.
// One that is called a guess is not: the code has to check it.
#ifndef VM_COGIT_OPTIMIZER_BROKER_BROKER_H_
#define VM_COGIT_OPTIMIZER_BROKER_BROKER_H_

#include "vm/cogit/optimizer/broker/assumptions.h"
#include "vm/cogit/optimizer/ir/graph.h"

typedef struct Broker {
  const Views *views;
  Graph *graph;
  Assumptions assumptions;
  // Returns once the question has been answered, or the compilation cancelled.
  void (*ask)(void *context, Question question);
  void *context;
} Broker;

// The view that answers it.
const void *broker_ask(const Broker *broker, Question question);

// ---- Objects

Node *broker_constant(Broker *broker, Ref ref);
// All zero for an immediate, nil or a Boolean, except that these are old.
ObjectView broker_object(const Broker *broker, const Node *constant);
// The value of a PUSH_GLOBAL, or NULL if it has to be read each time.
Node *broker_global_value(Broker *broker, const OperandView *global);

// ---- Classes, by index

void broker_use_class(Broker *broker, uint32_t class_index);
// NULL if the index is not in use.
Node *broker_class_at(Broker *broker, uint32_t class_index);
Shape broker_shape(Broker *broker, uint32_t class_index);
// A guess: the only instance of what may be a metaclass, or NULL.
Node *broker_sole_instance(Broker *broker, uint32_t class_index);
// 0 unless Points are as the primitive makes them.
uint32_t broker_point_class(Broker *broker);

// ---- Routines

typedef struct Message {
  Ref selector;
  uint32_t argument_count;
  SendSite *site;  // NULL for a perform:. Only for the code to name, and for short_cuts.h.
} Message;

void broker_use_routine(Broker *broker, Routine *routine);
// These three answer NULL if the send finds no method that can simply be called.
Routine *broker_look_up(Broker *broker, const Message *message, uint32_t class_index);
Routine *broker_look_up_super(Broker *broker, const Message *message, const Routine *sender);
Routine *broker_look_up_above(Broker *broker, const Message *message, const Node *class_constant);
// As broker_look_up, but a guess.
Routine *broker_guess_target(const Broker *broker, const Message *message, uint32_t class_index);
// Gets those for all the classes that a send has seen with one question.
void broker_expect_guesses(const Broker *broker, const OperandView *send, uint32_t argument_count);

static inline const RoutineView *broker_routine(const Broker *broker, const Routine *routine) {
  return broker_ask(broker, (Question){TOPIC_ROUTINE, (uintptr_t)routine, 0});
}
// What is known of a routine from its instructions and its earlier compilations.
static inline const OptimizerNotes *broker_notes(const Broker *broker, const Routine *routine) {
  return &broker_routine(broker, routine)->notes;
}
// With its operands. The optimiser must support it.
static inline const RoutineView *broker_whole_routine(const Broker *broker,
                                                      const Routine *routine) {
  return broker_ask(broker, (Question){TOPIC_OPERANDS, (uintptr_t)routine, 0});
}
static inline const char *broker_name(const Broker *broker, const Routine *routine) {
  return broker_ask(broker, (Question){TOPIC_NAME, (uintptr_t)routine, 0});
}

#endif  // VM_COGIT_OPTIMIZER_BROKER_BROKER_H_
