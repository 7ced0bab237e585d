package shardbook.segment;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/// The terms of one text field of one document, in order, packed into a single array.
///
/// A document is analyzed before it is logged and indexed only once it is durable, so its terms
/// wait in this form. Each is two bytes of length and its UTF-8. A term that does not simply follow
/// the one before has the top bit of its length set, and its position in four bytes after it.
public final class TermSequence {
  private static final int JUMPS = 0x8000;

  private final byte[] bytes;
  private final int size;

  private TermSequence(byte[] bytes, int size) {
    this.bytes = bytes;
    this.size = size;
  }

  /// The given terms at positions 0, 1, 2 and so on.
  public static TermSequence of(String... terms) {
    var builder = new Builder();
    for (int position = 0; position < terms.length; position++) {
      builder.add(terms[position].toCharArray(), 0, terms[position].length(), position);
    }
    return builder.build();
  }

  /// How many terms there are, repeats included.
  public int size() {
    return size;
  }

  /// Receives a term as a slice of an array. At least eight more bytes can be read past its end.
  public interface Visitor {
    void visit(byte[] bytes, int start, int length, int position);
  }

  public void forEach(Visitor visitor) {
    int at = 0;
    int position = -1;
    for (int i = 0; i < size; i++) {
      int header = LittleEndian.getChar(bytes, at);
      at += Character.BYTES;
      position++;
      if (header >= JUMPS) {
        position = LittleEndian.getInt(bytes, at);
        at += Integer.BYTES;
      }
      int length = header & ~JUMPS;
      visitor.visit(bytes, at, length, position);
      at += length;
    }
  }

  /// Collects terms. It can be used again after [#build].
  public static final class Builder {
    private byte[] bytes = new byte[256];
    private int end;
    private int size;
    private int lastPosition = -1;

    /// Appends a term. Positions may repeat or skip, but never go back.
    ///
    /// @throws IllegalArgumentException if the term is over [Field#MAX_TERM_BYTES]
    public void add(char[] chars, int start, int length, int position) {
      if (position < Math.max(0, lastPosition)) {
        throw new IllegalArgumentException("position " + position + " after " + lastPosition);
      }
      int room = end + Character.BYTES + Integer.BYTES + 3 * length + Long.BYTES;
      if (room > bytes.length) {
        bytes = Arrays.copyOf(bytes, Math.max(room, 2 * bytes.length));
      }
      boolean jumps = position != lastPosition + 1;
      int termStart = end + Character.BYTES;
      if (jumps) {
        LittleEndian.putInt(bytes, termStart, position);
        termStart += Integer.BYTES;
      }
      int termBytes = encode(chars, start, length, termStart);
      if (termBytes > Field.MAX_TERM_BYTES) {
        throw new IllegalArgumentException(
            "a term of " + termBytes + " bytes is over the limit of " + Field.MAX_TERM_BYTES);
      }
      LittleEndian.putChar(bytes, end, jumps ? termBytes | JUMPS : termBytes);
      end = termStart + termBytes;
      lastPosition = position;
      size++;
    }

    /// Writes UTF-8 and returns its length. In Chinese every character is a term, and calling the
    /// library for each, through a string or a `CharsetEncoder`, slows indexing by a fifth.
    private int encode(char[] chars, int start, int length, int at) {
      int to = at;
      for (int i = 0; i < length; i++) {
        char c = chars[start + i];
        if (c < 0x80) {
          bytes[to++] = (byte) c;
        } else if (c < 0x800) {
          bytes[to++] = (byte) (0xC0 | (c >>> 6));
          bytes[to++] = (byte) (0x80 | (c & 0x3F));
        } else if (!Character.isSurrogate(c)) {
          bytes[to++] = (byte) (0xE0 | (c >>> 12));
          bytes[to++] = (byte) (0x80 | ((c >>> 6) & 0x3F));
          bytes[to++] = (byte) (0x80 | (c & 0x3F));
        } else {
          return encodePlainly(chars, start, length, at);
        }
      }
      return to - at;
    }

    private int encodePlainly(char[] chars, int start, int length, int at) {
      byte[] utf8 = new String(chars, start, length).getBytes(StandardCharsets.UTF_8);
      System.arraycopy(utf8, 0, bytes, at, utf8.length);
      return utf8.length;
    }

    public int byteCount() {
      return end;
    }

    public TermSequence build() {
      var sequence = new TermSequence(Arrays.copyOf(bytes, end + Long.BYTES), size);
      end = 0;
      size = 0;
      lastPosition = -1;
      return sequence;
    }
  }
}
