// The image's millisecond clock.
#ifndef VM_PRIMITIVES_CLOCKS_H_
#define VM_PRIMITIVES_CLOCKS_H_

#include <stdint.h>

enum { MILLISECOND_CLOCK_MASK = (1 << 29) - 1 };

// It wraps. Timeouts are measured with it, so it does not follow steps of the wall clock.
int64_t clocks_milliseconds(void);

#endif  // VM_PRIMITIVES_CLOCKS_H_
