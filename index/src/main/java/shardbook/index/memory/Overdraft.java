package shardbook.index.memory;

import java.util.concurrent.locks.ReentrantLock;

/// The account of a job that cannot be refused: indexing a document that is already in the log.
///
/// It takes what it needs, and other work is refused in its place. Across the whole JVM, jobs that
/// grow large take turns, so the [Heap] is overdrawn by one of them at most. One thread uses it.
public final class Overdraft implements AutoCloseable {
  private static final long LARGE_BYTES = Heap.SIZE / 50;
  private static final ReentrantLock TURN = new ReentrantLock();

  private long bytes;
  private long reported;

  /// Takes so many bytes, and may first wait for its turn.
  public void charge(long more) {
    bytes += more;
    if (bytes > LARGE_BYTES && bytes - reported > Heap.SMALL_BYTES) {
      if (reported == 0) {
        TURN.lock();
      }
      Heap.INDEXING.add(bytes - reported);
      reported = bytes;
    }
  }

  @Override
  public void close() {
    if (reported != 0) {
      Heap.INDEXING.add(-reported);
      TURN.unlock();
    }
  }
}
