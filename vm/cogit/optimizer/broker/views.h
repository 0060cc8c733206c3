// Copies of what a compilation needs to know of the running program. The VM's thread takes them
// (capture.h), and the compiler's thread reads them while the program goes on, so they hold no
// address that a collection changes.
#ifndef VM_COGIT_OPTIMIZER_BROKER_VIEWS_H_
#define VM_COGIT_OPTIMIZER_BROKER_VIEWS_H_

#include "vm/cogit/optimizer/deopt/profile.h"
#include "vm/cogit/optimizer/warm_up/observation.h"

// An immediate, nil or a Boolean as it is; any other object by its place among the captured ones.
// 0 is none.
typedef uint64_t Ref;

static inline Ref ref_from_place(uint32_t place) { return (Ref)(place + 1) << TAG_BITS; }
static inline uint32_t ref_place(Ref ref) { return (uint32_t)(ref >> TAG_BITS) - 1; }

typedef struct ObjectView {
  uint32_t class_index;
  uint32_t index_as_class;  // 0 unless it is a class that has one.
  uint64_t element_count;   // Fixed slots included.
  Routine *block;           // If it is a full closure that is small enough to be checked in line.
} ObjectView;

// How the instances of a class are laid out.
typedef struct Shape {
  uint32_t class_index;  // 0 if nothing is known.
  uint32_t format;
  uint32_t fixed;
} Shape;

typedef struct ClassView {
  Ref object;  // 0 if the index is not in use.
  Ref format_word;
  Shape shape;
  Ref sole_instance;  // If it looks like a metaclass.
} ClassView;

// Where the super sends of a class start.
typedef struct SuperView {
  Ref binding;  // Through which a routine knows the class.
  Ref holder, superclass;
  uint32_t start_index;  // 0 if there is no such class.
} SuperView;

typedef struct PointView {
  Ref special_objects;
  uint32_t class_index;  // 0 unless Points are as the primitive makes them.
} PointView;

typedef struct SeenClass {
  uint32_t class_index;
  float share;  // Of the sends; never 0.
} SeenClass;

typedef struct SiteFeedback {
  SeenClass classes[MAX_SEEN_CLASSES];  // The commonest first.
  uint32_t class_count;
  bool has_run;
  bool is_megamorphic;  // Then `classes` are only the first that came.
  // As SendSite's.
  bool saw_integers;
  uint8_t receiver_tags, argument_tags;
} SiteFeedback;

typedef struct BranchFeedback {
  uint32_t taken, not_taken;
} BranchFeedback;

typedef struct SeenBlock {
  Routine *routine;
  float share;
} SeenBlock;

// What probes found at one send, in one chain of inlined sends.
typedef struct ContextFeedback {
  uint64_t key;
  bool is_hot;
  bool is_full;  // No more classes or blocks can be added.
  uint32_t class_count, block_count;
  SeenClass classes[PROFILE_CHOICES];  // The commonest first, as are
  SeenBlock blocks[PROFILE_CHOICES];   // these.
} ContextFeedback;

typedef union OperandView {
  struct {
    Ref literal;  // Or a send's selector.
    union {
      Ref value;                 // A global's, unless it has to be read each time.
      Routine *block;            // What a PUSH_CLOSURE makes closures of, unless that is malformed.
      const SiteFeedback *site;  // A send's.
    };
  };
  BranchFeedback branch;
} OperandView;

// What never changes in a Routine may be read from it directly, once it has a view.
typedef struct RoutineView {
  Ref method;                   // Only if a closure or a context may hold it.
  OptimizerNotes notes;         // Without codes or profiles.
  const OperandView *operands;  // By instruction; NULL until asked for.
} RoutineView;

// Each names the view that answers it, and its two words.
typedef enum Topic {
  TOPIC_ROUTINE = 1,  // RoutineView of a Routine
  TOPIC_OPERANDS,     // The same, with its operands
  TOPIC_NAME,         // The characters of a Routine's name
  TOPIC_CLASS,        // ClassView of an index
  TOPIC_LOOKUP,       // Routine *, which may be NULL, for a selector and a LOOKUP_WORD
  TOPIC_LOOKUPS,      // Those for each class that a send's OperandView has, and its argument count
  TOPIC_SUPER,        // SuperView for a Routine, or else for 0 and a class's Ref
  TOPIC_POINT,        // PointView
} Topic;

#define LOOKUP_WORD(class_index, argument_count) ((uint64_t)(argument_count) << 32 | (class_index))

typedef struct Question {
  Topic topic;
  uint64_t first, second;
} Question;

typedef struct Answer {
  Question question;
  void *view;
} Answer;

// It grows only while the compiler's thread waits for an answer.
typedef struct Views {
  Oop nil, false_object, true_object;
  uint32_t nil_class, false_class, true_class;  // Indices
  // As the heap's.
  bool has_forwarded_to_constant, has_forwarders, has_few_classes;
  bool is_cautious;  // The routine's code has been dropped many times.
  bool may_reoptimize;
  bool stresses_deoptimization;
  VECTOR(ContextFeedback) contexts;  // Of the routine being compiled, by key.

  VECTOR(ObjectView) objects;
  Answer *answers;  // An open table; a topic of 0 is a free place.
  uint32_t answer_count, answer_mask;
} Views;

static inline bool ref_is_captured(const Views *views, Ref ref) {
  return oop_is_pointer(ref) && ref != views->nil && ref != views->false_object &&
         ref != views->true_object;
}

// Where the answer is, or would go.
static inline Answer *views_place_of(const Views *views, Question question) {
  const uint64_t hash = (question.first * 31 + question.second * 1021 + question.topic) *
                        UINT64_C(0x9E3779B97F4A7C15);
  for (uint32_t place = (uint32_t)(hash >> 40);; place++) {
    Answer *answer = &views->answers[place & views->answer_mask];
    const Question *known = &answer->question;
    if (known->topic == 0 || (known->first == question.first && known->second == question.second &&
                              known->topic == question.topic))
      return answer;
  }
}

static inline bool feedback_has_class(const SiteFeedback *feedback, uint32_t class_index) {
  for (uint32_t i = 0; i < feedback->class_count; i++) {
    if (feedback->classes[i].class_index == class_index) return true;
  }
  return false;
}

#endif  // VM_COGIT_OPTIMIZER_BROKER_VIEWS_H_
