package shardbook.cluster.net;

import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import shardbook.cluster.codec.Codec;
import shardbook.cluster.loop.Clock;
import shardbook.cluster.net.NetworkException.Kind;
import shardbook.index.memory.Heap;

/// The requests that wait for another node's reply, by id.
///
/// Invariant: the first outcome of a request counts, and later ones find nobody waiting.
final class Awaited {
  private record Asked(
      String address, Class<?> type, Type replyType, CompletableFuture<Object> reply) {}

  private final Clock clock;
  private final Map<Long, Asked> waiting = new ConcurrentSkipListMap<>();
  private final AtomicLong lastId;

  Awaited(Peer self, Clock clock) {
    this.clock = clock;
    // A late reply to an earlier run of this node must not pass for the reply to a new request.
    lastId = new AtomicLong(Integer.toUnsignedLong(self.runId().hashCode()) << 30);
  }

  long nextId() {
    return lastId.incrementAndGet();
  }

  CompletableFuture<Object> add(
      long id, String address, Class<?> type, Type replyType, Duration timeout) {
    var reply = new CompletableFuture<Object>();
    waiting.put(id, new Asked(address, type, replyType, reply));
    var timer =
        clock.after(timeout, () -> fail(id, Kind.TIMED_OUT, timeout.toMillis() + " ms passed"));
    // This also runs if the asker gives up, by cancelling the future.
    var _ =
        reply.whenComplete((_, _) -> {
          waiting.remove(id);
          timer.cancel();
        });
    return reply;
  }

  void complete(long id, byte[] body, Codec codec) {
    settle(
        id,
        asked -> {
          try {
            if (body.length > Heap.SMALL_BYTES
                && Refusable.Read.class.isAssignableFrom(asked.type)) {
              Heap.checkRoom("the answer of another node", 3L * body.length);
            }
            asked.reply.complete(codec.decodeOrNull(asked.replyType, body));
          } catch (RejectedExecutionException e) {
            asked.reply.completeExceptionally(e);
          } catch (IllegalArgumentException e) {
            asked.reply.completeExceptionally(new IllegalStateException("an unreadable reply", e));
          }
        });
  }

  void fail(long id, Throwable error) {
    settle(id, asked -> asked.reply.completeExceptionally(error));
  }

  void fail(long id, Kind kind, String why) {
    settle(
        id,
        asked ->
            asked.reply.completeExceptionally(
                new NetworkException(kind, "no answer from [" + asked.address + "]: " + why)));
  }

  void disconnect(Predicate<String> addresses, String why) {
    waiting.forEach((id, asked) -> {
      if (addresses.test(asked.address)) {
        fail(id, Kind.DISCONNECTED, why);
      }
    });
  }

  private void settle(long id, Consumer<Asked> outcome) {
    Asked asked = waiting.get(id);
    if (asked != null) {
      outcome.accept(asked);
    }
  }
}
