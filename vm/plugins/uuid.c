// UUIDPlugin: random UUIDs (version 4).
#include <errno.h>
#include <sys/random.h>
#include <unistd.h>

#include "vm/primitives/support.h"

enum { UUID_BYTES = 16, VERSION_BYTE = 6, VARIANT_BYTE = 8 };

PRIMITIVE(make_uuid) {
  Bytes uuid;
  if (!support_to_bytes(args[0], &uuid) || uuid.size != UUID_BYTES) {
    return primitive_fail(ERROR_BAD_RECEIVER);
  }
  if (!primitive_prepare_write(vm, args[0], -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  if (getentropy(uuid.data, uuid.size) != 0) return primitive_fail_with_os_error(vm, errno);
  uuid.data[VERSION_BYTE] = (uuid.data[VERSION_BYTE] & 0x0F) | 0x40;
  uuid.data[VARIANT_BYTE] = (uuid.data[VARIANT_BYTE] & 0x3F) | 0x80;
  return args[0];
}

NAMED_PRIMITIVES("UUIDPlugin", {"primitiveMakeUUID", make_uuid, 0, 0})
