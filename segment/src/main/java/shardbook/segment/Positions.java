package shardbook.segment;

import java.util.Objects;

/// Where a term occurs: one run of numbers for all its documents, readable from any point.
///
/// ```text
/// positions = block* directory
/// ```
///
/// Each number is the gap from the previous position in the same document. They are bit-packed in
/// blocks of 64, each at its own width, so a block takes as many 8-byte words as it is wide. The
/// directory holds the running sum of the widths: one entry says where a block ends, and the entry
/// before it gives its start and so its width. It comes last so that a writer can stream.
public final class Positions {
  private static final int BLOCK_SIZE = 64;

  private final Bytes bytes;
  private final Packed directory;
  private final long firstBit;
  private final long count;

  // The block that was read last.
  private long block = -1;
  private long blockBit;
  private int width;

  /// Finds the parts by working back from their `end`.
  Positions(Bytes bytes, long end, long count) {
    this.bytes = bytes;
    this.count = count;
    long blocks = Math.ceilDiv(count, BLOCK_SIZE);
    int entryWidth = directoryWidth(blocks);
    directory = new Packed(bytes, end - Packed.sizeInBytes(blocks, entryWidth), entryWidth);
    long lastStart = wordsBefore(blocks - 1);
    int lastWidth = (int) (directory.get(blocks - 1) - lastStart);
    long lastBytes = Packed.sizeInBytes(count - (blocks - 1) * BLOCK_SIZE, lastWidth);
    firstBit = (directory.address() - lastBytes - lastStart * Long.BYTES) * Byte.SIZE;
  }

  /// For a caller about to make room: a frequency that was damaged must not become a huge array.
  public void checkRange(long first, int frequency) {
    // The count may be damaged too, and then the directory would not fit in the file.
    Objects.checkIndex(directory.address(), bytes.memory().byteSize());
    Objects.checkFromIndexSize(first, frequency, count);
  }

  /// Decodes one document's `frequency` positions, which begin at number `first` of the run.
  public void read(long first, int frequency, int[] into, int at) {
    int position = 0;
    for (long next = first, end = first + frequency; next < end; next++) {
      position += gap(next);
      into[at++] = position;
    }
  }

  /// Keeps, in place, those of the ascending `places` that have one of a document's positions at
  /// the given distance from them. Returns how many.
  ///
  /// It takes four gaps at a time and stops at the last place. Most documents are done in one step,
  /// which spares the processor from guessing how long a loop will run.
  public int keep(long first, int frequency, int[] places, int count, int distance) {
    int kept = 0;
    int place = 0;
    int fourth = 0;
    for (long next = first, end = first + frequency; next < end && place < count; ) {
      long gaps = gapsAt(next);
      int inBlock = BLOCK_SIZE - ((int) next & (BLOCK_SIZE - 1));
      int taken = Math.min(Math.min((int) (end - next), inBlock), width <= 14 ? 4 : 1);
      // The gaps that are not taken become zeros, and so repeat the last position.
      gaps &= (1L << (taken * width)) - 1;
      int mask = (1 << width) - 1;
      int firstOfFour = fourth + ((int) gaps & mask);
      int second = firstOfFour + ((int) (gaps >>>= width) & mask);
      int third = second + ((int) (gaps >>>= width) & mask);
      fourth = third + (int) (gaps >>> width);
      for (int wanted; place < count && (wanted = places[place] + distance) <= fourth; place++) {
        places[kept] = places[place];
        kept +=
            oneIfEqual(wanted, firstOfFour)
                | oneIfEqual(wanted, second)
                | oneIfEqual(wanted, third)
                | oneIfEqual(wanted, fourth);
      }
      next += taken;
    }
    return kept;
  }

  private static int oneIfEqual(int a, int b) {
    return Integer.numberOfLeadingZeros(a ^ b) >>> 5;
  }

  /// Copies the gaps from number `from` up to number `to`.
  void copy(long from, long to, Writer out) {
    for (long next = from; next < to; ) {
      enterBlockOf(next);
      int inBlock = (int) next & (BLOCK_SIZE - 1);
      int count = (int) Math.min(to - next, BLOCK_SIZE - Math.max(inBlock, out.blockSize));
      out.addGaps(bytes, blockBit + (long) inBlock * width, width, count);
      next += count;
    }
  }

  private int gap(long number) {
    return (int) gapsAt(number) & ((1 << width) - 1);
  }

  /// The bits from one gap on. It leaves that gap's [#width] behind.
  private long gapsAt(long number) {
    enterBlockOf(number);
    return bytes.getBits(blockBit + (number & (BLOCK_SIZE - 1)) * width);
  }

  private void enterBlockOf(long number) {
    if (number >>> 6 != block) {
      block = number >>> 6;
      long start = wordsBefore(block);
      width = (int) (directory.get(block) - start);
      blockBit = firstBit + start * Long.SIZE;
    }
  }

  private long wordsBefore(long index) {
    return index == 0 ? 0 : directory.get(index - 1);
  }

  private static int directoryWidth(long blocks) {
    return Packed.widthFor(blocks * (Integer.SIZE - 1));
  }

  /// Streams one term's positions after another.
  static final class Writer {
    private final Output out;
    private final int[] block = new int[BLOCK_SIZE];
    private final LongList directory = new LongList();
    private int blockSize;
    private long words;

    Writer(Output out) {
      this.out = out;
    }

    /// Adds the gap from the document's previous position, or its first position.
    void addGap(int gap) {
      block[blockSize++] = gap;
      if (blockSize == BLOCK_SIZE) {
        writeBlock();
      }
    }

    /// Adds packed gaps, no more than the block has room for.
    private void addGaps(Bytes bytes, long bit, int width, int count) {
      int mask = (1 << width) - 1;
      for (int i = blockSize, end = i + count; i < end; i++, bit += width) {
        block[i] = (int) bytes.getBits(bit) & mask;
      }
      blockSize += count;
      if (blockSize == BLOCK_SIZE) {
        writeBlock();
      }
    }

    void endTerm() {
      if (blockSize > 0) {
        writeBlock();
      }
      out.writePacked(directory, directoryWidth(directory.size()));
      directory.clear();
      words = 0;
    }

    private void writeBlock() {
      int bits = 0;
      for (int i = 0; i < blockSize; i++) {
        bits |= block[i];
      }
      int width = Packed.widthFor(bits);
      out.writePacked(block, blockSize, width);
      words += width;
      directory.add(words);
      blockSize = 0;
    }
  }
}
