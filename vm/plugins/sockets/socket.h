// A socket as the image sees it: a status, an error, and three semaphores.
//
// Nothing here blocks. The image asks (for the status, for data, for room to send) and waits on a
// semaphore if the answer is no; giving that answer is what arms the signal.
//
// A function that answers false has recorded why in `error`.
#ifndef VM_PLUGINS_SOCKETS_SOCKET_H_
#define VM_PLUGINS_SOCKETS_SOCKET_H_

#include "vm/plugins/sockets/address.h"

typedef enum SocketStatus {
  SOCKET_UNCONNECTED,
  SOCKET_WAITING,
  SOCKET_CONNECTED,  // For a listener: a client is there to accept.
  SOCKET_OTHER_END_CLOSED,
  SOCKET_THIS_END_CLOSED,
} SocketStatus;

typedef enum SocketRole {
  SOCKET_STREAM,
  SOCKET_DATAGRAM,
  SOCKET_LISTENER,
  SOCKET_SINGLE_LISTENER,  // Becomes the stream to its first client.
} SocketRole;

// Indices of external semaphores.
typedef struct SocketSemaphores {
  uint32_t connection;
  uint32_t read;
  uint32_t write;
} SocketSemaphores;

typedef struct Socket {
  Vm *vm;
  int descriptor;  // -1 once closed.
  int client;      // A listener's next client, or -1.
  int family;
  int error;
  SocketRole role;
  SocketStatus status;
  SocketSemaphores semaphores;
  uint32_t awaited;  // IO_READABLE and IO_WRITABLE, as promised to the image.
  bool is_fresh;     // Neither bound nor connected yet.
  bool has_data;     // Known without asking the system.
  bool is_full;      // The last send was cut short.
  bool cannot_send;
  bool is_accepted;
  bool has_replied;  // It was accepted, and has sent since it last gave way to other processes.
  Address peer;      // Of a datagram socket: the last sender, or the one it is connected to.
} Socket;

// These three answer NULL with errno set.
Socket *socket_create(Vm *vm, int family, SocketRole role, SocketSemaphores semaphores);
// Takes over a listening descriptor that the process has inherited.
Socket *socket_adopt_listener(Vm *vm, int descriptor, SocketSemaphores semaphores);
Socket *socket_accept(Socket *listener, SocketSemaphores semaphores);
void socket_destroy(Socket *socket);

// A fresh socket takes the family of the address that these two are given.
bool socket_bind(Socket *socket, const Address *address);
// A refusal shows in the status and the error, whether it comes at once or later.
void socket_connect(Socket *socket, const Address *address);
bool socket_listen(Socket *socket, int backlog);
// The peer reads an end of stream, and can still send.
bool socket_stop_sending(Socket *socket);
void socket_close(Socket *socket);

SocketStatus socket_status(Socket *socket);
bool socket_has_data(Socket *socket);
bool socket_can_send(Socket *socket);

// These answer a count of bytes, 0 if they would have to wait, or -1. `to` may be NULL.
ssize_t socket_receive(Socket *socket, Bytes buffer);
ssize_t socket_send(Socket *socket, Bytes data, const Address *to);

Address socket_local_address(const Socket *socket);
Address socket_remote_address(const Socket *socket);

#endif  // VM_PLUGINS_SOCKETS_SOCKET_H_
