package shardbook.segment;

import java.nio.ByteBuffer;
import java.util.Objects;

/// Reads the stored bytes of several documents of one segment, on one thread.
///
/// It keeps the block that it opened last. So documents that are asked for in ascending order cost
/// one decompression for each block that they lie in.
public final class StoredReader {
  private final StoredFields stored;
  private final int docCount;
  private int firstDoc;
  private Decompressor plain = new Decompressor(new byte[0], 0);

  /// Where each document of the block starts in `plain`, and then where the last one ends.
  private int[] starts = {0};

  public StoredReader(Segment segment) {
    this.stored = segment.storedFields();
    this.docCount = segment.docCount();
  }

  /// The bytes given as [Document#stored], from the buffer's position to its limit. They last until
  /// the next call.
  public ByteBuffer read(int doc) {
    Objects.checkIndex(doc, docCount);
    if (doc < firstDoc || doc - firstDoc >= starts.length - 1) {
      open(stored.blockOf(doc));
    }
    return plain.view(starts[doc - firstDoc], starts[doc - firstDoc + 1]);
  }

  private void open(int number) {
    StoredBlock block = stored.block(number);
    firstDoc = stored.firstDoc(number);
    starts = new int[block.docCount() + 1];
    for (int i = 0; i < block.docCount(); i++) {
      starts[i + 1] = starts[i] + block.lengths()[i];
    }
    plain = plain.next(block.compressed(), starts[block.docCount()]);
  }
}
