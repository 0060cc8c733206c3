#include "vm/plugins/sockets/carrier.h"

#include "platform/network.h"

// Those of handshakes that are under way, so usually none.
static Carrier *carriers;

void carrier_seek(Carrier *carrier, Bytes opening) {
  if (opening.size < CARRIER_OPENING_BYTES) return;
  *carrier = (Carrier){.next = carriers};
  memcpy(carrier->opening, opening.data, CARRIER_OPENING_BYTES);
  carriers = carrier;
}

void carrier_forget(Carrier *carrier) {
  carrier->is_found = false;
  Carrier **link = &carriers;
  while (*link != NULL && *link != carrier) link = &(*link)->next;
  if (*link != NULL) *link = carrier->next;
}

// Zodiac shrinks the send buffer to 4 KB, which a client's certificates may not fit.
static void make_room(int descriptor, int needed) {
  int room = 0;
  socklen_t size = sizeof room;
  if (getsockopt(descriptor, SOL_SOCKET, SO_SNDBUF, &room, &size) == 0 && room / 2 < needed) {
    room = 2 * needed;
    setsockopt(descriptor, SOL_SOCKET, SO_SNDBUF, &room, size);
  }
}

size_t carrier_send(const Carrier *carrier, Bytes data) {
  if (!carrier->is_found || data.size == 0) return 0;
  make_room(carrier->descriptor, (int)data.size);
  const ssize_t sent = platform_socket_send(carrier->descriptor, data.data, data.size, NULL, 0);
  return sent < 0 ? 0 : (size_t)sent;
}

void carrier_note_send(int descriptor, Bytes data) {
  if (data.size < CARRIER_OPENING_BYTES) return;
  for (Carrier *each = carriers; each != NULL; each = each->next) {
    if (each->is_found || memcmp(each->opening, data.data, CARRIER_OPENING_BYTES) != 0) continue;
    each->is_found = true;
    each->descriptor = descriptor;
  }
}

void carrier_note_close(int descriptor) {
  for (Carrier *each = carriers; each != NULL; each = each->next) {
    if (each->is_found && each->descriptor == descriptor) carrier_forget(each);
  }
}
