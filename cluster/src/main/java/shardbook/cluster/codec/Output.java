package shardbook.cluster.codec;

import java.nio.ByteBuffer;
import java.util.Arrays;

/// The bytes of a value being written.
final class Output {
  private ByteBuffer buffer = ByteBuffer.allocate(256);
  int depth;

  /// The buffer, with room for so many more bytes.
  ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      long needed = (long) buffer.position() + bytes;
      if (needed > Codec.MAX_BYTES) {
        throw new IllegalArgumentException("a message between nodes may not be larger than 256mb");
      }
      int capacity = Math.clamp(buffer.capacity() * 2L, (int) needed, Codec.MAX_BYTES);
      buffer = ByteBuffer.allocate(capacity).put(buffer.flip());
    }
    return buffer;
  }

  /// Seven bits to a byte, with the sign in the lowest, so that small numbers take one byte.
  void number(long value) {
    ByteBuffer out = room(10);
    long bits = (value << 1) ^ (value >> 63);
    for (; (bits & ~0x7FL) != 0; bits >>>= 7) {
      out.put((byte) (bits | 0x80));
    }
    out.put((byte) bits);
  }

  void bytes(byte[] bytes) {
    number(bytes.length);
    room(bytes.length).put(bytes);
  }

  byte[] toBytes() {
    // A frame ends in its body, for which the buffer has grown to just the right size.
    return buffer.hasRemaining()
        ? Arrays.copyOf(buffer.array(), buffer.position())
        : buffer.array();
  }
}
