package shardbook.segment;

import org.jspecify.annotations.Nullable;

/// What a search can know about a list's scores without reading the list.
///
/// ```text
/// impacts = best:frontier seed:byte[3] hasTier:byte (rest:frontier list)?
/// ```
///
/// A posting's *impact* is its frequency times its document's entry in [Norms#inverses]. BM25 rises
/// with impact, whatever the query. Seeds and tiers go by the segment's own average length.
///
/// The postings of highest impact, about one in 32, are stored again as a list of their own: a
/// *tier*. A tier that is long enough has a tier in turn. The top ten of a million postings is then
/// found among a few dozen, with `rest` as proof that no other could have made it.
///
/// @param best the frontier of all the postings
/// @param seeds a byte each for an impact that the best 10, 100 and 1,000 postings all reach
/// @param rest the frontier of those outside the tier
public record Impacts(Frontier best, int seeds, Frontier rest, @Nullable Postings tier) {
  /// For lists that are too short to be worth bounds, and for keywords.
  static final Impacts UNKNOWN = new Impacts(Frontier.UNKNOWN, 0, Frontier.UNKNOWN, null);

  static final int[] SEED_COUNTS = {10, 100, 1000};
  static final int LEVELS = 256;

  /// Older segments have impacts of another form. They are searched without, until they are merged.
  private static final int SINCE_FORMAT = 2;

  static Impacts read(Input in) {
    if (Envelope.versionOf(in.bytes()) < SINCE_FORMAT) {
      return UNKNOWN;
    }
    var best = Frontier.read(in);
    int seeds = in.readByte() | (in.readByte() << 8) | (in.readByte() << 16);
    return in.readByte() == 0
        ? new Impacts(best, seeds, best, null)
        : new Impacts(best, seeds, Frontier.read(in), Postings.read(in, true));
  }

  /// An impact that at least `count` postings reach, deleted ones included. It may be 0.
  public float reachedBy(int count) {
    for (int i = 0; i < SEED_COUNTS.length; i++) {
      if (count <= SEED_COUNTS[i]) {
        return lowestAt((seeds >>> (i * Byte.SIZE)) & 0xFF);
      }
    }
    return 0;
  }

  /// Sorts impacts into 256 levels that are evenly spaced in score.
  static int level(float impact) {
    return Math.min(LEVELS - 1, (int) (LEVELS * (impact / (1.0 + impact))));
  }

  private static float lowestAt(int level) {
    return Math.max(0, Math.nextDown((float) level / (LEVELS - level)));
  }
}
