#include "platform/file_sync.h"

#include <unistd.h>

int platform_file_sync(int descriptor) { return fsync(descriptor); }
