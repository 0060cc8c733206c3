// A file in /tmp, since root would not find the user's own folder for temporary files.
#include "platform/posix/peer_address.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

socklen_t peer_address(pid_t process, struct sockaddr_un *address) {
  *address = (struct sockaddr_un){.sun_family = AF_UNIX};
  snprintf(address->sun_path, sizeof address->sun_path, "/tmp/.fresnel-%ld", (long)process);
  return sizeof *address;
}

static void remove_file(void) {
  struct sockaddr_un address;
  peer_address(getpid(), &address);
  unlink(address.sun_path);
}

bool peer_bind(int descriptor) {
  struct sockaddr_un address;
  const socklen_t length = peer_address(getpid(), &address);
  remove_file();
  atexit(remove_file);
  return bind(descriptor, (struct sockaddr *)&address, length) == 0;
}

bool platform_peer_identify(int connection, pid_t *process, uid_t *user) {
  gid_t group;
  socklen_t size = sizeof *process;
  return getpeereid(connection, user, &group) == 0 &&
         getsockopt(connection, SOL_LOCAL, LOCAL_PEERPID, process, &size) == 0;
}
