package shardbook.cluster.shard;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.state.Change;
import shardbook.index.mapping.Mapping;
import shardbook.index.memory.WorkingMemory;

/// The first two stages of a primary's writes (rule R1), which different batches are in at once:
///
/// 1. **prepare**, on as many workers as there are cores: parse, analyse, and commit new fields.
///    Only the oldest batch commits any, so the first value of a field always picks its type;
/// 2. **sequence**, on the loop, in order of arrival: check versions and give out numbers.
///
/// Analysed documents are larger than their text, so analysis runs only a little ahead of indexing.
/// That bounds the primary's memory, however slow a disk or a replica is.
final class Intake {
  private final Post post;
  private final long term;
  private final int cores;

  private final Deque<Batch> waiting = new ArrayDeque<>();
  private final Deque<Batch> preparing = new ArrayDeque<>();
  private long analysedBytes;

  /// The stored source that updates have read since indexing last caught up.
  private long rereadBytes;

  Intake(Post post, long term) {
    this.post = post;
    this.term = term;
    this.cores = post.host.environment().cores();
  }

  void add(List<Batch> batches) {
    waiting.addAll(batches);
  }

  /// Makes sure that no more of a batch is sequenced.
  void withdraw(Batch batch) {
    waiting.remove(batch);
    if (preparing.remove(batch)) {
      release(batch);
    }
  }

  /// The batch's documents take memory no more.
  void release(Batch batch) {
    analysedBytes -= batch.bytes;
  }

  /// Starts to prepare as many batches as there is room for.
  void prepare(boolean allIndexed) {
    if (allIndexed) {
      rereadBytes = 0;
    }
    if (oldestIs(Batch.Stage.HELD) && mayAnalyse()) {
      prepare(preparing.getFirst());
    }
    while (!waiting.isEmpty() && hasRoomFor(waiting.getFirst()) && mayAnalyse()) {
      Batch batch = waiting.removeFirst();
      preparing.addLast(batch);
      analysedBytes += batch.bytes;
      prepare(batch);
    }
  }

  /// Sequences the batches that are ready, and hands over each that is then complete.
  void sequence(Consumer<Batch> sequenced) {
    while (oldestIs(Batch.Stage.PREPARED)) {
      Batch batch = preparing.getFirst();
      batch.mayBeLogged = true;
      post.shard.sequence(batch.writes, term);
      rereadBytes += batch.writes.takeRereadBytes();
      if (batch.writes.isSequenced()) {
        sequenced.accept(preparing.removeFirst());
      } else {
        batch.stage = Batch.Stage.HELD;
      }
    }
  }

  private boolean oldestIs(Batch.Stage stage) {
    return !preparing.isEmpty() && preparing.getFirst().stage == stage;
  }

  private boolean hasRoomFor(Batch batch) {
    // An update reads its document as it is prepared, so it must not overtake earlier writes.
    int mayPrepare = batch.hasUpdate ? 1 : cores;
    boolean mayRunAhead = analysedBytes < mayHoldBytes() && !WorkingMemory.isScarce();
    return preparing.size() < mayPrepare && (analysedBytes == 0 || mayRunAhead);
  }

  private long mayHoldBytes() {
    return (16L + 2L * cores) * Batch.TARGET_BYTES;
  }

  private boolean mayAnalyse() {
    return rereadBytes < mayHoldBytes() && post.hasRoom();
  }

  private void prepare(Batch batch) {
    batch.stage = Batch.Stage.BUSY;
    post.when(
        Futures.call(post.writers(batch.isBrief()), () -> post.shard.prepare(batch.writes)),
        newFields -> {
          if (newFields.isPresent() && batch.equals(preparing.peekFirst())) {
            commit(newFields.get(), batch);
          } else {
            batch.stage = newFields.isPresent() ? Batch.Stage.HELD : Batch.Stage.PREPARED;
          }
        },
        error -> abandon(batch, error));
  }

  /// No search could find a field that was indexed and never reached the cluster state.
  private void commit(Mapping newFields, Batch batch) {
    post.when(
        post.host.master().submit(new Change.GrowMapping(post.id, newFields)),
        _ -> prepare(batch),
        error -> {
          if (error instanceof IllegalArgumentException refusal) {
            batch.writes.refuseUnmapped(refusal);
            prepare(batch);
          } else {
            abandon(batch, error);
          }
        });
  }

  /// Preparing changes nothing in the shard, so a failure there spoils only its own batch.
  private void abandon(Batch batch, Throwable error) {
    withdraw(batch);
    batch.reply.completeExceptionally(error);
  }
}
