package shardbook.tests.load;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import shardbook.tests.remote.RemoteIndex;

/// One server, with an index that was made for the race and goes when this is closed.
final class Contender implements Closeable {
  private static final Duration GLANCE = Duration.ofMillis(40);
  private static final int MOST_GLANCES = 250;

  final URI uri;
  final RemoteIndex index;
  final Clients clients;
  private final List<ProcessHandle> processes;

  /// Something to time. It returns the nanoseconds that each of its requests took.
  interface Work {
    long[] run() throws IOException;
  }

  Contender(URI uri, String indexName, int shards) throws IOException {
    this.uri = uri;
    index = new RemoteIndex(uri, indexName, definition(shards));
    clients = new Clients(uri);
    processes =
        nodes("process").stream()
            .flatMap(node -> ProcessHandle.of(node.at("/process/id").asLong(-1)).stream())
            // A node inside this process would be charged for the client too.
            .filter(process -> !process.equals(ProcessHandle.current()))
            .toList();
  }

  /// The same for every server. Requests come round again, so a cache would be all that is timed.
  private static String definition(int shards) {
    return """
    {"settings": {"number_of_shards": %d, "number_of_replicas": 0, "refresh_interval": "-1",
      "translog.durability": "request",
      "requests.cache.enable": false, "queries.cache.enabled": false},
     "mappings": {"properties": {"text": {"type": "text"}, "words": {"type": "long"},
      "number": {"type": "long"}, "source": {"type": "keyword"},
      "prefix": {"type": "keyword"}, "title": {"type": "keyword"}}}}\
    """
        .formatted(shards);
  }

  int nodeCount() throws IOException {
    return nodes("process").size();
  }

  long heapBytes() throws IOException {
    return nodes("jvm").stream().mapToLong(n -> n.at("/jvm/mem/heap_max_in_bytes").asLong()).sum();
  }

  private List<JsonNode> nodes(String section) throws IOException {
    return index.require("GET", "/_nodes/" + section, null).path("nodes").valueStream().toList();
  }

  /// Times the work, and then lets the server finish what the work left it to do, such as compiling
  /// and collecting garbage. That would otherwise be done in the other server's turn.
  Turn time(Work work) throws IOException {
    long usedBefore = processorNanos();
    long start = System.nanoTime();
    long[] latencies = work.run();
    long elapsed = System.nanoTime() - start;
    long usedMeanwhile = processorNanos() - usedBefore;
    awaitQuiet();
    return new Turn(latencies, elapsed, usedMeanwhile, processorNanos() - usedBefore);
  }

  private void awaitQuiet() {
    for (int i = 0; i < MOST_GLANCES && !processes.isEmpty(); i++) {
      long before = processorNanos();
      LockSupport.parkNanos(GLANCE.toNanos());
      if (processorNanos() - before <= GLANCE.toNanos() / 4) {
        return;
      }
    }
  }

  /// A throttled merge sleeps, so it could pass for quiet.
  void awaitMerges() throws IOException {
    while (statistic("merge", "/merges/current") > 0) {
      LockSupport.parkNanos(GLANCE.toNanos());
    }
    awaitQuiet();
  }

  long statistic(String section, String pointer) throws IOException {
    return index.require("GET", "_stats/" + section, null).at("/_all/primaries" + pointer).asLong();
  }

  void refreshEverySecond() throws IOException {
    index.require("PUT", "_settings", "{\"index.refresh_interval\": \"1s\"}");
  }

  void requireDocuments(long expected) throws IOException {
    index.refresh();
    long found = index.require("GET", "_count", null).path("count").asLong();
    if (found != expected) {
      throw new IOException("%s took %d documents and has %d".formatted(uri, expected, found));
    }
  }

  JsonNode answer(Call call) throws IOException {
    return index.require(call.method(), call.path(), call.bodyText());
  }

  private long processorNanos() {
    return processes.stream()
        .mapToLong(p -> p.info().totalCpuDuration().orElse(Duration.ZERO).toNanos())
        .sum();
  }

  @Override
  public void close() throws IOException {
    try (index) {
      clients.close();
    }
  }
}
