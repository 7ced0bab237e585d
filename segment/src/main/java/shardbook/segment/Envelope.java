package shardbook.segment;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.function.ToLongFunction;

/// What surrounds the contents of a file, so that it is never mistaken or misread.
///
/// ```text
/// file = magic:int32 version:int32 contents zeros:byte[32] root:int64 crc32c:int32
/// ```
///
/// `root` is the address at which to start reading. The checksum covers all before it. The zeros
/// let readers fetch whole words near the end of the contents without checking where that is. Every
/// version keeps the magic, the version and the checksum in these places.
record Envelope(String kind, int magic, int version) {
  static final Envelope SEGMENT = new Envelope("segment", 0x47534253, 2); // "SBSG"
  static final Envelope DELETIONS = new Envelope("deletions", 0x4C444253, 1); // "SBDL"

  private static final int HEADER_BYTES = 2 * Integer.BYTES;
  private static final int PADDING_BYTES = 32;
  private static final int FOOTER_BYTES = Long.BYTES + Integer.BYTES;

  /// Writes a whole file. `contents` returns the root address.
  void write(OutputStream stream, ToLongFunction<Output> contents) throws IOException {
    try {
      var out = new Output(stream);
      out.writeInt(magic);
      out.writeInt(version);
      long root = contents.applyAsLong(out);
      out.writeBytes(new byte[PADDING_BYTES], 0, PADDING_BYTES);
      out.writeLong(root);
      out.writeChecksum();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /// Checks every byte of a file and returns its root.
  Input open(Bytes bytes) {
    long size = bytes.memory().byteSize();
    if (size < HEADER_BYTES + FOOTER_BYTES || bytes.getInt(0) != magic) {
      throw new CorruptSegmentException("not a " + kind + " file, or one cut short");
    }
    verifier(bytes).finish();
    int found = versionOf(bytes);
    if (found < 1 || found > version) {
      throw new CorruptSegmentException(
          "%s format version %d cannot be read by this Shardbook, which reads 1 to %d"
              .formatted(kind, found, version),
          /* newerFormat= */ found > version);
    }
    return bytes.at(bytes.getLong(size - FOOTER_BYTES));
  }

  static int versionOf(Bytes bytes) {
    return bytes.getInt(Integer.BYTES);
  }

  static int storedChecksum(Bytes bytes) {
    return bytes.getInt(bytes.memory().byteSize() - Integer.BYTES);
  }

  Verifier verifier(Bytes bytes) {
    return new Verifier(kind, bytes);
  }

  /// Whether a file says that it is in a later format. Only [#open] can tell if that is true.
  boolean claimsToBeNewer(Bytes bytes) {
    return bytes.memory().byteSize() >= HEADER_BYTES && versionOf(bytes) > version;
  }
}
