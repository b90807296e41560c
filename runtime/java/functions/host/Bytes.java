package rowpipe.functions;

import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Bytes that grow, with little-endian numbers. */
final class Bytes extends OutputStream {
  private static final int LARGEST_MESSAGE = 1 << 30;

  private ByteBuffer buffer = ByteBuffer.allocate(256).order(ByteOrder.LITTLE_ENDIAN);

  private ByteBuffer room(int more) {
    if (buffer.remaining() < more) {
      long needed = (long) size() + more;
      if (needed > LARGEST_MESSAGE) {
        throw new Refusal("its results for one batch of rows take more than 1 GiB");
      }
      byte[] larger = Arrays.copyOf(array(), (int) Math.min(LARGEST_MESSAGE, Math.max(needed, 2L * size())));
      buffer = ByteBuffer.wrap(larger).order(ByteOrder.LITTLE_ENDIAN).position(size());
    }
    return buffer;
  }

  @Override
  public void write(int value) {
    room(1).put((byte) value);
  }

  @Override
  public void write(byte[] bytes, int start, int length) {
    room(length).put(bytes, start, length);
  }

  void writeInt(int value) {
    room(4).putInt(value);
  }

  void writeLong(long value) {
    room(8).putLong(value);
  }

  void setLong(int position, long value) {
    buffer.putLong(position, value);
  }

  /** Writes a piece of a message, with its padding. */
  void writePiece(byte[] bytes, int length) {
    write(bytes, 0, length);
    while (size() % 8 != 0) {
      write(0);
    }
  }

  byte[] array() {
    return buffer.array();
  }

  int size() {
    return buffer.position();
  }

  void clear() {
    buffer.clear();
  }
}
