// All that the builder may know of the heap; feedback.h has the rest of the running program. The
// builder has no Vm and dereferences no object, so nothing else ties it to the VM's state.
//
// An answer that may stop being true is recorded as an assumption, on which the code then depends.
// One that is called a guess is not: the code has to check it.
#ifndef VM_COGIT_OPTIMIZER_BROKER_BROKER_H_
#define VM_COGIT_OPTIMIZER_BROKER_BROKER_H_

#include "vm/cogit/optimizer/deopt/code.h"
#include "vm/cogit/optimizer/ir/graph.h"

// What the code will assume. The objects are in the graph's pool.
typedef struct Assumptions {
  VECTOR(Routine *) routines;
  VECTOR(uint32_t) class_indices;
  VECTOR(LookupDependency) lookups;
  VECTOR(SlotDependency) watched_slots;
} Assumptions;

typedef struct Broker {
  uint32_t nil_class, false_class, true_class;  // Indices
  bool has_forwarded_to_constant;               // As the heap's.
  bool is_cautious;                             // The routine's code has been dropped many times.
  bool stresses_deoptimization;

  // The rest is for this folder, and for whoever installs the code.
  Vm *vm;
  Graph *graph;
  const Frame *frame;
  Assumptions assumptions;
} Broker;

// `frame`, if not NULL, is a baseline frame of the graph's routine, about to run its first
// instruction or the loop entry.
Broker broker_for(Vm *vm, Graph *graph, const Frame *frame);

// ---- Objects

Node *broker_constant(Broker *broker, Oop value);
// The value of a global, or NULL if it has to be read each time.
Node *broker_global_value(Broker *broker, const Node *binding);
bool broker_is_old(const Broker *broker, const Node *constant);
bool broker_is_closure(const Broker *broker, const Node *constant);
// Fixed slots included.
uint64_t broker_element_count(const Broker *broker, const Node *constant);

// Guesses, from the frame that asked for this compilation. A sample of 0 is none, and gives 0.
Oop broker_sample_of_frame(const Broker *broker, int32_t word);
Oop broker_sample_of_slot(const Broker *broker, Oop sample, uint32_t index);
uint32_t broker_class_of_sample(const Broker *broker, Oop sample);
// The routine of a full closure that is small enough to be checked in line, or NULL.
Routine *broker_block_of_sample(const Broker *broker, Oop sample);

// ---- Classes, by index

// How the instances of a class are laid out.
typedef struct Shape {
  uint32_t class_index;  // 0 if nothing is known.
  uint32_t format;
  uint32_t fixed;
} Shape;

void broker_use_class(Broker *broker, uint32_t class_index);
// NULL if the index is not in use.
Node *broker_class_at(Broker *broker, uint32_t class_index);
// 0 if the constant is not a class that has one.
uint32_t broker_index_of_class(const Broker *broker, const Node *constant);
Shape broker_shape(Broker *broker, uint32_t class_index);
bool broker_instances_fit(Broker *broker, uint32_t class_index, const Routine *routine);
// A guess: the only instance of what may be a metaclass, or NULL.
Node *broker_sole_instance(Broker *broker, uint32_t class_index);
// 0 unless Points are as the primitive makes them.
uint32_t broker_point_class(Broker *broker);

// ---- Routines

typedef struct Message {
  Oop selector;
  uint32_t argument_count;
  SendSite *site;  // NULL for a perform:.
} Message;

void broker_use_routine(Broker *broker, Routine *routine);
// What a PUSH_CLOSURE makes closures of, or NULL if that is malformed.
Routine *broker_block_of_instruction(Broker *broker, const Instruction *instruction);
// These three answer NULL if the send finds no method that can simply be called.
Routine *broker_look_up(Broker *broker, const Message *message, uint32_t class_index);
Routine *broker_look_up_super(Broker *broker, const Message *message, const Routine *sender);
Routine *broker_look_up_above(Broker *broker, const Message *message, const Node *class_constant);
// As broker_look_up, but a guess.
Routine *broker_guess_target(const Broker *broker, const Message *message, uint32_t class_index);

// What is known of a routine from its instructions and its earlier compilations.
const OptimizerNotes *broker_notes(const Broker *broker, Routine *routine);
void broker_print_name(const Broker *broker, const Routine *routine, char *buffer, size_t size);

#endif  // VM_COGIT_OPTIMIZER_BROKER_BROKER_H_
