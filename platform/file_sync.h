// Durable writes.
#ifndef PLATFORM_FILE_SYNC_H
#define PLATFORM_FILE_SYNC_H

// Like fsync, but returns only when the file or folder is on the medium, past the drive's cache.
int platform_file_sync(int descriptor);

#endif
