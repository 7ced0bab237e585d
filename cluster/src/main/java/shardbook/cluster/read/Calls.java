package shardbook.cluster.read;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.net.Peer;
import shardbook.cluster.state.ClusterException;
import shardbook.index.memory.WorkingMemory;

/// This node's end of every [Call] that another node has made to it.
///
/// Invariant: a call ends when its caller hangs up or stops pinging. Its work is then cancelled and
/// its snapshot freed, so a coordinator that dies, or a message that is lost, leaks nothing.
final class Calls {
  private static final Duration LONGEST_SILENCE =
      Call.PING_INTERVAL.multipliedBy(Call.MOST_SILENT_PINGS);

  /// What a question takes while it waits, beyond its own size. It bounds how many can wait.
  private static final int BYTES_PER_QUESTION = 2048;

  private record Key(String runId, long call) {}

  private final class Served {
    /// A late or repeated message may begin a call again, with another snapshot. Its caller would
    /// fetch the wrong documents from that, were it not for this number.
    final long serial = serials++;

    final CompletableFuture<Boolean> gone = new CompletableFuture<>();
    final WorkingMemory memory = new WorkingMemory("an answer for another node");
    @Nullable Visit visit;
    long heardNanos = nanos();
    int working;

    Caller caller(Duration waited) {
      return new Caller(waited, gone, this::charge);
    }

    /// A part of an answer is in memory as it was read, in a buffer that grows by doubling, and as
    /// a message.
    private void charge(long more) {
      hold(4 * more);
    }

    synchronized void hold(long bytes) {
      memory.charge(bytes);
      memory.report();
    }

    /// Gives up what has been charged so far, so that the next question starts afresh.
    synchronized WorkingMemory handOver() {
      var answer = new WorkingMemory("an answer on its way");
      answer.takeOver(memory);
      return answer;
    }
  }

  private final SearchServices services;
  private final Map<Key, Served> calls = new LinkedHashMap<>();
  private long serials;

  Calls(SearchServices services, long firstSerial) {
    this.services = services;
    this.serials = firstSerial;
  }

  CompletableFuture<ReadMessage.Reply> ask(Peer sender, ReadMessage.Ask ask) {
    var key = new Key(sender.runId(), ask.call());
    return serve(
        key,
        ask.question().standsAlone(),
        served -> {
          served.hold(BYTES_PER_QUESTION + Weigher.bytes(ask.question()));
          return visitOf(served, ask)
              .ask(
                  ask.errand(),
                  ask.question(),
                  services.environment.overdue(),
                  services.environment.reads())
              .thenApply(finding -> new ReadMessage.Reply(served.serial, finding));
        });
  }

  private synchronized Visit visitOf(Served served, ReadMessage.Ask ask) {
    if (served.gone.isDone() || (ask.visit() != null && ask.visit() != served.serial)) {
      throw new ClusterException(
          ClusterException.Kind.SHARD_UNAVAILABLE,
          "the snapshot of this search was freed: its coordinator was not heard from",
          ask.errand().shard());
    }
    if (served.visit == null) {
      var limit = new Allowance(services.environment, ask.timeLeft(), served.caller(Duration.ZERO));
      served.visit = new Visit(services, ask.errand(), limit);
    }
    return served.visit;
  }

  CompletableFuture<ScrollPage> turn(Peer sender, ReadMessage.Turn turn) {
    return serve(
        new Key(sender.runId(), turn.call()),
        true,
        served ->
            services.scrolls.pageHere(
                turn.id(), turn.keepAlive(), turn.start(), served.caller(turn.waited())));
  }

  private <T> CompletableFuture<T> serve(
      Key key, boolean isLast, Function<Served, CompletableFuture<T>> work) {
    Served served = begin(key);
    var reply = new CompletableFuture<T>();
    var _ =
        Futures.attempt(() -> work.apply(served))
            .whenComplete((answer, error) -> {
              // The answer is encoded as the reply completes, and is at its largest then.
              try (var _ = served.handOver()) {
                if (finish(served) && isLast) {
                  end(key);
                }
                if (error == null) {
                  reply.complete(answer);
                } else {
                  reply.completeExceptionally(Allowance.NoRoom.unwrap(error));
                }
              } catch (RuntimeException e) {
                reply.completeExceptionally(e);
              }
            });
    return reply;
  }

  private synchronized Served begin(Key key) {
    Served served = calls.computeIfAbsent(key, _ -> new Served());
    served.working++;
    served.heardNanos = nanos();
    return served;
  }

  /// Returns whether the call has no other work.
  private synchronized boolean finish(Served served) {
    return --served.working == 0;
  }

  synchronized boolean ping(Peer sender, ReadMessage.Ping ping) {
    Served served = calls.get(new Key(sender.runId(), ping.call()));
    if (served == null) {
      return false;
    }
    served.heardNanos = nanos();
    return served.working > 0;
  }

  /// To free a snapshot may be to delete files, which is no work for a thread of the network.
  void hangUp(Peer sender, ReadMessage.HangUp hangUp) {
    var key = new Key(sender.runId(), hangUp.call());
    var _ = Futures.run(services.environment.overdue(), () -> end(key));
  }

  synchronized int count() {
    return calls.size();
  }

  /// Ends the calls whose callers have fallen silent, or all of them.
  void sweep(boolean all) {
    List<Key> over;
    synchronized (this) {
      long since = nanos() - LONGEST_SILENCE.toNanos();
      over =
          calls.entrySet().stream()
              .filter(call -> all || call.getValue().heardNanos - since < 0)
              .map(Map.Entry::getKey)
              .toList();
    }
    over.forEach(this::end);
  }

  private void end(Key key) {
    Served served = remove(key);
    if (served != null) {
      served.gone.complete(true);
      openVisit(served).ifPresent(Visit::close);
    }
  }

  private synchronized @Nullable Served remove(Key key) {
    return calls.remove(key);
  }

  private synchronized Optional<Visit> openVisit(Served served) {
    return Optional.ofNullable(served.visit);
  }

  private long nanos() {
    return services.environment.clock().nanos();
  }
}
