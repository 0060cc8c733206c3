#include "vm/plugins/sockets/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "platform/network.h"
#include "vm/plugins/sockets/carrier.h"
#include "vm/runtime/scheduling/events.h"

// Given up for a moment when descriptors run out, so that a client can be turned away. Left in the
// queue, it would keep its listener ready for ever.
static int spare_descriptor = -1;

static bool would_block(void) { return errno == EAGAIN || errno == EINTR; }

static bool succeeded(Socket *socket, int result) {
  if (result < 0) socket->error = errno;
  return result >= 0;
}

static bool refuse(Socket *socket, int error) {
  socket->error = error;
  return false;
}

static bool is_listener(const Socket *socket) { return socket->role >= SOCKET_LISTENER; }

static bool is_ready_for(const Socket *socket, short event) {
  struct pollfd request = {.fd = socket->descriptor, .events = event};
  return poll(&request, 1, 0) > 0;
}

static void signal_connection(const Socket *socket) {
  events_signal_external(socket->vm, socket->semaphores.connection);
}

// ---- Making and closing ----

static Socket *new_socket(Vm *vm, int descriptor, int family, SocketRole role,
                          SocketSemaphores semaphores) {
  if (descriptor < 0) return NULL;
  Socket *socket = malloc(sizeof *socket);
  if (socket == NULL) {
    close(descriptor);
    errno = ENOMEM;
    return NULL;
  }
  *socket = (Socket){.vm = vm,
                     .descriptor = descriptor,
                     .client = -1,
                     .family = family,
                     .role = role,
                     .status = role == SOCKET_DATAGRAM ? SOCKET_CONNECTED : SOCKET_UNCONNECTED,
                     .semaphores = semaphores};
  return socket;
}

static int open_descriptor(int family, SocketRole role) {
  int descriptor = platform_socket_open(family, role == SOCKET_DATAGRAM ? SOCK_DGRAM : SOCK_STREAM);
  const int on = 1;
  if (descriptor >= 0) setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  return descriptor;
}

Socket *socket_create(Vm *vm, int family, SocketRole role, SocketSemaphores semaphores) {
  Socket *socket = new_socket(vm, open_descriptor(family, role), family, role, semaphores);
  if (socket != NULL) socket->is_fresh = true;
  return socket;
}

static void replace_descriptor(Socket *socket, int descriptor) {
  if (socket->descriptor >= 0) {
    event_source_forget(socket->vm->event_source, socket->descriptor);
    carrier_note_close(socket->descriptor);
    close(socket->descriptor);
  }
  socket->descriptor = descriptor;
  socket->awaited = 0;
  socket->has_data = false;
}

static void release_descriptors(Socket *socket) {
  replace_descriptor(socket, -1);
  if (socket->client >= 0) close(socket->client);
  socket->client = -1;
}

// No signal here: the image is about to give the semaphores' indices to others.
void socket_destroy(Socket *socket) {
  release_descriptors(socket);
  free(socket);
}

static void signal_transfers(const Socket *socket, uint32_t ready) {
  if ((ready & IO_READABLE) != 0) events_signal_external(socket->vm, socket->semaphores.read);
  if ((ready & IO_WRITABLE) != 0) events_signal_external(socket->vm, socket->semaphores.write);
}

void socket_close(Socket *socket) {
  if (socket->status == SOCKET_WAITING) {
    signal_connection(socket);
  } else {
    signal_transfers(socket, socket->awaited);
  }
  release_descriptors(socket);
  socket->status = SOCKET_UNCONNECTED;
  socket->is_fresh = false;
}

bool socket_stop_sending(Socket *socket) {
  if (socket->role != SOCKET_STREAM) return refuse(socket, ENOTCONN);
  if (!succeeded(socket, shutdown(socket->descriptor, SHUT_WR))) return false;
  socket->cannot_send = true;
  socket->status = socket->status == SOCKET_CONNECTED ? SOCKET_THIS_END_CLOSED : SOCKET_UNCONNECTED;
  return true;
}

// ---- Noticing what has happened ----

static bool can_receive(const Socket *socket) {
  return !is_listener(socket) &&
         (socket->status == SOCKET_CONNECTED || socket->status == SOCKET_THIS_END_CLOSED);
}

// An end of stream if `error` is 0. After that alone, sending may go on.
static void note_end(Socket *socket, int error) {
  if (error != 0) {
    socket->error = error;
    socket->cannot_send = true;
  }
  if (!can_receive(socket)) return;
  socket->status =
      socket->status == SOCKET_CONNECTED ? SOCKET_OTHER_END_CLOSED : SOCKET_UNCONNECTED;
  signal_connection(socket);
}

static void look_for_data(Socket *socket) {
  if (socket->has_data || !can_receive(socket)) return;
  char byte = 0;
  ssize_t size = recv(socket->descriptor, &byte, 1, MSG_PEEK);
  if (size < 0 && would_block()) return;
  if (socket->role == SOCKET_DATAGRAM) {
    // An empty datagram is data too, and an error concerns one that was sent earlier.
    socket->has_data = succeeded(socket, (int)size);
  } else if (size > 0) {
    socket->has_data = true;
  } else {
    note_end(socket, size == 0 ? 0 : errno);
  }
}

static void turn_client_away(Socket *listener) {
  if (spare_descriptor >= 0) close(spare_descriptor);
  int client = platform_socket_accept(listener->descriptor);
  if (client >= 0) close(client);
  spare_descriptor = open("/dev/null", O_RDONLY | O_CLOEXEC);
}

static void look_for_client(Socket *listener) {
  int client = platform_socket_accept(listener->descriptor);
  if (client < 0) {
    if (would_block() || errno == ECONNABORTED) return;
    listener->error = errno;
    if (errno == EMFILE || errno == ENFILE) {
      turn_client_away(listener);
    } else if (errno == EBADF || errno == EINVAL || errno == ENOTSOCK) {
      socket_close(listener);
    }
    return;
  }
  listener->status = SOCKET_CONNECTED;
  if (listener->role == SOCKET_SINGLE_LISTENER) {
    replace_descriptor(listener, client);
    listener->role = SOCKET_STREAM;
  } else {
    listener->client = client;
  }
}

static void look_for_connection(Socket *socket) {
  if (is_listener(socket)) {
    look_for_client(socket);
  } else if (is_ready_for(socket, POLLOUT)) {
    socklen_t size = sizeof socket->error;
    succeeded(socket, getsockopt(socket->descriptor, SOL_SOCKET, SO_ERROR, &socket->error, &size));
    socket->status = socket->error == 0 ? SOCKET_CONNECTED : SOCKET_UNCONNECTED;
    event_source_forget(socket->vm->event_source, socket->descriptor);
    socket->awaited = 0;
  }
}

static void await(Socket *socket, uint32_t interest);

static void await_connection(Socket *socket) {
  await(socket, is_listener(socket) ? IO_READABLE : IO_WRITABLE);
}

static void handle_event(void *data, int descriptor, uint32_t ready) {
  (void)descriptor;
  Socket *socket = data;
  socket->awaited &= ~ready;
  if (socket->status == SOCKET_WAITING) {
    look_for_connection(socket);
    if (socket->status == SOCKET_WAITING) {
      await_connection(socket);
    } else {
      signal_connection(socket);
    }
  } else if (!is_listener(socket)) {
    if ((ready & IO_READABLE) != 0) look_for_data(socket);
    if ((ready & IO_WRITABLE) != 0) socket->is_full = false;
    signal_transfers(socket, ready);
  }
}

static void await(Socket *socket, uint32_t interest) {
  if (event_source_watch(socket->vm->event_source, socket->descriptor, interest, handle_event,
                         socket)) {
    socket->awaited |= interest;
  } else {
    // No signal would ever come.
    socket->error = errno;
    socket_close(socket);
  }
}

SocketStatus socket_status(Socket *socket) {
  if (socket->status != SOCKET_WAITING) return socket->status;
  bool has_promised_signal = socket->awaited != 0;
  look_for_connection(socket);
  if (socket->status == SOCKET_WAITING) {
    await_connection(socket);
  } else if (has_promised_signal) {
    signal_connection(socket);
  }
  return socket->status;
}

bool socket_has_data(Socket *socket) {
  socket_status(socket);
  look_for_data(socket);
  if (!socket->has_data && can_receive(socket)) await(socket, IO_READABLE);
  return socket->has_data;
}

bool socket_can_send(Socket *socket) {
  SocketStatus status = socket_status(socket);
  if (is_listener(socket) || socket->cannot_send ||
      (status != SOCKET_CONNECTED && status != SOCKET_OTHER_END_CLOSED)) {
    return false;
  }
  if (socket->is_full && !is_ready_for(socket, POLLOUT)) {
    await(socket, IO_WRITABLE);
    return false;
  }
  socket->is_full = false;
  return true;
}

// ---- Connecting and listening ----

// Pharo makes every socket for IPv4, before it knows the address.
static bool suit_family(Socket *socket, const Address *address) {
  int family = address->any.sa_family;
  if (!socket->is_fresh || family == socket->family) return true;
  int descriptor = open_descriptor(family, socket->role);
  if (!succeeded(socket, descriptor)) return false;
  replace_descriptor(socket, descriptor);
  socket->family = family;
  return true;
}

bool socket_bind(Socket *socket, const Address *address) {
  if (!suit_family(socket, address) ||
      !succeeded(socket, bind(socket->descriptor, &address->any, address->size))) {
    return false;
  }
  socket->is_fresh = false;
  return true;
}

void socket_connect(Socket *socket, const Address *address) {
  if (!suit_family(socket, address)) return;
  socket->is_fresh = false;
  int error = connect(socket->descriptor, &address->any, address->size) == 0 ? 0 : errno;
  if (socket->role == SOCKET_DATAGRAM) socket->peer = *address;
  socket->error = error == EINPROGRESS || error == EINTR ? 0 : error;
  if (socket->role != SOCKET_STREAM || socket->status != SOCKET_UNCONNECTED) return;
  if (error == 0) {
    socket->status = SOCKET_CONNECTED;
  } else if (socket->error == 0) {
    socket->status = SOCKET_WAITING;
    await_connection(socket);
    return;
  }
  signal_connection(socket);
}

static void start_listening(Socket *socket, SocketRole role) {
  if (spare_descriptor < 0) spare_descriptor = open("/dev/null", O_RDONLY | O_CLOEXEC);
  socket->role = role;
  socket->is_fresh = false;
  socket->status = SOCKET_WAITING;
  await_connection(socket);
}

bool socket_listen(Socket *socket, int backlog) {
  if (socket->role == SOCKET_DATAGRAM) return backlog <= 1 || refuse(socket, EOPNOTSUPP);
  if (socket->status != SOCKET_UNCONNECTED) return refuse(socket, EISCONN);
  // Images ask for a short queue, and a client that finds it full tries again only after a second.
  int queue_length = backlog > 1 && backlog < SOMAXCONN ? SOMAXCONN : backlog;
  if (!succeeded(socket, listen(socket->descriptor, queue_length))) return false;
  start_listening(socket, backlog > 1 ? SOCKET_LISTENER : SOCKET_SINGLE_LISTENER);
  return true;
}

Socket *socket_adopt_listener(Vm *vm, int descriptor, SocketSemaphores semaphores) {
  // A copy, so that a server can be stopped and started again.
  int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  Socket *socket = new_socket(vm, copy, AF_UNSPEC, SOCKET_LISTENER, semaphores);
  if (socket == NULL) return NULL;
  fcntl(copy, F_SETFL, fcntl(copy, F_GETFL) | O_NONBLOCK);
  start_listening(socket, SOCKET_LISTENER);
  return socket;
}

Socket *socket_accept(Socket *listener, SocketSemaphores semaphores) {
  if (listener->role != SOCKET_LISTENER || socket_status(listener) != SOCKET_CONNECTED) {
    errno = listener->error = listener->role == SOCKET_LISTENER ? EAGAIN : EINVAL;
    return NULL;
  }
  int client = listener->client;
  listener->client = -1;
  listener->status = SOCKET_WAITING;
  await_connection(listener);
  Socket *socket = new_socket(listener->vm, client, listener->family, SOCKET_STREAM, semaphores);
  if (socket == NULL) return NULL;
  socket->status = SOCKET_CONNECTED;
  socket->is_accepted = true;
  return socket;
}

// ---- Data ----

static ssize_t receive_datagram(Socket *socket, Bytes buffer) {
  Address sender = {.size = ADDRESS_CAPACITY};
  ssize_t size =
      recvfrom(socket->descriptor, buffer.data, buffer.size, 0, &sender.any, &sender.size);
  if (size >= 0) socket->peer = sender;
  return size < 0 && would_block() ? 0 : succeeded(socket, (int)size) ? size : -1;
}

ssize_t socket_receive(Socket *socket, Bytes buffer) {
  socket->has_data = false;
  if (socket->role == SOCKET_DATAGRAM) return receive_datagram(socket, buffer);
  socket_status(socket);
  // After a failed send, what the peer sent before can still be read.
  if (buffer.size == 0 || (!can_receive(socket) && socket->status != SOCKET_OTHER_END_CLOSED)) {
    return 0;
  }
  ssize_t size = recv(socket->descriptor, buffer.data, buffer.size, 0);
  if (size < 0 && would_block()) return 0;
  if (size <= 0) note_end(socket, size == 0 ? 0 : errno);
  return size;
}

ssize_t socket_send(Socket *socket, Bytes data, const Address *to) {
  if (socket->role == SOCKET_DATAGRAM) {
    if (to != NULL && !suit_family(socket, to)) return -1;
    socket->is_fresh = false;
  }
  ssize_t size = platform_socket_send(socket->descriptor, data.data, data.size,
                                      to == NULL ? NULL : &to->any, to == NULL ? 0 : to->size);
  // A datagram socket that is not connected answers whoever it last heard from.
  if (size < 0 && errno == EDESTADDRREQ && to == NULL && socket->peer.size != 0) {
    return socket_send(socket, data, &socket->peer);
  }
  if (size >= 0 || would_block()) {
    if (socket->role == SOCKET_STREAM) carrier_note_send(socket->descriptor, data);
    socket->has_replied = socket->is_accepted;
    socket->is_full = size < (ssize_t)data.size;
    return size < 0 ? 0 : size;
  }
  socket->error = errno;
  if (socket->role == SOCKET_STREAM && socket->status != SOCKET_WAITING) note_end(socket, errno);
  return -1;
}

static Address ask_for_address(const Socket *socket, bool is_remote) {
  Address address = {.size = ADDRESS_CAPACITY};
  int result = is_remote ? getpeername(socket->descriptor, &address.any, &address.size)
                         : getsockname(socket->descriptor, &address.any, &address.size);
  if (result != 0) address.size = 0;
  if (address.size > ADDRESS_CAPACITY) address.size = ADDRESS_CAPACITY;
  return address;
}

Address socket_local_address(const Socket *socket) { return ask_for_address(socket, false); }

Address socket_remote_address(const Socket *socket) {
  return socket->role == SOCKET_DATAGRAM ? socket->peer : ask_for_address(socket, true);
}
