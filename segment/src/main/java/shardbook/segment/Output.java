package shardbook.segment;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32C;

/// Writes numbers and bytes to a stream, keeping count of the address and the checksum.
///
/// It never goes back, so whatever points to a structure is written after it.
final class Output {
  private static final int CAPACITY = 16 * 1024;

  private final OutputStream stream;
  private final CRC32C checksum = new CRC32C();
  // The slack lets any number be written whole before the buffer is checked for being full.
  private final byte[] buffer = new byte[CAPACITY + Long.BYTES];
  private int used;
  private long drained;
  private long pendingBits;
  private int pendingBitCount;

  Output(OutputStream stream) {
    this.stream = stream;
  }

  long address() {
    return drained + used;
  }

  void writeByte(int value) {
    buffer[used] = (byte) value;
    advance(1);
  }

  void writeChar(int value) {
    LittleEndian.putChar(buffer, used, value);
    advance(Character.BYTES);
  }

  void writeInt(int value) {
    LittleEndian.putInt(buffer, used, value);
    advance(Integer.BYTES);
  }

  void writeLong(long value) {
    LittleEndian.putLong(buffer, used, value);
    advance(Long.BYTES);
  }

  /// Seven bits a byte, lowest first; a byte's top bit says that another follows.
  void writeVarLong(long value) {
    for (; (value & ~0x7FL) != 0; value >>>= 7) {
      writeByte((int) value | 0x80);
    }
    writeByte((int) value);
  }

  void writeBytes(byte[] bytes, int start, int length) {
    for (int done = 0; done < length; ) {
      int step = Math.min(length - done, CAPACITY - used);
      System.arraycopy(bytes, start + done, buffer, used, step);
      advance(step);
      done += step;
    }
  }

  void writeByteArray(byte[] bytes) {
    writeVarLong(bytes.length);
    writeBytes(bytes, 0, bytes.length);
  }

  void writeString(String text) {
    writeByteArray(text.getBytes(StandardCharsets.UTF_8));
  }

  /// Appends one number of a [Packed] array. [#endBits] follows the last.
  void writeBits(long value, int width) {
    if (width == Long.SIZE) {
      writeLong(value);
      return;
    }
    long bits = pendingBits | (value << pendingBitCount);
    int count = pendingBitCount + width;
    LittleEndian.putLong(buffer, used, bits);
    pendingBits = bits >>> (count & ~7);
    pendingBitCount = count & 7;
    advance(count >>> 3);
  }

  void endBits() {
    writeBits(0, -pendingBitCount & 7);
  }

  void writePacked(LongList values, int width) {
    for (int i = 0; i < values.size(); i++) {
      writeBits(values.get(i), width);
    }
    endBits();
  }

  /// The same for ints, four bytes at a time.
  void writePacked(int[] values, int count, int width) {
    long bits = 0;
    int bitCount = 0;
    for (int i = 0; i < count; i++) {
      bits |= (long) values[i] << bitCount;
      bitCount += width;
      if (bitCount >= Integer.SIZE) {
        writeInt((int) bits);
        bits >>>= Integer.SIZE;
        bitCount -= Integer.SIZE;
      }
    }
    writeBits(bits, bitCount);
    endBits();
  }

  /// Ends the file with the checksum of all before it.
  void writeChecksum() {
    drain();
    writeInt((int) checksum.getValue());
    drain();
  }

  private void advance(int length) {
    used += length;
    if (used >= CAPACITY) {
      drain();
    }
  }

  void drain() {
    checksum.update(buffer, 0, used);
    try {
      stream.write(buffer, 0, used);
    } catch (IOException e) {
      // Writers run inside callbacks. Envelope#write gives the caller the original back.
      throw new UncheckedIOException(e);
    }
    drained += used;
    used = 0;
  }
}
