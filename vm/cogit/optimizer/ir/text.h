// A graph as text, for --trace=passes and for tests. The printer and the parser agree on:
//
//   b0:
//     v0:t = parameter(-1) {1..9}               a result's representation, attribute and type
//     check(lt) v0 10 [v0 nil]                  operands, and a snapshot
//     goto -> b1
//   b1 <- b0 b3 [v0 nil]:                       predecessors, and a loop's entry snapshot
//     v1:t = phi v0 v2
//     v2:t = binary(add) v1 #8                  10 is a SmallInteger, #8 a raw word, f1.5 a float
//     check(lt) v2 v0 -> b3 b2                  a branch: where it passes, and where it fails
//     check_stack -> b4 b5 0%                   how often it fails, unless that is half the time
//     v3:t = load_field(8 i64 0 0) v0 <of 51>   what the builder tells the passes: also <unstable>,
//                                               <key> and <spares 0x2>
#ifndef VM_COGIT_OPTIMIZER_IR_TEXT_H_
#define VM_COGIT_OPTIMIZER_IR_TEXT_H_

#include <stdio.h>

#include "vm/cogit/optimizer/ir/graph.h"

void graph_print(const Graph *graph, FILE *out);

// Fills an empty graph from what graph_print writes, but for objects, which only a VM can name.
// Answers NULL, or the rest of the text from where it could not be read. Only tests link it.
const char *graph_parse(Graph *graph, const char *text);

// ---- What both know of attributes

typedef enum PartStyle {
  STYLE_END,
  STYLE_NATURAL,
  STYLE_SIGNED,
  STYLE_ADDRESS,
  STYLE_OPCODE,
  STYLE_CONDITION,
  STYLE_WIDTH,
} PartStyle;

typedef struct AttributePart {
  PartStyle style;
  uint8_t offset, size;  // In a Node.
} AttributePart;

const AttributePart *attribute_parts(NodeOperation operation);
// NULL if the style is that of a number, or the value is past the last name.
const char *attribute_value_name(PartStyle style, uint64_t value);

#define REPRESENTATION_LETTERS "-trf"

#endif  // VM_COGIT_OPTIMIZER_IR_TEXT_H_
