package shardbook.query.aggregate;

import java.util.Arrays;
import shardbook.segment.NumberColumn;

/// The codes of a column, cut at some edges. Step 0 is all that lies below the first edge.
///
/// Ranges, numbers rounded down and days in a time zone all come to this, and a code then finds its
/// step with no division and no calendar.
sealed interface Steps {
  /// How many there are, which is one more than the edges.
  int size();

  /// The least code beyond a step that is not the last.
  long edge(int step);

  /// Sets `steps[i]` to `first` plus the step of `codes[i]`. The two may be one array.
  void find(long[] codes, int n, int first, long[] steps);

  /// Whether a binary search for each edge costs less than reading the column.
  default boolean areFewFor(NumberColumn column) {
    return size() <= 5 + column.valueCount() / 128;
  }

  /// Counts all the documents of an ordered column, under keys from `first` on.
  default void countAll(NumberColumn column, int first, Tally tally) {
    int before = 0;
    for (int step = 0; step < size(); step++) {
      int upTo = step < size() - 1 ? column.countBelow(edge(step)) : column.valueCount();
      tally.addUnseen((long) first + step, upTo - before);
      before = upTo;
    }
  }

  /// Steps of one width, for codes from `origin` up to the end of the last step.
  ///
  /// To divide by the width is to multiply by its `reciprocal`, `2^64 / width` rounded up, and keep
  /// the upper half. That is exact as long as the dividend times the width is below `2^64`.
  record Even(long origin, long width, int size, long reciprocal) implements Steps {
    Even(long origin, long width, int size) {
      this(origin, width, size, Long.divideUnsigned(-1, width) + 1);
    }

    /// Whether the division is exact for so many steps. The reciprocal of 1 does not fit a long.
    static boolean suits(double width, double size) {
      return width >= 2 && size <= Integer.MAX_VALUE && size * width * width < 0x1p63;
    }

    @Override
    public long edge(int step) {
      return origin + (step + 1) * width;
    }

    @Override
    public void find(long[] codes, int n, int first, long[] steps) {
      for (int i = 0; i < n; i++) {
        steps[i] = first + stepOf(codes[i]);
      }
    }

    /// Adds a weight to the count of each code's step. In one loop, the processor multiplies for
    /// the next code while it waits for a count.
    void count(long[] codes, int n, int weight, int[] counts) {
      for (int i = 0; i < n; i++) {
        counts[(int) stepOf(codes[i])] += weight;
      }
    }

    private long stepOf(long code) {
      return Math.unsignedMultiplyHigh(code - origin, reciprocal);
    }
  }

  /// Steps of any widths. A code's leading bits choose a cell of a table, which holds its step. The
  /// table is so fine that few cells have an edge in them, and only those need a search.
  final class Uneven implements Steps {
    private static final int CELLS_PER_STEP = 32;

    private final long[] edges;

    /// How many bits of a code to drop, and the least and greatest cell that may be left.
    private final int shift;

    private final long low;
    private final long high;

    /// The step that a cell lies in. If it spans several, the complement of the first.
    private final int[] cells;

    /// Takes edges that ascend. Few documents do not repay a fine table.
    Uneven(long[] edges, long expectedDocs, Memory memory) {
      this.edges = edges;
      long firstEdge = edges.length == 0 ? 0 : edges[0];
      long lastEdge = edges.length == 0 ? 0 : edges[edges.length - 1];
      long wanted = Math.min((long) CELLS_PER_STEP * edges.length, 4 * expectedDocs);
      shift = Math.max(0, bits(lastEdge - firstEdge) - bits(Math.clamp(wanted, 256, 1 << 16)));
      // One more cell at each end takes all that lies beyond, which may be most of the codes.
      low = Math.max(firstEdge >> shift, (Long.MIN_VALUE >> shift) + 1) - 1;
      high = Math.min(lastEdge >> shift, (Long.MAX_VALUE >> shift) - 1) + 1;
      cells = memory.grow(new int[0], (int) (high - low) + 1);
      fillCells();
    }

    private static int bits(long unsigned) {
      return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
    }

    private void fillCells() {
      int filled = 0;
      for (int step = 0; step < edges.length; step++) {
        int cell = cellOf(edges[step]);
        if (cell >= filled) {
          Arrays.fill(cells, filled, cell, step);
          cells[cell] = ~step;
          // An edge at the very start of a cell does not cut it, so the next step fills it again.
          filled = cell == cellOf(edges[step] - 1) ? cell + 1 : cell;
        }
      }
      Arrays.fill(cells, filled, cells.length, edges.length);
    }

    private int cellOf(long code) {
      return (int) (Math.min(Math.max(code >> shift, low), high) - low);
    }

    @Override
    public int size() {
      return edges.length + 1;
    }

    @Override
    public long edge(int step) {
      return edges[step];
    }

    @Override
    public void find(long[] codes, int n, int first, long[] steps) {
      for (int i = 0; i < n; i++) {
        int step = cells[cellOf(codes[i])];
        steps[i] = (long) first + (step >= 0 ? step : search(codes[i], ~step));
      }
    }

    /// Most cells that need a search have one edge, and so one comparison settles it.
    private int search(long code, int from) {
      if (from + 1 == edges.length || code < edges[from + 1]) {
        return from + (code >= edges[from] ? 1 : 0);
      }
      int found = Arrays.binarySearch(edges, from, edges.length, code);
      return found >= 0 ? found + 1 : ~found;
    }
  }
}
