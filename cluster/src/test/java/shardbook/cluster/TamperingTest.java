package shardbook.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static shardbook.cluster.Client.await;
import static shardbook.cluster.Fixtures.put;
import static shardbook.cluster.Fixtures.settings;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import shardbook.cluster.admin.Health;
import shardbook.cluster.shard.LocalCopy;
import shardbook.cluster.state.IndexSelector;
import shardbook.query.Query;
import shardbook.query.SearchRequest;

/// Another program changes a term in a running node's segment. The file still reads well, so a copy
/// that trusted it would simply find nothing.
class TamperingTest {
  private static final SearchRequest WHALES = SearchRequest.of(Query.term("text", "whale"));

  @TempDir Path folder;

  @Test
  void theOnlyCopyAnswersWithAnErrorThatNamesTheFile() throws Exception {
    try (Client a = start("a", "'discovery.type':'single-node'")) {
      fill(a, 0);
      tamper(a);
      assertThatThrownBy(() -> a.search("books", WHALES))
          .hasStackTraceContaining("_0.seg is corrupt");
    }
  }

  @Test
  void anotherCopyAnswersAndTheDamagedOneIsRebuilt() throws Exception {
    try (Client a = start("a", "'transport.port':0");
        Client b = start("b", "'transport.port':0," + seed(a))) {
      until(a, health -> health.members().dataNodes().size() == 2);
      fill(a, 1);
      LocalCopy damaged = tamper(a);
      for (Client client : List.of(a, a, b, b)) {
        assertThat(client.search("books", WHALES).total().value()).isOne();
      }
      assertThat(damaged.shard().failure()).isDone();
      until(
          a,
          health ->
              health.status() == Health.Status.GREEN
                  && a.node()
                          .state()
                          .routing(damaged.id())
                          .orElseThrow()
                          .copy(damaged.allocationId())
                      == null);
      assertThat(a.search("books", WHALES).total().value()).isOne();
    }
  }

  private static String seed(Client other) {
    return "'discovery.seed_hosts':'" + other.node().self().address() + "'";
  }

  private Client start(String name, String more) throws IOException {
    var all = settings("{" + more + "}").with("path.data", folder.resolve(name).toString());
    return new Client(Node.start(all));
  }

  private static void fill(Client client, int replicas) {
    client.create("books", "{'refresh_interval':-1,'number_of_replicas':" + replicas + "}");
    until(client, health -> health.status() == Health.Status.GREEN);
    client.write("books", put("1", "{'text':'WHALE'}"));
    client.refresh();
    assertThat(client.search("books", WHALES).total().value()).isOne();
  }

  private static LocalCopy tamper(Client client) throws Exception {
    LocalCopy copy = client.node().shards().copies().getFirst();
    Path file = copy.directory().resolve("_0.seg");
    FileTime written = Files.getLastModifiedTime(file);
    String changed = Files.readString(file, ISO_8859_1).replace("whale", "whole");
    // File times move in ticks, and this one has only just been written.
    while (Files.getLastModifiedTime(file).equals(written)) {
      Files.writeString(file, changed, ISO_8859_1, WRITE);
    }
    // The last look at the file holds good for a millisecond.
    Thread.sleep(2);
    return copy;
  }

  private static void until(Client client, Predicate<Health> wanted) {
    var health = client.node().health().await(IndexSelector.ALL, wanted, Duration.ofSeconds(55));
    assertThat(await(health).timedOut()).isFalse();
  }
}
