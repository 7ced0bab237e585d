package shardbook.query.match;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import shardbook.index.mapping.LongRange;

/// A set of numbers, as ranges that are sorted and do not overlap. Both ends of each are included.
record Ranges(long[] mins, long[] maxes) {
  static Ranges union(List<LongRange> ranges) {
    var sorted = new ArrayList<>(ranges);
    sorted.removeIf(LongRange::isEmpty);
    sorted.sort(Comparator.comparingLong(LongRange::min));
    var mins = new long[sorted.size()];
    var maxes = new long[sorted.size()];
    int count = 0;
    for (LongRange range : sorted) {
      if (count > 0 && range.min() <= maxes[count - 1]) {
        maxes[count - 1] = Math.max(maxes[count - 1], range.max());
      } else {
        mins[count] = range.min();
        maxes[count++] = range.max();
      }
    }
    return new Ranges(Arrays.copyOf(mins, count), Arrays.copyOf(maxes, count));
  }

  int count() {
    return mins.length;
  }

  /// Keeps the documents whose values are in the set, and returns how many they are. The values are
  /// overwritten.
  int keep(int[] docs, long[] values, int n) {
    int kept = 0;
    if (mins.length > 1) {
      for (int i = 0; i < n; i++) {
        docs[kept] = docs[i];
        kept += contain(values[i]) ? 1 : 0;
      }
      return kept;
    }
    long min = mins[0];
    long span = maxes[0] - min;
    for (int i = 0; i < n; i++) {
      // The borrow of an unsigned `span - offset`, since a comparison may become a branch.
      long offset = values[i] - min;
      values[i] = ((~span & offset) | (~(span ^ offset) & (span - offset))) >>> 63;
    }
    // With this loop apart, the JIT can test several values at once in the one above.
    for (int i = 0; i < n; i++) {
      docs[kept] = docs[i];
      kept += 1 - (int) values[i];
    }
    return kept;
  }

  boolean contain(long value) {
    int found = Arrays.binarySearch(maxes, value);
    int firstReaching = found >= 0 ? found : -found - 1;
    return firstReaching < mins.length && mins[firstReaching] <= value;
  }
}
