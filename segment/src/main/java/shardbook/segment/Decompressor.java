package shardbook.segment;

import java.nio.ByteBuffer;
import java.util.Arrays;

/// Undoes LZ4, but only as far as it is asked to. A page of hits wants one document from each of
/// ten blocks, and the library, which writes them, can only decompress a block to its end.
///
/// ```text
/// lz4      = (token literals distance:int16 moreLength*)* token literals
/// token    = literalCount:4 bits, repeatLength - 4:4 bits
/// literals = moreLength* byte*
/// ```
///
/// A sequence gives some bytes as they are, and then repeats some that lie `distance` back. A
/// length of 15 is continued by the bytes that follow, for as long as those are 255.
final class Decompressor {
  private static final int LONG_LENGTH = 15;
  private static final int SHORTEST_REPEAT = 4;

  /// Most runs are a few bytes long. Copying this many, and letting the next run overwrite what was
  /// too much, spares a loop whose end the processor cannot predict.
  private static final int STRIDE = 2 * Long.BYTES;

  private final byte[] packed;
  private final byte[] plain;
  private int read;
  private int written;

  Decompressor(byte[] packed, int plainLength) {
    this(packed, new byte[plainLength]);
  }

  private Decompressor(byte[] packed, byte[] plain) {
    this.packed = packed;
    this.plain = plain;
  }

  /// Takes this one's place, and its memory if that is enough. The processor has it cached.
  Decompressor next(byte[] nextPacked, int plainLength) {
    return new Decompressor(
        nextPacked, plainLength <= plain.length ? plain : new byte[plainLength]);
  }

  /// The plain bytes from `start` up to `end`.
  byte[] slice(int start, int end) {
    return Arrays.copyOfRange(upTo(end), start, end);
  }

  /// The same, not copied. They last until the [#next] block is read.
  ByteBuffer view(int start, int end) {
    return ByteBuffer.wrap(upTo(end), start, end - start);
  }

  private byte[] upTo(int end) {
    try {
      while (written < end) {
        sequence();
      }
    } catch (IndexOutOfBoundsException _) {
      throw new CorruptSegmentException("segment file is damaged: a stored block is not LZ4");
    }
    return plain;
  }

  private void sequence() {
    int token = packed[read++] & 0xff;
    int literals = length(token >>> 4);
    append(packed, read, literals);
    read += literals;
    if (read < packed.length) {
      int distance = LittleEndian.getChar(packed, read);
      read += Character.BYTES;
      repeat(distance, SHORTEST_REPEAT + length(token & 0xf));
    }
  }

  private int length(int inToken) {
    int length = inToken;
    if (inToken == LONG_LENGTH) {
      int more;
      do {
        more = packed[read++] & 0xff;
        length += more;
      } while (more == 0xff);
    }
    return length;
  }

  /// A repeat may run on into its own bytes, as `a` becomes `aaaa`. Then it must go one by one.
  private void repeat(int distance, int length) {
    if (distance >= length) {
      append(plain, written - distance, length);
    } else {
      for (int end = written + length; written < end; written++) {
        plain[written] = plain[written - distance];
      }
    }
  }

  private void append(byte[] source, int from, int length) {
    if (length <= STRIDE && from + STRIDE <= source.length && written + STRIDE <= plain.length) {
      long first = LittleEndian.getLong(source, from);
      long second = LittleEndian.getLong(source, from + Long.BYTES);
      LittleEndian.putLong(plain, written, first);
      LittleEndian.putLong(plain, written + Long.BYTES, second);
    } else {
      System.arraycopy(source, from, plain, written, length);
    }
    written += length;
  }
}
