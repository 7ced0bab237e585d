package shardbook.segment;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import net.jpountz.lz4.LZ4Factory;

/// The stored bytes of a few neighbouring documents, compressed together.
///
/// ```text
/// block = lengthCount:varint length:varint* lz4Length:varint lz4 checksum:int32
/// ```
///
/// One small document has little to compress; its neighbours repeat its field names and words. The
/// price is that reading one document decompresses those before it.
///
/// A block is checked each time it is read. An update writes back what it read, and would give
/// damage that came after the segment was opened a good checksum.
record StoredBlock(int[] lengths, byte[] compressed) {
  private static final int FULL_BYTES = 4 * 1024;
  private static final int FULL_DOCS = 512;
  private static final LZ4Factory LZ4 = LZ4Factory.safeInstance();

  static StoredBlock of(List<byte[]> documents) {
    int[] lengths = documents.stream().mapToInt(document -> document.length).toArray();
    byte[] plain = new byte[sum(lengths, lengths.length)];
    int at = 0;
    for (byte[] document : documents) {
      System.arraycopy(document, 0, plain, at, document.length);
      at += document.length;
    }
    return new StoredBlock(lengths, LZ4.fastCompressor().compress(plain));
  }

  static StoredBlock read(Input in) {
    int[] lengths = new int[in.readLength(FULL_DOCS)];
    Arrays.setAll(lengths, _ -> in.readVarInt());
    var block = new StoredBlock(lengths, in.readByteArray());
    if (in.readInt() != block.checksum()) {
      throw new CorruptSegmentException(
          "segment file is damaged: a stored block's checksum is wrong");
    }
    return block;
  }

  private int checksum() {
    var checksum = new CRC32C();
    checksum.update(compressed);
    return (int) checksum.getValue() ^ Arrays.hashCode(lengths);
  }

  void write(Output out) {
    out.writeVarLong(lengths.length);
    for (int length : lengths) {
      out.writeVarLong(length);
    }
    out.writeByteArray(compressed);
    out.writeInt(checksum());
  }

  int docCount() {
    return lengths.length;
  }

  boolean isFull() {
    return isFull(lengths.length, sum(lengths, lengths.length));
  }

  byte[] document(int index) {
    int start = sum(lengths, index);
    return open().slice(start, start + lengths[index]);
  }

  List<byte[]> documents() {
    Decompressor plain = open();
    var documents = new ArrayList<byte[]>();
    for (int i = 0, start = 0; i < lengths.length; start += lengths[i++]) {
      documents.add(plain.slice(start, start + lengths[i]));
    }
    return documents;
  }

  private Decompressor open() {
    return new Decompressor(compressed, sum(lengths, lengths.length));
  }

  private static int sum(int[] values, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += values[i];
    }
    return sum;
  }

  private static boolean isFull(int docs, long bytes) {
    return docs >= FULL_DOCS || bytes >= FULL_BYTES;
  }

  /// Gathers documents, and passes on a block whenever they fill one.
  static final class Packer {
    private final Consumer<StoredBlock> sink;
    private final List<byte[]> waiting = new ArrayList<>();
    private long waitingBytes;

    Packer(Consumer<StoredBlock> sink) {
      this.sink = sink;
    }

    void add(byte[] document) {
      waiting.add(document);
      waitingBytes += document.length;
      if (isFull(waiting.size(), waitingBytes)) {
        flush();
      }
    }

    /// The documents that are not in a block yet.
    List<byte[]> waiting() {
      return waiting;
    }

    void flush() {
      if (!waiting.isEmpty()) {
        sink.accept(of(waiting));
        waiting.clear();
        waitingBytes = 0;
      }
    }
  }
}
