#include "platform/network.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

static int prepared(int descriptor) {
  if (descriptor < 0) return descriptor;
  const int on = 1;
  fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) | O_NONBLOCK);
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  setsockopt(descriptor, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
  return descriptor;
}

int platform_socket_open(int family, int type) { return prepared(socket(family, type, 0)); }

int platform_socket_accept(int listener) { return prepared(accept(listener, NULL, NULL)); }

ssize_t platform_socket_send(int descriptor, const void *data, size_t size,
                             const struct sockaddr *to, socklen_t to_size) {
  return sendto(descriptor, data, size, 0, to, to_size);
}

int platform_tcp_cork_option(void) { return TCP_NOPUSH; }
