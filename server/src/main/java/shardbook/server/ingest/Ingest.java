package shardbook.server.ingest;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.Node;
import shardbook.cluster.loop.Admission;
import shardbook.cluster.loop.Crew;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.net.Peer;
import shardbook.cluster.net.Received;
import shardbook.cluster.net.Role;
import shardbook.server.ingest.Job.Outcome;
import shardbook.server.json.Json;
import shardbook.server.rest.ApiException;
import shardbook.server.templates.Templates;

/// Where pipelines run: on threads of their own, so that a slow one holds up no search; and on a
/// node with the `ingest` role, to which any other node sends its documents and waits for them
/// back.
public final class Ingest implements AutoCloseable {
  private static final Duration FORWARD_TIMEOUT = Duration.ofMinutes(5);

  /// Patterns and conditions recurse as deep as their limits allow. Untouched stack costs nothing.
  private static final long STACK_BYTES = 32 << 20;

  private final Node node;
  private final ClassLoader plugins;
  private final Pipelines pipelines;
  private final long maxForwardedBytes = Runtime.getRuntime().maxMemory() / 10;
  private final Admission forwarded =
      new Admission("bytes of documents to ingest", maxForwardedBytes);
  private final AtomicInteger turn = new AtomicInteger();
  private final ExecutorService threads;
  private @Nullable Map<String, Function<Config, Processor>> types;

  public Ingest(Node node, Templates templates, ClassLoader plugins, Crew crew) {
    var factory = Thread.ofPlatform().name("shardbook-ingest-", 1).stackSize(STACK_BYTES).daemon();
    this.threads =
        Executors.newFixedThreadPool(
            Runtime.getRuntime().availableProcessors(), crew.hire(factory.factory()));
    this.node = node;
    this.plugins = plugins;
    this.pipelines = new Pipelines(node, templates, () -> new PipelineParser(types()));
    node.network().answer(Job.Batch.class, (_, batch) -> runForwarded(batch.jobs()));
  }

  public Pipelines pipelines() {
    return pipelines;
  }

  /// For anything that reads or runs a pipeline.
  public Executor threads() {
    return threads;
  }

  /// Every type of processor that the plugins of a loader define.
  public static Map<String, Function<Config, Processor>> typesOf(ClassLoader plugins) {
    var types = new HashMap<String, Function<Config, Processor>>();
    for (IngestPlugin plugin : ServiceLoader.load(IngestPlugin.class, plugins)) {
      plugin
          .processors()
          .forEach((type, factory) -> {
            if (types.put(type, factory) != null) {
              throw new IllegalArgumentException(
                  "the plugin ["
                      + plugin.getClass().getName()
                      + "] defines the processor ["
                      + type
                      + "], which exists already");
            }
          });
    }
    return types;
  }

  /// Found on first use, so that a node with no pipelines starts sooner.
  private synchronized Map<String, Function<Config, Processor>> types() {
    if (types == null) {
      types = typesOf(plugins);
    }
    return types;
  }

  CompletableFuture<List<Outcome>> run(List<Job> jobs, LongConsumer reserve) {
    // The documents are trees one at a time.
    reserve.accept(
        Json.treeBytes(jobs.stream().mapToInt(job -> job.source().length).max().orElse(0)));
    if (node.self().is(Role.INGEST)) {
      return runHere(jobs, reserve);
    }
    var others =
        new ArrayList<>(
            node.state().nodes().values().stream().filter(peer -> peer.is(Role.INGEST)).toList());
    if (others.isEmpty()) {
      throw new ApiException(
          500,
          "illegal_state_exception",
          "There are no ingest nodes in this cluster, unable to forward request to an ingest node. Give one the [ingest] role in [node.roles]");
    }
    Collections.rotate(others, turn.getAndIncrement());
    return forward(new Job.Batch(jobs), others);
  }

  private CompletableFuture<List<Outcome>> forward(Job.Batch batch, List<Peer> peers) {
    return node.network()
        .ask(peers.getFirst().address(), batch, FORWARD_TIMEOUT)
        .exceptionallyCompose(failure ->
            peers.size() > 1
                ? forward(batch, peers.subList(1, peers.size()))
                : CompletableFuture.failedFuture(failure));
  }

  private CompletableFuture<List<Outcome>> runForwarded(List<Job> jobs) {
    var produced = new AtomicLong();
    LongConsumer reserve =
        bytes -> {
          if (produced.addAndGet(bytes) > maxForwardedBytes) {
            throw new IllegalArgumentException(
                "the documents outgrew the ingest node's memory; send fewer at once");
          }
        };
    long sourceBytes = jobs.stream().mapToLong(job -> job.source().length).sum();
    return forwarded.admit(
        sourceBytes,
        () -> Received.ifRoom("the documents", sourceBytes, () -> runHere(jobs, reserve)));
  }

  private CompletableFuture<List<Outcome>> runHere(List<Job> jobs, LongConsumer reserve) {
    return Futures.call(threads, () -> pipelines.run(node.state(), jobs, reserve));
  }

  @Override
  public void close() {
    threads.close();
  }
}
