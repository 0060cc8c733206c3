// An abstract address is in no folder, so a private /tmp does not hide it and nothing is left
// behind.
#include "platform/posix/peer_address.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

// Containers that share a network share these addresses too, and each has its own process 1. Where
// /proc is missing, the answer is the kernel's fixed number for the first namespace.
static unsigned long process_namespace(void) {
  struct stat status;
  return stat("/proc/self/ns/pid", &status) == 0 ? status.st_ino : 0xEFFFFFFC;
}

socklen_t peer_address(pid_t process, struct sockaddr_un *address) {
  *address = (struct sockaddr_un){.sun_family = AF_UNIX};
  const int length = snprintf(address->sun_path + 1, sizeof address->sun_path - 1,
                              "fresnel/%lu/%ld", process_namespace(), (long)process);
  return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
}

bool peer_bind(int descriptor) {
  struct sockaddr_un address;
  const socklen_t length = peer_address(getpid(), &address);
  return bind(descriptor, (struct sockaddr *)&address, length) == 0;
}

bool platform_peer_identify(int connection, pid_t *process, uid_t *user) {
  struct ucred credentials;
  socklen_t size = sizeof credentials;
  if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &credentials, &size) != 0) return false;
  *process = credentials.pid;
  *user = credentials.uid;
  return true;
}
