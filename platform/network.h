// Where the systems' socket calls differ. Failures answer -1 with errno set.
#ifndef PLATFORM_NETWORK_H
#define PLATFORM_NETWORK_H

#include <stddef.h>
#include <sys/socket.h>
#include <sys/types.h>

// The new descriptor does not block, and is not passed on to child programs.
int platform_socket_open(int family, int type);
int platform_socket_accept(int listener);

// As sendto, but a broken connection is an error and never a signal.
ssize_t platform_socket_send(int descriptor, const void *data, size_t size,
                             const struct sockaddr *to, socklen_t to_size);

// The TCP option that holds back partial segments.
int platform_tcp_cork_option(void);

#endif
