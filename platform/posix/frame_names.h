// What each system adds to the C stack of a crash report.
#ifndef PLATFORM_POSIX_FRAME_NAMES_H
#define PLATFORM_POSIX_FRAME_NAMES_H

// Writes a line for each address of code, with its function's name if that can be found.
void frame_names_write(void *const *frames, int count, int descriptor);

#endif
