package shardbook.segment;

import org.jspecify.annotations.Nullable;

/// The few postings of a list that could be its best, whatever the average length turns out to be.
///
/// ```text
/// frontier = count:varint width:byte (frequency << 8 | norm)*
/// ```
///
/// A posting cannot beat another that has as high a frequency in as short a document. Strike out
/// all such postings, and what is left is a staircase of rising lengths and frequencies. A search
/// scores its steps with its own statistics, and so gets a bound that is exact in every bit.
public final class Frontier {
  /// Rules nothing out.
  static final Frontier UNKNOWN = new Frontier(null, 0);

  private final @Nullable Packed steps;
  private final int count;

  private Frontier(@Nullable Packed steps, int count) {
    this.steps = steps;
    this.count = count;
  }

  static Frontier read(Input in) {
    int count = in.readLength(Norms.COUNT);
    return new Frontier(in.readPacked(count, in.readByte()), count);
  }

  /// The highest impact among the postings, given the [Norms#inverses] for some average length.
  public float highestImpact(float[] inverses) {
    if (steps == null) {
      return Float.POSITIVE_INFINITY;
    }
    float highest = 0;
    for (int i = 0; i < count; i++) {
      long step = steps.get(i);
      highest = Math.max(highest, (int) (step >>> Byte.SIZE) * inverses[(int) step & 0xFF]);
    }
    return highest;
  }

  /// Is shown postings in any order, and writes their frontier.
  static final class Builder {
    private final int[] highestFrequencies = new int[Norms.COUNT];

    void add(int frequency, int norm) {
      highestFrequencies[norm] = Math.max(highestFrequencies[norm], frequency);
    }

    void write(Output out) {
      var steps = new LongList();
      long highest = 0;
      for (int norm = 0; norm < Norms.COUNT; norm++) {
        if (highestFrequencies[norm] > highest) {
          highest = highestFrequencies[norm];
          steps.add(highest << Byte.SIZE | norm);
        }
      }
      int width = Packed.widthFor(highest) + Byte.SIZE;
      out.writeVarLong(steps.size());
      out.writeByte(width);
      out.writePacked(steps, width);
    }
  }
}
