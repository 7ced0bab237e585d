package shardbook.query.aggregate;

import java.util.Arrays;

/// Gives each pair of an owner and a key a small number, its bucket, and counts its documents.
abstract sealed class Numbering {
  static final int NONE = -1;

  /// By bucket.
  int[] counts = {};

  /// A [Grid] for keys from `minKey` to `maxKey` if that takes at most `room` places, and otherwise
  /// a hash table. Where there are no keys, the two are the wrong way round.
  static Numbering of(Memory memory, int owners, long minKey, long maxKey, long room) {
    boolean narrow = minKey <= maxKey && Long.compareUnsigned(maxKey - minKey, room) < 0;
    long width = maxKey - minKey + 1;
    return narrow && width * owners <= room
        ? new Grid(memory, owners, minKey, (int) width)
        : new Hashed(memory);
  }

  /// Counts pairs, and sets `buckets` to their numbers.
  final void count(Batch pairs, long[] keys, int[] buckets) {
    int[] owners = pairs.buckets;
    int weight = pairs.weight;
    for (int i = 0, n = pairs.size; i < n; i++) {
      int bucket = bucket(owners[i], keys[i]);
      buckets[i] = bucket;
      counts[bucket] += weight;
    }
  }

  /// A pair's bucket, which is made if need be.
  abstract int bucket(int owner, long key);

  /// A pair's bucket if it has any documents, and otherwise [#NONE].
  abstract int find(int owner, long key);

  /// The buckets of an owner that count at least `least`, which is above 0, start here...
  abstract int first(int owner, int least);

  /// ...and go on like this until [#NONE].
  abstract int next(int owner, int bucket, int least);

  /// The counts of those same buckets, added up.
  long total(int owner, int least) {
    long total = 0;
    for (int b = first(owner, least); b != NONE; b = next(owner, b, least)) {
      total += counts[b];
    }
    return total;
  }

  abstract long key(int bucket);

  /// The number of every bucket so far is below this.
  abstract int bound();

  /// A row for each owner and a place in it for each possible key, so that numbering is arithmetic.
  /// It takes room for the product of the two, and is only for when that is small.
  static final class Grid extends Numbering {
    private final long minKey;
    private final int width;

    Grid(Memory memory, int owners, long minKey, int width) {
      this.minKey = minKey;
      this.width = width;
      counts = memory.grow(counts, owners * width);
    }

    /// Counts pairs that all have owner 0.
    void countInFirstRow(long[] keys, int n, int weight) {
      for (int i = 0; i < n; i++) {
        counts[(int) (keys[i] - minKey)] += weight;
      }
    }

    @Override
    int bucket(int owner, long key) {
      return owner * width + (int) (key - minKey);
    }

    @Override
    int find(int owner, long key) {
      return owner == Aggregator.NOBODY || counts[bucket(owner, key)] == 0
          ? NONE
          : bucket(owner, key);
    }

    @Override
    int first(int owner, int least) {
      return owner == Aggregator.NOBODY ? NONE : next(owner, owner * width - 1, least);
    }

    @Override
    int next(int owner, int bucket, int least) {
      for (int next = bucket + 1, end = (owner + 1) * width; next < end; next++) {
        if (counts[next] >= least) {
          return next;
        }
      }
      return NONE;
    }

    @Override
    long total(int owner, int least) {
      long total = 0;
      for (int b = owner * width, end = b + width; owner != Aggregator.NOBODY && b < end; b++) {
        total += counts[b] >= least ? counts[b] : 0;
      }
      return total;
    }

    @Override
    long key(int bucket) {
      return minKey + bucket % width;
    }

    @Override
    int bound() {
      return counts.length;
    }
  }

  /// Numbers pairs as they first occur, through a hash table. It takes room only for those that do.
  static final class Hashed extends Numbering {
    private final Memory memory;
    private int size;

    /// Each place holds a bucket plus one, or 0. It is never more than half full.
    private int[] table = new int[64];

    private long[] keys = {};
    private int[] owners = {};

    /// An owner's buckets are a chain from its newest back, each link again a bucket plus one.
    private int[] newest = {};

    private int[] older = {};

    Hashed(Memory memory) {
      this.memory = memory;
    }

    @Override
    int bucket(int owner, long key) {
      int place = placeOf(owner, key);
      return table[place] == 0 ? add(place, owner, key) : table[place] - 1;
    }

    private int placeOf(int owner, long key) {
      int mask = table.length - 1;
      int place = (int) Column.mix(key + owner * 0x9e3779b97f4a7c15L) & mask;
      while (table[place] != 0
          && (keys[table[place] - 1] != key || owners[table[place] - 1] != owner)) {
        place = (place + 1) & mask;
      }
      return place;
    }

    private int add(int place, int owner, long key) {
      int bucket = size++;
      if (bucket == keys.length) {
        keys = memory.grow(keys, size + 31);
        owners = memory.grow(owners, keys.length);
        older = memory.grow(older, keys.length);
        counts = memory.grow(counts, keys.length);
      }
      newest = memory.grow(newest, owner + 1);
      keys[bucket] = key;
      owners[bucket] = owner;
      older[bucket] = newest[owner];
      newest[owner] = size;
      table[place] = size;
      if (2 * size > table.length) {
        rehash();
      }
      return bucket;
    }

    private void rehash() {
      table = memory.grow(table, 2 * table.length);
      Arrays.fill(table, 0);
      for (int bucket = 0; bucket < size; bucket++) {
        table[placeOf(owners[bucket], keys[bucket])] = bucket + 1;
      }
    }

    @Override
    int find(int owner, long key) {
      int bucket = table[placeOf(owner, key)] - 1;
      return bucket == NONE || counts[bucket] == 0 ? NONE : bucket;
    }

    @Override
    int first(int owner, int least) {
      return owner < 0 || owner >= newest.length ? NONE : from(newest[owner] - 1, least);
    }

    @Override
    int next(int owner, int bucket, int least) {
      return from(older[bucket] - 1, least);
    }

    private int from(int bucket, int least) {
      while (bucket != NONE && counts[bucket] < least) {
        bucket = older[bucket] - 1;
      }
      return bucket;
    }

    @Override
    long key(int bucket) {
      return keys[bucket];
    }

    @Override
    int bound() {
      return size;
    }
  }
}
