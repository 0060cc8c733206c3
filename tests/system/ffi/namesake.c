// Defines and calls functions whose names are also the VM's, the C library's, and those of a second
// build of this file.
#ifndef NUMBER
#define NUMBER 0
#endif

int buffer_add(void) { return NUMBER; }
int error(void) { return NUMBER * 10; }
int helper(void) { return NUMBER * 100; }

int call_own_functions(void) { return buffer_add() + error() + helper(); }
