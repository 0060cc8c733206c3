#include "platform/peer.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "platform/network.h"
#include "platform/posix/peer_address.h"

enum { BACKLOG = 16 };

typedef union Control {
  struct cmsghdr header;
  char room[CMSG_SPACE(sizeof(int))];
} Control;

static int blocking(int descriptor) {
  if (descriptor >= 0) fcntl(descriptor, F_SETFL, 0);
  return descriptor;
}

static int kept_if(bool is_ready, int descriptor) {
  if (is_ready) return descriptor;
  const int saved = errno;
  if (descriptor >= 0) close(descriptor);
  errno = saved;
  return -1;
}

int platform_peer_listen(void) {
  const int listener = blocking(platform_socket_open(AF_UNIX, SOCK_STREAM));
  return kept_if(listener >= 0 && peer_bind(listener) && listen(listener, BACKLOG) == 0, listener);
}

int platform_peer_accept(int listener) { return blocking(platform_socket_accept(listener)); }

int platform_peer_connect(pid_t process) {
  struct sockaddr_un address;
  const socklen_t length = peer_address(process, &address);
  const int connection = blocking(platform_socket_open(AF_UNIX, SOCK_STREAM));
  return kept_if(connection >= 0 && connect(connection, (struct sockaddr *)&address, length) == 0,
                 connection);
}

bool platform_peer_send(int connection, const void *bytes, size_t size, int descriptor) {
  for (struct iovec rest = {(void *)bytes, size}; rest.iov_len != 0;) {
    Control control = {.header = {.cmsg_len = CMSG_LEN(sizeof(int)),
                                  .cmsg_level = SOL_SOCKET,
                                  .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), &descriptor, sizeof descriptor);
    struct msghdr message = {.msg_iov = &rest, .msg_iovlen = 1};
    if (descriptor >= 0 && rest.iov_len == size) {
      message.msg_control = &control;
      message.msg_controllen = sizeof control;
    }
    const ssize_t sent = sendmsg(connection, &message, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) rest = (struct iovec){(char *)rest.iov_base + sent, rest.iov_len - (size_t)sent};
  }
  return true;
}

bool platform_peer_receive(int connection, void *bytes, size_t size, int *descriptor) {
  Control control = {0};
  struct iovec whole = {bytes, size};
  // Exactly the room for one, so that the system discards any more.
  struct msghdr message = {.msg_iov = &whole,
                           .msg_iovlen = 1,
                           .msg_control = &control,
                           .msg_controllen = CMSG_LEN(sizeof(int))};
  const ssize_t received = recvmsg(connection, &message, MSG_WAITALL);
  *descriptor = -1;
  if (received >= 0 && control.header.cmsg_len == CMSG_LEN(sizeof(int)) &&
      control.header.cmsg_type == SCM_RIGHTS) {
    memcpy(descriptor, CMSG_DATA(&control.header), sizeof *descriptor);
    fcntl(*descriptor, F_SETFD, FD_CLOEXEC);
  }
  if (received >= 0 && (size_t)received != size) errno = EPROTO;
  return (size_t)received == size;
}
