// What standard C does not tell of its streams, and writing without waiting.
#ifndef PLATFORM_STREAM_H
#define PLATFORM_STREAM_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

// Whether the C library has an open FILE at this address, which is not read. A library that keeps
// its list of streams to itself answers true for all but NULL.
bool platform_is_open_stream(const void *address);

// Makes feof answer true, until clearerr.
void platform_stream_note_end(FILE *stream);

// As fseeko from the start, for a read that will be too large to gain from the buffer. So it need
// not fill that on the way, as glibc's does.
bool platform_stream_seek_afresh(FILE *stream, off_t position);

// How many bytes an fwrite may add to the buffer without its being written out; fewer if in doubt.
// With `by_lines`, a line feed writes it out regardless.
size_t platform_stream_room(FILE *stream, bool *by_lines);

// What has been written to the stream but not yet to its descriptor, and a way to forget that.
size_t platform_stream_pending(FILE *stream, const void **bytes);
void platform_stream_drop_pending(FILE *stream);

// Like write on a non-blocking pipe, socket or terminal, but it leaves alone the descriptor's
// flags, which other programs share. Where the system has no such call it looks for room first, and
// may still wait if another writer takes that room.
ssize_t platform_write_without_waiting(int descriptor, const void *bytes, size_t size);

#endif
