// The syntax tree, with the fields that scope analysis fills in.
#ifndef IMAGE_COMPILER_SYNTAX_H_
#define IMAGE_COMPILER_SYNTAX_H_

#include "image/compiler/literal.h"

typedef struct Node Node;
typedef struct Scope Scope;

typedef enum {
  NODE_LITERAL,
  NODE_VARIABLE,
  NODE_ASSIGNMENT,
  NODE_MESSAGE,
  NODE_CASCADE,
  NODE_CASCADE_RECEIVER,  // Stands for the value that a cascade has left on the stack.
  NODE_BLOCK,
  NODE_BRACE,
  NODE_RETURN,
} NodeKind;

// The messages that are compiled to jumps.
typedef enum {
  INLINE_NONE,
  INLINE_IF,
  INLINE_IF_NIL,
  INLINE_AND_OR,
  INLINE_WHILE,
  INLINE_REPEAT,
  INLINE_TO_DO,
} InlineKind;

// An argument or a temporary.
typedef struct {
  const char *name;
  size_t offset;
  Scope *scope;
  bool is_argument;
  bool is_used;
  bool is_set_before_use;   // Its first use is an assignment that always runs.
  bool is_captured;         // A closure uses it.
  bool is_written_in_loop;  // By an inlined loop that it outlives.
  // It may change after being captured, so it lives at `index` in its scope's temp vector.
  bool is_remote;
  unsigned index;
} Variable;

// A method or a block. One that is not inlined has a frame of its own at run time.
struct Scope {
  List arguments;    // Of Variable
  List temporaries;  // Of Variable
  List statements;   // Of Node
  size_t offset;

  Scope *outer;
  Scope *frame;  // The nearest scope that is not inlined, possibly this one.
  bool is_loop;  // Inlined, and run repeatedly.
  Variable *vector;
  unsigned vector_size;

  // Frames only. The slots are the arguments, then `copied`, then the locals.
  List inlined;   // Of Scope
  List captured;  // Of Variable: what it or its blocks use from outer frames
  List copied;    // Of Variable: the same, with temp vectors standing for their elements
  List slots;     // Of Variable
};

struct Node {
  NodeKind kind;
  size_t offset;
  unsigned height;
  const char *name;  // A variable's name, or a message's selector
  Node *operand;     // The receiver, or the value assigned or returned
  List children;     // Of Node: arguments, cascaded messages or brace elements
  Literal *literal;
  Scope *scope;
  bool is_super;  // `super` itself, or the receiver of a cascade to it

  InlineKind inlining;
  Variable *variable;  // The temporary that is named, or the hidden limit of a to:do:
};

typedef struct {
  const char *selector;
  Scope *scope;
  List pragmas;  // Of Literal, without the primitive
  unsigned primitive;
  Literal *primitive_name;  // The first literal of a named primitive
  Variable *error_code;
} MethodNode;

#endif  // IMAGE_COMPILER_SYNTAX_H_
