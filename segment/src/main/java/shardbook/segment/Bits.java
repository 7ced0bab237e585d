package shardbook.segment;

/// Turns bits back into the ids that they stand for.
public final class Bits {
  private Bits() {}

  /// Writes the ids of a word from `docs[at]` on, and returns where they end. There must be room
  /// for 64.
  ///
  /// Four ids are written at a time whether or not the word has them. The next word overwrites the
  /// surplus, and the processor has fewer loop ends to guess.
  ///
  /// @param firstId what the lowest bit stands for
  public static int list(long word, int firstId, int[] docs, int at) {
    int end = at + Long.bitCount(word);
    do {
      for (int k = 0; k < 4; k++, word &= word - 1) {
        docs[at + k] = firstId + Long.numberOfTrailingZeros(word);
      }
      at += 4;
    } while (at < end);
    return end;
  }
}
