// SocketPlugin: the primitives on sockets. When one fails, the image asks the socket for the error.
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "vm/plugins/handles/handles.h"
#include "vm/plugins/sockets/options.h"
#include "vm/plugins/sockets/socket.h"

static HandleTable sockets;

// Declares a primitive whose first argument is the handle of `socket`.
#define SOCKET_PRIMITIVE(name) HANDLE_PRIMITIVE(name, sockets, Socket, socket)

static Oop receiver_if(const Oop *args, const Socket *socket, bool succeeded) {
  return succeeded ? args[0] : primitive_fail_with_os_error(socket->vm, socket->error);
}

static Oop refuse_arguments(Socket *socket) {
  socket->error = EINVAL;
  return primitive_fail(ERROR_BAD_ARGUMENT);
}

// ---- Making and destroying ----

// The last arguments: three semaphores, or one that serves for all.
static bool to_semaphores(const Oop *first, const Oop *last, SocketSemaphores *semaphores) {
  uint32_t indices[3];
  for (int i = 0; i < 3; i++) {
    int64_t index = 0;
    if (!support_to_range(first == last ? *first : first[i], 0, UINT32_MAX, &index)) return false;
    indices[i] = (uint32_t)index;
  }
  *semaphores = (SocketSemaphores){indices[0], indices[1], indices[2]};
  return true;
}

static Oop answer_handle(Vm *vm, Socket *socket) {
  if (socket == NULL) return primitive_fail_with_os_error(vm, errno);
  Oop handle = handle_new_showing(
      vm, &sockets, socket,
      (Handle){.socket_type = socket->role == SOCKET_DATAGRAM, .pointer = &socket->descriptor});
  if (handle == 0) socket_destroy(socket);
  return support_or_no_memory(handle);
}

// As systemd passes it.
static int inherited_listener(void) {
  enum { FIRST_INHERITED_DESCRIPTOR = 3 };
  const char *process = getenv("LISTEN_PID");
  bool is_ours = process != NULL && strtol(process, NULL, 10) == getpid();
  return is_ours ? FIRST_INHERITED_DESCRIPTOR : -1;
}

// The buffer sizes, arguments 3 and 4, are left to the system.
PRIMITIVE(create) {
  enum { TYPE_TCP = 0, TYPE_UDP = 1, TYPE_INHERITED_TCP = 65536 };
  int family = AF_UNSPEC;
  SocketSemaphores semaphores;
  if (!address_to_family(args[1], &family) ||
      !to_semaphores(args + 5, args + argument_count, &semaphores)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  if (args[2] == small_integer_from(TYPE_INHERITED_TCP)) {
    return answer_handle(vm, socket_adopt_listener(vm, inherited_listener(), semaphores));
  }
  int64_t type = 0;
  if (!support_to_range(args[2], TYPE_TCP, TYPE_UDP, &type)) {
    return primitive_fail(ERROR_BAD_ARGUMENT);
  }
  return answer_handle(
      vm, socket_create(vm, family == AF_UNSPEC ? AF_INET : family,
                        type == TYPE_UDP ? SOCKET_DATAGRAM : SOCKET_STREAM, semaphores));
}

SOCKET_PRIMITIVE(accept_client) {
  SocketSemaphores semaphores;
  if (!to_semaphores(args + 4, args + argument_count, &semaphores)) return refuse_arguments(socket);
  return answer_handle(vm, socket_accept(socket, semaphores));
}

SOCKET_PRIMITIVE(destroy) {
  handle_release(vm, &sockets, args[1]);
  socket_destroy(socket);
  return args[0];
}

SOCKET_PRIMITIVE(close_connection) {
  socket_close(socket);
  return args[0];
}

SOCKET_PRIMITIVE(stop_sending) { return receiver_if(args, socket, socket_stop_sending(socket)); }

// ---- Connecting and listening ----

// The arguments after the handle: an endpoint, or a host and a port.
static bool to_address(Vm *vm, const Oop *args, uint32_t argument_count, Address *address) {
  return argument_count == 2 ? address_from_endpoint(vm, args[2], address)
                             : address_from_host(args[2], args[3], address);
}

SOCKET_PRIMITIVE(bind_to) {
  Address address;
  if (!to_address(vm, args, argument_count, &address)) return refuse_arguments(socket);
  return receiver_if(args, socket, socket_bind(socket, &address));
}

SOCKET_PRIMITIVE(connect_to) {
  Address address;
  if (!to_address(vm, args, argument_count, &address)) return refuse_arguments(socket);
  socket_connect(socket, &address);
  return args[0];
}

SOCKET_PRIMITIVE(listen_with_backlog) {
  int64_t backlog = 0;
  if (!support_to_range(args[2], 0, INT_MAX, &backlog)) return refuse_arguments(socket);
  return receiver_if(args, socket, socket_listen(socket, (int)backlog));
}

// A port, then perhaps a backlog, then perhaps an interface.
SOCKET_PRIMITIVE(bind_and_listen) {
  Address address;
  int64_t backlog = 1;
  if (!(argument_count == 4 ? address_from_host(args[4], args[2], &address)
                            : address_from_port(args[2], &address)) ||
      (argument_count >= 3 && !support_to_range(args[3], 0, INT_MAX, &backlog))) {
    return refuse_arguments(socket);
  }
  return receiver_if(args, socket,
                     socket_bind(socket, &address) && socket_listen(socket, (int)backlog));
}

// ---- Asking ----

SOCKET_PRIMITIVE(status) { return small_integer_from(socket_status(socket)); }
SOCKET_PRIMITIVE(last_error) { return small_integer_from(socket->error); }
SOCKET_PRIMITIVE(can_send) { return vm_boolean(vm, socket_can_send(socket)); }

// A server's process that has replied offers its turn before it looks for the next request.
// Otherwise one quick client would keep the others waiting, as nothing slices time. And by its next
// turn that request has usually come, which saves setting up a wait.
static bool gives_way(Vm *vm, Socket *socket) {
  if (!socket->has_replied) return false;
  socket->has_replied = false;
  return primitive_offer_turn(vm);
}

SOCKET_PRIMITIVE(has_data) {
  return gives_way(vm, socket) ? primitive_park() : vm_boolean(vm, socket_has_data(socket));
}

PRIMITIVE(describe_error) {
  int64_t number = 0;
  if (!support_to_range(args[1], 0, INT_MAX, &number)) return primitive_fail(ERROR_BAD_ARGUMENT);
  return support_answer_string(vm, strerror((int)number));
}

#define ADDRESS_PRIMITIVES(side)                                 \
  SOCKET_PRIMITIVE(side##_host) {                                \
    Address address = socket_##side##_address(socket);           \
    return support_or_no_memory(address_new_host(vm, &address)); \
  }                                                              \
  SOCKET_PRIMITIVE(side##_port) {                                \
    Address address = socket_##side##_address(socket);           \
    return small_integer_from(address_port(&address));           \
  }                                                              \
  SOCKET_PRIMITIVE(side##_endpoint_size) {                       \
    Address address = socket_##side##_address(socket);           \
    return address_endpoint_size(&address);                      \
  }                                                              \
  SOCKET_PRIMITIVE(side##_endpoint) {                            \
    Address address = socket_##side##_address(socket);           \
    return address_fill_endpoint(vm, &address, args[2]);         \
  }

ADDRESS_PRIMITIVES(local)
ADDRESS_PRIMITIVES(remote)

// Reads with a name, and writes with a name and a value. Answers 0 and the value.
SOCKET_PRIMITIVE(option) {
  char name[32];
  Bytes text;
  int value = 0;
  if (!support_to_c_string(args[2], name, sizeof name) ||
      (argument_count == 3 && !support_to_bytes(args[3], &text))) {
    return refuse_arguments(socket);
  }
  if (!(argument_count == 3 ? socket_option_set(socket->descriptor, name, text, &value)
                            : socket_option_get(socket->descriptor, name, &value))) {
    socket->error = errno;
    return receiver_if(args, socket, false);
  }
  Oop pair[] = {small_integer_from(0), small_integer_from(value)};
  return support_or_no_memory(support_new_array(vm, pair, 2));
}

// ---- Data ----
// Counts are in elements of the buffer. An error on a stream counts as none, and shows in the
// status.

static Oop element_count(Oop buffer, ssize_t size) {
  return small_integer_from(size < 0 ? 0 : size >> format_element_shift(object_format(buffer)));
}

SOCKET_PRIMITIVE(receive) {
  if (gives_way(vm, socket)) return primitive_park();
  Bytes buffer;
  if (!support_to_element_range(args[2], args[3], args[4], &buffer))
    return refuse_arguments(socket);
  if (!primitive_prepare_write(vm, args[2], -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  return element_count(args[2], socket_receive(socket, buffer));
}

SOCKET_PRIMITIVE(send_data) {
  Bytes data;
  if (!support_to_element_range(args[2], args[3], args[4], &data)) return refuse_arguments(socket);
  return element_count(args[2], socket_send(socket, data, NULL));
}

// Answers the count, the sender's host and port, and whether more of the datagram is to come, which
// it never is.
SOCKET_PRIMITIVE(receive_datagram) {
  Bytes buffer;
  if (socket->role != SOCKET_DATAGRAM ||
      !support_to_element_range(args[2], args[3], args[4], &buffer)) {
    return refuse_arguments(socket);
  }
  if (!primitive_prepare_write(vm, args[2], -1)) return primitive_fail(ERROR_NO_MODIFICATION);
  Address earlier_peer = socket->peer;
  socket->peer.size = 0;
  ssize_t size = socket_receive(socket, buffer);
  Address sender = socket->peer;
  if (sender.size == 0) socket->peer = earlier_peer;
  if (size < 0) return receiver_if(args, socket, false);
  Oop fields[] = {element_count(args[2], size), address_new_host(vm, &sender),
                  small_integer_from(address_port(&sender)), vm_boolean(vm, false)};
  return support_or_no_memory(support_new_array(vm, fields, 4));
}

SOCKET_PRIMITIVE(send_datagram) {
  Bytes data;
  Address address;
  if (socket->role != SOCKET_DATAGRAM || !address_from_host(args[3], args[4], &address) ||
      !support_to_element_range(args[2], args[5], args[6], &data)) {
    return refuse_arguments(socket);
  }
  ssize_t size = socket_send(socket, data, &address);
  return size < 0 ? receiver_if(args, socket, false) : element_count(args[2], size);
}

// primitiveErrorDescription and primitiveSocketStopSending are this VM's own.
NAMED_PRIMITIVES(
    "SocketPlugin", {"primitiveSocketAbortConnection", close_connection, 1, 1},
    {"primitiveErrorDescription", describe_error, 1, 1},
    {"primitiveSocketAccept", accept_client, 4, 4},
    {"primitiveSocketAccept3Semaphores", accept_client, 6, 6},
    {"primitiveSocketBindTo", bind_to, 2, 2}, {"primitiveSocketBindToPort", bind_to, 3, 3},
    {"primitiveSocketCloseConnection", close_connection, 1, 1},
    {"primitiveSocketConnectTo", connect_to, 2, 2},
    {"primitiveSocketConnectToPort", connect_to, 3, 3},
    {"primitiveSocketConnectionStatus", status, 1, 1}, {"primitiveSocketCreate", create, 5, 5},
    {"primitiveSocketCreate3Semaphores", create, 7, 7}, {"primitiveSocketDestroy", destroy, 1, 1},
    {"primitiveSocketError", last_error, 1, 1}, {"primitiveSocketGetOptions", option, 2, 2},
    {"primitiveSocketListenOnPort", bind_and_listen, 2, 2},
    {"primitiveSocketListenOnPortBacklog", bind_and_listen, 3, 3},
    {"primitiveSocketListenOnPortBacklogInterface", bind_and_listen, 4, 4},
    {"primitiveSocketListenWithBacklog", listen_with_backlog, 2, 2},
    {"primitiveSocketListenWithOrWithoutBacklog", bind_and_listen, 2, 3},
    {"primitiveSocketLocalAddress", local_host, 1, 1},
    {"primitiveSocketLocalAddressResult", local_endpoint, 2, 2},
    {"primitiveSocketLocalAddressSize", local_endpoint_size, 1, 1},
    {"primitiveSocketLocalPort", local_port, 1, 1},
    {"primitiveSocketReceiveDataAvailable", has_data, 1, 1},
    {"primitiveSocketReceiveDataBufCount", receive, 4, 4},
    {"primitiveSocketReceiveUDPDataBufCount", receive_datagram, 4, 4},
    {"primitiveSocketRemoteAddress", remote_host, 1, 1},
    {"primitiveSocketRemoteAddressResult", remote_endpoint, 2, 2},
    {"primitiveSocketRemoteAddressSize", remote_endpoint_size, 1, 1},
    {"primitiveSocketRemotePort", remote_port, 1, 1},
    {"primitiveSocketSendDataBufCount", send_data, 4, 4},
    {"primitiveSocketSendDone", can_send, 1, 1},
    {"primitiveSocketSendUDPDataBufCount", send_datagram, 6, 6},
    {"primitiveSocketSetOptions", option, 3, 3}, {"primitiveSocketStopSending", stop_sending, 1, 1})
