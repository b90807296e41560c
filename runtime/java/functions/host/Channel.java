package rowpipe.functions;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;

/** The messages of one connection, as docs/function-protocol.md lays them out. */
final class Channel {
  /** In the order of the protocol's numbers. */
  enum Kind { DONE, DESCRIBE, OPEN, CALL, FOLD, FINISH, CLOSE, ROWS, FAILURE }

  record Message(Kind kind, int instance, int rows, Column[] columns) {}

  private static final Kind[] KINDS = Kind.values();
  private static final int HEADER_BYTES = 24;
  /** Java passes each read and write through a native buffer of its size. */
  private static final int MOST_AT_ONCE = 1 << 18;

  private final SocketChannel socket;
  private final Bytes outgoing = new Bytes();
  private ByteBuffer incoming = ByteBuffer.allocate(HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);

  Channel(SocketChannel socket) {
    this.socket = socket;
  }

  /** Returns null once the other side has gone. */
  Message receive() throws IOException {
    if (!fill(HEADER_BYTES)) {
      return null;
    }
    Kind kind = KINDS[incoming.getInt()];
    int instance = incoming.getInt();
    int rows = incoming.getInt();
    Column[] columns = new Column[incoming.getInt()];
    if (!fill((int) incoming.getLong())) {
      return null;
    }
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new Column(incoming);
    }
    return new Message(kind, instance, rows, columns);
  }

  private boolean fill(int size) throws IOException {
    if (size > incoming.capacity()) {
      incoming = ByteBuffer.allocate(size + size / 4).order(ByteOrder.LITTLE_ENDIAN);
    }
    for (incoming.clear(); incoming.position() < size; ) {
      if (socket.read(incoming.limit(Math.min(size, incoming.position() + MOST_AT_ONCE))) < 0) {
        return false;
      }
    }
    incoming.flip();
    return true;
  }

  void send(Kind kind, int instance, int rows, ColumnBuilder... columns) {
    outgoing.clear();
    outgoing.writeInt(kind.ordinal());
    outgoing.writeInt(instance);
    outgoing.writeInt(rows);
    outgoing.writeInt(columns.length);
    outgoing.writeLong(0);
    for (ColumnBuilder column : columns) {
      column.writeTo(outgoing);
    }
    outgoing.setLong(HEADER_BYTES - 8, outgoing.size() - HEADER_BYTES);
    // Java closes a socket that an interrupted thread uses, and a function may have left its thread so.
    Thread.interrupted();
    try {
      for (int sent = 0; sent < outgoing.size(); ) {
        sent += socket.write(ByteBuffer.wrap(outgoing.array(), sent, Math.min(outgoing.size() - sent, MOST_AT_ONCE)));
      }
    } catch (IOException gone) {
      throw new UncheckedIOException(gone);
    }
  }
}
