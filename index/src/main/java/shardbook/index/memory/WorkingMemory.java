package shardbook.index.memory;

import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;

/// One job's account of the heap that it takes, for jobs whose input does not foretell that: a
/// request of five lines can ask for a billion buckets, and a short text can make a million
/// n-grams. What grows is charged before it is allocated.
///
/// All the jobs in a JVM share its heap, so they share the [#LIMIT]. A small job never touches the
/// shared count, so a charge costs it one addition. One thread uses an account at a time.
///
/// Invariant: no job goes on past a charge that takes the shared count over the limit, or the whole
/// [Heap] over its own.
public final class WorkingMemory implements AutoCloseable {
  public static final long LIMIT = Heap.SIZE / 5 * 2;

  private final String job;
  private final Function<String, RuntimeException> tooLarge;
  private long reported;
  private long unreported;

  /// @param job what an error calls it, as in "the document"
  public WorkingMemory(String job) {
    this(job, IllegalArgumentException::new);
  }

  /// @param tooLarge makes the error for a job that would not fit an idle node
  public WorkingMemory(String job, Function<String, RuntimeException> tooLarge) {
    this.job = job;
    this.tooLarge = tooLarge;
  }

  /// Whether work that can wait should.
  public static boolean isScarce() {
    return Heap.JOBS.held() > LIMIT / 2 || Heap.inUse() > Heap.LIMIT / 4 * 3;
  }

  /// Takes so many bytes, or gives them back if negative.
  ///
  /// @throws RejectedExecutionException if they would fit but for other jobs, so a retry may help
  public void charge(long bytes) {
    unreported += bytes;
    if (unreported > Heap.SMALL_BYTES) {
      report();
    }
  }

  /// Tells the shared count at once. That is for jobs that wait, of which there can be any number.
  public void report() {
    long total = Heap.JOBS.add(unreported);
    reported += unreported;
    unreported = 0;
    if (total > LIMIT) {
      throw reported > LIMIT
          ? tooLarge()
          : new RejectedExecutionException(
              "rejected execution: %s and the other work under way need more than the [%d] bytes of working memory; try again"
                  .formatted(job, LIMIT));
    }
    Heap.checkRoom(job, 0);
  }

  public RuntimeException tooLarge() {
    return tooLarge.apply(
        "Data too large: %s would need more than the [%d] bytes of working memory, which is two fifths of the heap."
            .formatted(job, LIMIT));
  }

  public long bytes() {
    return reported + unreported;
  }

  /// Takes over what another account holds, for a result that outlives the job that made it.
  public void takeOver(WorkingMemory other) {
    charge(other.unreported);
    reported += other.reported;
    other.reported = 0;
    other.unreported = 0;
  }

  /// Gives everything back. The account can then be used again.
  @Override
  public void close() {
    if (reported != 0) {
      Heap.JOBS.add(-reported);
    }
    reported = 0;
    unreported = 0;
  }
}
