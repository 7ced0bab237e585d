package shardbook.segment;

import java.nio.charset.StandardCharsets;

/// Reads, one after another, the things that an [Output] wrote.
final class Input {
  private final Bytes bytes;
  private long address;

  Input(Bytes bytes, long address) {
    this.bytes = bytes;
    this.address = address;
  }

  Bytes bytes() {
    return bytes;
  }

  long address() {
    return address;
  }

  long remaining() {
    return bytes.memory().byteSize() - address;
  }

  /// Steps over `length` bytes and returns where they begin.
  long skip(long length) {
    long start = address;
    address += length;
    return start;
  }

  int readByte() {
    return bytes.getByte(address++);
  }

  int readInt() {
    return bytes.getInt(skip(Integer.BYTES));
  }

  long readLong() {
    return bytes.getLong(skip(Long.BYTES));
  }

  long readVarLong() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      int next = readByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
  }

  /// The same, where most numbers take one byte or two. Which of the two is not left to a branch,
  /// since the processor could not guess it.
  long readSmallVarLong() {
    int two = bytes.getChar(address);
    if ((two & 0x8080) == 0x8080) {
      return readVarLong();
    }
    int hasSecond = (two >>> 7) & 1;
    address += 1 + hasSecond;
    return (two & 0x7F) | ((two >>> 1) & 0x3F80 & -hasSecond);
  }

  int readVarInt() {
    return (int) readVarLong();
  }

  /// The length of an array to be made. Damage since the file was opened must not exhaust the heap.
  int readLength(long most) {
    long length = readVarLong();
    if (length < 0 || length > most) {
      throw new CorruptSegmentException("segment file is damaged: it holds a length of " + length);
    }
    return (int) length;
  }

  byte[] readByteArray() {
    byte[] array = new byte[readLength(remaining())];
    bytes.copy(skip(array.length), array, 0, array.length);
    return array;
  }

  String readString() {
    return new String(readByteArray(), StandardCharsets.UTF_8);
  }

  Packed readPacked(long count, int width) {
    return new Packed(bytes, skip(Packed.sizeInBytes(count, width)), width);
  }
}
