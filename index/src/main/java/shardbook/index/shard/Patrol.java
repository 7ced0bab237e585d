package shardbook.index.shard;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import shardbook.segment.CorruptSegmentException;
import shardbook.segment.Verifier;

/// Reads an open shard's segments over and over, a little at a time, to find damage that breaks no
/// [Seal]: a device that returns other bytes than it was given.
///
/// Searches trust the bytes, and a large segment may go for months without a merge or a restart.
/// Unwatched, it would give wrong answers all that time, and the other copies might rot too.
final class Patrol {
  private static final Duration REST = Duration.ofMinutes(1);

  /// What all the shards of a node read in one step together, and one that is under suspicion
  /// alone.
  private static final long STEP_BYTES = 8 << 20;

  private static final long HURRIED_STEP_BYTES = 256 << 20;

  private final SegmentList segments;
  private final AtomicInteger patrolsOnNode;
  private final Interval rest;

  /// The generations that this round has yet to finish. It pins none between steps.
  private final Queue<Long> ahead = new ArrayDeque<>();

  private @Nullable Verifier verifier;
  private boolean hurried;
  private volatile boolean suspected;

  Patrol(ShardParts parts, ShardServices services) {
    segments = parts.segments();
    patrolsOnNode = services.patrols();
    rest = new Interval(services.nanoClock());
  }

  /// Asks for a quick round, if a read has failed in a way that damage would explain.
  void suspect(Throwable error) {
    if (error instanceof CorruptSegmentException
        || error instanceof IndexOutOfBoundsException
        || error instanceof NegativeArraySizeException
        || error instanceof InternalError) {
      suspected = true;
    }
  }

  /// A quick round is followed by a rest too, so a bug that looks like damage cannot keep the disk
  /// busy.
  synchronized void step() throws IOException {
    try (SegmentSet set = segments.pinWritten()) {
      if ((suspected && !hurried) || (ahead.isEmpty() && rest.hasPassed(REST))) {
        begin(set);
      }
      if (!ahead.isEmpty()) {
        walk(set, hurried ? HURRIED_STEP_BYTES : STEP_BYTES / patrolsOnNode.get());
      }
    }
  }

  private void begin(SegmentSet set) {
    stop();
    set.ensureIntact();
    hurried = suspected;
    suspected = false;
    set.members().forEach(member -> ahead.add(member.generation()));
    patrolsOnNode.addAndGet(ahead.isEmpty() ? 0 : 1);
  }

  private void walk(SegmentSet set, long bytes) throws IOException {
    for (long left = bytes; left > 0 && !ahead.isEmpty(); ) {
      // One that has gone was verified by its merge, or had no live document.
      SegmentSet.Member member = set.member(ahead.element());
      if (member != null) {
        left -= read(member, left);
      }
      if (member == null || requireNonNull(verifier).isDone()) {
        next();
      }
    }
  }

  private long read(SegmentSet.Member member, long maxBytes) throws IOException {
    if (verifier == null) {
      verifier = member.file().segment().verifier();
    }
    try {
      return verifier.advance(maxBytes);
    } catch (CorruptSegmentException e) {
      throw member.file().seal().condemn(e);
    }
  }

  private void next() {
    verifier = null;
    ahead.remove();
    if (ahead.isEmpty()) {
      patrolsOnNode.decrementAndGet();
      rest.restart();
    }
  }

  /// Gives up the round, and its share of the node's reading.
  synchronized void stop() {
    while (!ahead.isEmpty()) {
      next();
    }
  }
}
