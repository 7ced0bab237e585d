package shardbook.query.aggregate;

import org.jspecify.annotations.Nullable;
import shardbook.query.match.Matcher;
import shardbook.segment.NumberColumn;

/// Reads a [Column] for a batch, and hands on a batch with one pair for each value.
///
/// Where every document has one value, that is the same batch and a single tight loop. Otherwise a
/// pair is dropped or repeated, and the result is handed on in pieces so that it stays small.
final class Values {
  /// Takes pairs and the code for each, which it may overwrite. A pair's codes come together and
  /// ascend.
  interface Sink {
    void accept(Batch pairs, long[] codes);
  }

  private final Workplace place;
  private final Column column;
  private final Batch spread = new Batch();
  private int[] indexes = {};
  private long[] codes = {};
  private int segment;
  private @Nullable NumberColumn stored;

  Values(Workplace place, Column column) {
    this.place = place;
    this.column = column;
  }

  void enter(int segment) {
    this.segment = segment;
    stored = column.segments[segment];
  }

  int segment() {
    return segment;
  }

  /// Whether a pair may be handed on more than once.
  boolean areMany() {
    return stored != null && !stored.isSingleValued();
  }

  void read(Batch batch, Sink sink) {
    if (stored != null && stored.isDense()) {
      codes = place.memory.grow(codes, batch.size);
      if (batch.repeats) {
        stored.gather(batch.docs, batch.size, codes);
      } else {
        stored.read(batch.docs, batch.size, codes);
      }
      column.recode(segment, codes, batch.size);
      sink.accept(batch, codes);
    } else if (stored != null || column.missing != null) {
      for (int done = 0; done < batch.size; ) {
        done = spread(batch, done);
        if (spread.size > 0) {
          sink.accept(spread, readSpread());
        }
        if (done < batch.size) {
          place.deadline.check();
        }
      }
    }
  }

  /// Fills [#spread] with about a batch of pairs, and [#indexes] with where the column has the
  /// value of each, or -1 for a missing one. Returns the first pair of `batch` that is still to do.
  private int spread(Batch batch, int from) {
    spread.clearFor(batch);
    spread.repeats |= areMany();
    int i = from;
    for (; i < batch.size && spread.size < Matcher.BATCH; i++) {
      int doc = batch.docs[i];
      int start = stored == null ? 0 : stored.start(doc);
      int end = stored == null ? 0 : stored.end(doc);
      if (start == end && column.missing != null) {
        start = -1;
        end = 0;
      }
      indexes = place.memory.grow(indexes, spread.size + end - start);
      spread.reserve(indexes.length);
      for (int index = start; index < end; index++) {
        indexes[spread.size] = index;
        spread.add(doc, batch.buckets[i]);
      }
    }
    return i;
  }

  private long[] readSpread() {
    int n = spread.size;
    codes = place.memory.grow(codes, n);
    Long missing = column.missing;
    if (stored != null) {
      for (int i = 0; i < n; i++) {
        codes[i] = stored.value(Math.max(0, indexes[i]));
      }
      column.recode(segment, codes, n);
    }
    for (int i = 0; missing != null && i < n; i++) {
      codes[i] = indexes[i] < 0 ? missing : codes[i];
    }
    return codes;
  }
}
