package shardbook.translog.disk;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/// A file or directory of the [SimulatedDisk]. Each exists twice: as the cache shows it to a
/// running program, and as it is stored.
sealed interface Inode {
  /// Stores some of what is unsynced, chosen at random, and forgets the rest.
  void cutPower(RandomGenerator random);

  long usedBytes();

  /// A number that differs after any change to this or to anything below it.
  long fingerprint(boolean syncedOnly);

  /// A regular file, which goes from the cache to storage block by block, in any order.
  final class Data implements Inode {
    private static final int BLOCK_BYTES = 4096;

    private byte[] cached = new byte[0];
    private byte[] stored = new byte[0];
    private int cachedLength;
    private int storedLength;
    private final BitSet dirtyBlocks = new BitSet();
    private long writes;
    private long stores;

    byte[] read() {
      return Arrays.copyOf(cached, cachedLength);
    }

    MemorySegment view(boolean syncedOnly) {
      return MemorySegment.ofArray(syncedOnly ? stored : cached)
          .asSlice(0, syncedOnly ? storedLength : cachedLength);
    }

    @Override
    public long fingerprint(boolean syncedOnly) {
      return syncedOnly ? stores : stores + writes;
    }

    Disk.Stamp stamp() {
      return new Disk.Stamp(cachedLength, writes, this);
    }

    void write(int position, byte[] bytes, int offset, int length) {
      writes++;
      int end = Math.addExact(position, length);
      if (end > cached.length) {
        cached = Arrays.copyOf(cached, Math.max(end, 2 * cached.length));
        stored = Arrays.copyOf(stored, cached.length);
      }
      System.arraycopy(bytes, offset, cached, position, length);
      cachedLength = Math.max(cachedLength, end);
      dirtyBlocks.set(position / BLOCK_BYTES, Math.ceilDiv(end, BLOCK_BYTES));
    }

    void sync() {
      stores++;
      dirtyBlocks.stream().forEach(block -> store(block, BLOCK_BYTES));
      dirtyBlocks.clear();
      storedLength = cachedLength;
    }

    /// What Linux leaves after a failed sync: every block counts as clean, stored or not. Reads
    /// still show the new bytes, and the next sync succeeds without storing them.
    void failSync(RandomGenerator random) {
      storeSomeBlocks(random);
    }

    @Override
    public void cutPower(RandomGenerator random) {
      storeSomeBlocks(random);
      // The length is stored apart from the blocks, so a file can end in zeros, or end early.
      storedLength =
          random.nextBoolean() ? cachedLength : random.nextInt(storedLength, cachedLength + 1);
      Arrays.fill(stored, storedLength, stored.length, (byte) 0);
      cached = stored.clone();
      cachedLength = storedLength;
    }

    private void storeSomeBlocks(RandomGenerator random) {
      stores++;
      for (int block : dirtyBlocks.stream().toArray()) {
        switch (random.nextInt(4)) {
          case 0 -> {}
          // A torn block, often so early that a write of a few bytes is torn too.
          case 1 -> store(block, random.nextInt(random.nextBoolean() ? 16 : BLOCK_BYTES));
          default -> store(block, BLOCK_BYTES);
        }
      }
      dirtyBlocks.clear();
    }

    private void store(int block, int bytes) {
      int start = block * BLOCK_BYTES;
      System.arraycopy(cached, start, stored, start, Math.min(bytes, cachedLength - start));
    }

    void flipByte(int offset) {
      stores++;
      cached[offset] = (byte) ~cached[offset];
      stored[offset] = (byte) ~stored[offset];
    }

    @Override
    public long usedBytes() {
      return cachedLength;
    }
  }

  /// A directory. Each change to it is stored whole or not at all, whatever happens to the others.
  final class Directory implements Inode {
    private final SortedMap<String, Inode> cached = new TreeMap<>();
    private final SortedMap<String, Inode> stored = new TreeMap<>();
    private final List<Consumer<SortedMap<String, Inode>>> unsynced = new ArrayList<>();
    private long changes;
    private long storedChanges;

    SortedMap<String, Inode> entries() {
      return cached;
    }

    SortedMap<String, Inode> entries(boolean syncedOnly) {
      return syncedOnly ? stored : cached;
    }

    /// What an absolute path leads to, if this is the root.
    @Nullable Inode find(Path path, boolean syncedOnly) {
      Inode found = this;
      for (Path name : path.toAbsolutePath()) {
        found = found instanceof Directory in ? in.entries(syncedOnly).get(name.toString()) : null;
      }
      return found;
    }

    @Override
    public long fingerprint(boolean syncedOnly) {
      long print = syncedOnly ? storedChanges : storedChanges + changes;
      for (Inode entry : entries(syncedOnly).values()) {
        print = print * 1_000_003 + entry.fingerprint(syncedOnly);
      }
      return print;
    }

    void change(Consumer<SortedMap<String, Inode>> change) {
      change.accept(cached);
      unsynced.add(change);
      changes++;
    }

    void sync() {
      unsynced.forEach(change -> change.accept(stored));
      unsynced.clear();
      storedChanges = changes;
    }

    @Override
    public void cutPower(RandomGenerator random) {
      unsynced.removeIf(_ -> random.nextBoolean());
      sync();
      cached.clear();
      cached.putAll(stored);
      cached.values().forEach(entry -> entry.cutPower(random));
    }

    @Override
    public long usedBytes() {
      return cached.values().stream().mapToLong(Inode::usedBytes).sum();
    }
  }
}
