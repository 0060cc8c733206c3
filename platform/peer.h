// A local socket by which other processes on this machine reach this one, knowing only its id.
// Anyone may connect: each side must ask who the other is. Descriptors block, and are not passed on
// to child programs. Failures answer -1 or false, with errno set.
#ifndef PLATFORM_PEER_H
#define PLATFORM_PEER_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

int platform_peer_listen(void);
int platform_peer_accept(int listener);
int platform_peer_connect(pid_t process);

// The process at the other end, and its effective user.
bool platform_peer_identify(int connection, pid_t *process, uid_t *user);

// All of the bytes, and with them a descriptor unless that is -1.
bool platform_peer_send(int connection, const void *bytes, size_t size, int descriptor);
// Exactly so many bytes. `descriptor` gets the one that came with them, or -1, also on failure.
bool platform_peer_receive(int connection, void *bytes, size_t size, int *descriptor);

#endif
