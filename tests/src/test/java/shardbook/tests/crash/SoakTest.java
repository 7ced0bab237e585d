package shardbook.tests.crash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import shardbook.tests.processes.NodeProcess;
import shardbook.tests.processes.ProcessCluster;

/// With `-Dsoak=30`, that many minutes of writes, searches, scrolls and restarts on three nodes.
///
/// The writers keep to a fixed set of ids, so the data stops growing and whatever still grows is a
/// leak. A restart would hide one, so node `a` lives throughout, and is the one measured.
@EnabledIfSystemProperty(named = "soak", matches = "\\d+")
class SoakTest {
  private static final Duration ROUND = Duration.ofMinutes(1);
  private static final int BULK_SIZE = 20;
  private static final int IDS_PER_WRITER = 4000;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private final List<Writer> writers =
      IntStream.range(0, 4)
          .mapToObj(n -> new Writer(n, Load.INDICES.get(n % 2), BULK_SIZE, IDS_PER_WRITER))
          .toList();
  private final Browser browser = new Browser();
  private final Queue<Object> failures = new ConcurrentLinkedQueue<>();
  private final List<Map<Footprint, Double>> footprints = new ArrayList<>();
  private long writes;
  private long reads;

  @Test
  void noAcknowledgedWriteIsLostAndNothingLeaks() throws Exception {
    try (var cluster = new ProcessCluster(folder, Footprint.JVM, null)) {
      cluster.start(ProcessCluster.FOUNDERS);
      cluster.awaitGreen();
      Load.createIndices(cluster, "512kb");
      long start = System.nanoTime();
      for (int round = 0; round < Integer.getInteger("soak"); round++) {
        runRound(cluster, round, start + (round + 1) * ROUND.toNanos());
        checkWrites(cluster);
        footprints.add(Footprint.of(cluster.node("a"), folder.resolve("a")));
        IO.println(
            "%d: %,d writes, %,d reads, %,d failures, %s"
                .formatted(round + 1, writes, reads, failures.size(), footprints.getLast()));
      }
      Copies.awaitEqual(cluster);
    }
    checkLevel();
  }

  /// Restarts `b` or `c` under load: two rounds by SIGKILL, then two by SIGTERM.
  private void runRound(ProcessCluster cluster, int round, long end) throws Exception {
    try (var writing = new Clients(cluster, Duration.ofMillis(250));
        var reading = new Clients(cluster, Duration.ofMillis(150))) {
      writers.forEach(writer -> writing.repeat(node -> writer.write(node, ROUND), failures));
      reading.repeat(browser::browse, failures);
      writing.awaitProgress(20);
      String victim = cluster.allBut("a").get(round % 2);
      if (round % 4 < 2) {
        cluster.node(victim).kill();
      } else {
        cluster.node(victim).stop();
      }
      writing.awaitProgress(5);
      cluster.start(List.of(victim));
      writing.awaitProgress(20);
      Thread.sleep(Duration.ofNanos(end - System.nanoTime()));
      writing.stop();
      reading.stop();
      writing.checkReplies();
      writes += BULK_SIZE * writing.successes().stream().mapToLong(Integer::longValue).sum();
      reads += reading.successes().getFirst();
    }
    // A scroll may get a 404, having lost its context with the node.
    assertThat(failures).noneMatch(f -> f instanceof NodeProcess.ErrorReply e && e.status() == 500);
  }

  private void checkWrites(ProcessCluster cluster) throws Exception {
    NodeProcess node = cluster.node("a");
    Browser.tidy(node);
    cluster.awaitGreen();
    node.call("POST", "/_refresh", "");
    for (Writer writer : writers) {
      writer.checkNothingIsLost(node);
    }
  }

  /// The first third of the run fills indices and caches. The last must be no higher than the
  /// second.
  private void checkLevel() {
    assertThat(footprints).as("a round for each third").hasSizeGreaterThanOrEqualTo(3);
    assertSoftly(softly -> {
      for (Footprint kind : Footprint.values()) {
        IO.println(
            "| %s | %.1f | %.1f | %.1f |"
                .formatted(kind.title, median(kind, 0), median(kind, 1), median(kind, 2)));
        softly
            .assertThat(median(kind, 2))
            .as(kind.title)
            .isLessThanOrEqualTo(median(kind, 1) + kind.slack);
      }
    });
  }

  private double median(Footprint kind, int third) {
    int rounds = footprints.size();
    var part = footprints.subList(third * rounds / 3, (third + 1) * rounds / 3);
    return part.stream().map(all -> all.get(kind)).sorted().toList().get(part.size() / 2);
  }
}
