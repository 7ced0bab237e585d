package shardbook.segment;

import static shardbook.segment.TermDictionary.BLOCK_TERMS;
import static shardbook.segment.TermDictionary.SHARED_BITS;
import static shardbook.segment.TermDictionary.SHARED_ESCAPE;

import java.util.Arrays;
import java.util.Objects;

/// Walks a field's terms in unsigned byte order. It starts before the first, and has one thread.
public final class TermCursor {
  private final TermDictionary dictionary;
  private final boolean hasPositions;
  private Input in;
  private long ordinal = -1;
  private byte[] term = new byte[32];
  private int length;
  private int shared;
  private long suffix;
  private long postingsStart;
  private long postingsEnd;

  TermCursor(TermDictionary dictionary, boolean hasPositions) {
    this.dictionary = dictionary;
    this.hasPositions = hasPositions;
    this.in = dictionary.block(0);
  }

  /// Moves to the next term. False if there is none.
  public boolean next() {
    boolean found = nextEntry();
    if (found) {
      spell();
    }
    return found;
  }

  /// Moves on without spelling the term out.
  boolean nextEntry() {
    if (ordinal + 1 >= dictionary.termCount()) {
      ordinal = dictionary.termCount();
      return false;
    }
    if (++ordinal % BLOCK_TERMS == 0) {
      in = dictionary.block(ordinal / BLOCK_TERMS);
      postingsEnd = in.address() - in.readVarLong();
    }
    int header = (int) in.readSmallVarLong();
    shared = header & SHARED_ESCAPE;
    if (shared == SHARED_ESCAPE) {
      shared += in.readVarInt();
    }
    length = Objects.checkIndex(shared + (header >>> SHARED_BITS), Field.MAX_TERM_BYTES + 1);
    suffix = in.skip(length - shared);
    postingsStart = postingsEnd;
    postingsEnd += in.readSmallVarLong();
    return true;
  }

  /// Copies whole words: most suffixes are a few bytes, and one word costs less than a loop.
  private void spell() {
    if (length + Long.BYTES > term.length) {
      term = Arrays.copyOf(term, 2 * length + Long.BYTES);
    }
    for (int i = 0; i < length - shared; i += Long.BYTES) {
      LittleEndian.putLong(term, shared + i, in.bytes().getLong(suffix + i));
    }
  }

  /// Moves to the first term at or above `target`. False if there is none.
  public boolean seekCeiling(byte[] target) {
    ordinal = (long) dictionary.blockOf(target) * BLOCK_TERMS - 1;
    // How many bytes of the target the last term matched before it fell below it.
    int matched = 0;
    while (nextEntry()) {
      if (shared > matched) {
        continue; // It shares the very byte that fell below.
      }
      matched = shared;
      int common = Math.min(length, target.length);
      while (matched < common && byteAt(matched) == (target[matched] & 0xFF)) {
        matched++;
      }
      if (matched < common
          ? byteAt(matched) > (target[matched] & 0xFF)
          : matched == target.length) {
        // The terms passed over were never spelled, but what this one shares, the target has too.
        term = term.length < shared ? new byte[shared] : term;
        System.arraycopy(target, 0, term, 0, shared);
        spell();
        return true;
      }
    }
    return false;
  }

  /// A byte of the current term that it does not share.
  private int byteAt(int index) {
    return in.bytes().getByte(suffix + index - shared);
  }

  boolean seekExact(byte[] target) {
    return seekCeiling(target) && Arrays.equals(term, 0, length, target, 0, target.length);
  }

  public void seekOrdinal(long target) {
    ordinal = target - target % BLOCK_TERMS - 1;
    while (ordinal < target) {
      if (!next()) {
        throw new IndexOutOfBoundsException("no term has ordinal " + target);
      }
    }
  }

  /// A copy of the current term.
  public byte[] term() {
    return Arrays.copyOf(term, length);
  }

  public boolean isBelow(byte[] other) {
    return Arrays.compareUnsigned(term, 0, length, other, 0, other.length) < 0;
  }

  /// The current term's place in the order; after the last term, the number of terms.
  public long ordinal() {
    return ordinal;
  }

  /// The size of [#postings], without opening them.
  int postingsSize() {
    return Postings.readSize(in.bytes().at(postingsStart));
  }

  public Postings postings() {
    var start = in.bytes().at(postingsStart);
    return hasPositions
        ? Postings.readWithPositions(start, postingsEnd)
        : Postings.read(start, false);
  }

  /// The term's first eight bytes as an unsigned number, which mostly settles a comparison.
  private long leadingBytes() {
    long past = length >= Long.BYTES ? 0 : -1L >>> (length * Byte.SIZE);
    return Long.reverseBytes(LittleEndian.getLong(term, 0)) & ~past;
  }

  int compareTerm(TermCursor other) {
    int order = Long.compareUnsigned(leadingBytes(), other.leadingBytes());
    if (order != 0) {
      return order;
    }
    return Arrays.compareUnsigned(term, 0, length, other.term, 0, other.length);
  }
}
