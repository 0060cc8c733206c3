#include "vm/cogit/optimizer/ir/nodes.h"

const NodeInfo node_table[NODE_OPERATION_COUNT] = {
#define X(name, operands, result, attribute, reads, writes, traits) \
  {traits, reads, writes, ATTRIBUTE_##attribute, operands, result, #name},
    NODE_TABLE(X)
#undef X
};
