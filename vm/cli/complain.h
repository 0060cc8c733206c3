// The one form of the command line's errors.
#ifndef VM_CLI_COMPLAIN_H
#define VM_CLI_COMPLAIN_H

// Prints "fresnel: " and a line on standard error, and answers 1, the status to exit with.
int complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
