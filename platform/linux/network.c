#include "platform/network.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

int platform_socket_open(int family, int type) {
  return socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

int platform_socket_accept(int listener) {
  return accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
}

ssize_t platform_socket_send(int descriptor, const void *data, size_t size,
                             const struct sockaddr *to, socklen_t to_size) {
  return sendto(descriptor, data, size, MSG_NOSIGNAL, to, to_size);
}

int platform_tcp_cork_option(void) { return TCP_CORK; }
