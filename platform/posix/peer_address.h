// What each system adds to posix/peer.c.
#ifndef PLATFORM_POSIX_PEER_ADDRESS_H
#define PLATFORM_POSIX_PEER_ADDRESS_H

#include <sys/socket.h>
#include <sys/un.h>

#include "platform/peer.h"

// Answers the address's length.
socklen_t peer_address(pid_t process, struct sockaddr_un *address);
// Binds to this process's own.
bool peer_bind(int descriptor);

#endif
