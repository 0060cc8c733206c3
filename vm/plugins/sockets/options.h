// Socket options, by the names of C. Both functions answer false with errno set.
#ifndef VM_PLUGINS_SOCKETS_OPTIONS_H_
#define VM_PLUGINS_SOCKETS_OPTIONS_H_

#include "vm/primitives/support.h"

bool socket_option_get(int descriptor, const char *name, int *value);

// `text` is a number in digits, which also goes to `value`, or else the option's own structure.
bool socket_option_set(int descriptor, const char *name, Bytes text, int *value);

#endif  // VM_PLUGINS_SOCKETS_OPTIONS_H_
