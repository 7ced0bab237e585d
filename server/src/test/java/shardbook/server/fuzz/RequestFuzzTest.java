package shardbook.server.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import shardbook.cluster.read.ContextId;
import shardbook.cluster.state.ShardId;
import shardbook.index.settings.Settings;
import shardbook.server.Server;
import shardbook.server.fuzz.Line.Reply;

/// Good requests of every kind, each changed in a place or two. One that the node still takes is
/// changed again later, so the search works its way into combinations that nobody wrote down.
///
/// `-Drequests=N` makes it longer, and `-Dseed=N` tries others.
class RequestFuzzTest {
  private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 60));
  private static final Duration BRIEFLY = Duration.ofMillis(100);
  private static final int CHANGES_PER_NODE = 60;
  private static final int LONGEST_KEPT_BYTES = 1500;

  /// A change that was accepted may still leave an index that nothing can use.
  private static final List<Sample> AFTER_A_CHANGE =
      List.of(
          Sample.of(
              "PUT /books/_doc/6?pipeline=p&refresh {\"title\":\"A\",\"n\":1,\"now\":\"b\",\"year\":7}"),
          Sample.of("PUT /drafts/_doc/1 {\"title\":\"The Whale\",\"tag\":\"A\",\"year\":1}"),
          Sample.of("GET /*/_search?q=whale&lenient"),
          Sample.of("GET /_cluster/state"),
          Sample.of("DELETE /drafts"));

  private final Random random = new Random(Long.getLong("seed", 1851));
  private final Map<String, String> faults = new TreeMap<>();
  private final List<Sample> seeds = new ArrayList<>();
  private final List<Sample> taken = new ArrayList<>();
  private int sent;
  private int accepted;
  private Line line;

  @Test
  void badInputGetsAClearErrorAndNeverAServerErrorOrAHang(@TempDir Path folder) throws IOException {
    seeds.addAll(Sample.ofTheReference());
    // These have many more places to change.
    Collections.nCopies(4, Sample.in("seeds.txt")).forEach(seeds::addAll);
    seeds.removeIf(seed -> Words.DIALS.matcher(seed.text()).find());
    var mutator = new Mutator(random, new Words(), seeds);
    int wanted = Integer.getInteger("requests", 1500);
    while (sent < wanted) {
      var settings = Map.of("path.data", folder.resolve("" + sent).toString(), "http.port", "0");
      try (var server = Server.start(Settings.of(settings));
          var opened = new Line(server.uri())) {
        line = opened;
        for (Sample step : Sample.in("library.txt")) {
          assertThat(line.send(step, PATIENCE).status()).isEqualTo(200);
        }
        useUp(mutator, wanted);
      }
    }
    System.out.printf("%d requests, of which %d were accepted%n", sent, accepted);
    assertThat(String.join("\n", faults.values())).isEmpty();
    assertThat(accepted).as("requests that got past the parsers").isGreaterThan(sent / 10);
  }

  @Test
  void everySeedIsGoodAndRefusesAnUnknownParameterByName(@TempDir Path folder) throws IOException {
    var settings = Map.of("path.data", folder.toString(), "http.port", "0");
    try (var server = Server.start(Settings.of(settings));
        var opened = new Line(server.uri())) {
      var good = new ArrayList<>(Sample.in("library.txt"));
      good.addAll(Sample.in("seeds.txt"));
      for (Sample seed : good) {
        String more = (seed.url().contains("?") ? "&" : "?") + "colour=red";
        Reply refused = opened.send(seed.withUrl(seed.url() + more), PATIENCE);
        assertThat(refused.status() + refused.text()).startsWith("400").contains("[colour]");
        Reply reply = opened.send(seed, PATIENCE);
        assertThat(reply.status()).as(seed + reply.text()).isLessThan(300);
      }
    }
  }

  @Test
  void whatLongRunsHaveFoundStaysMended(@TempDir Path folder) throws IOException {
    var settings = Map.of("path.data", folder.toString(), "http.port", "0");
    try (var server = Server.start(Settings.of(settings));
        var opened = new Line(server.uri())) {
      line = opened;
      Sample.in("library.txt").forEach(step -> check(step, ""));
      Sample.in("found.txt").forEach(found -> check(found, ""));
      check(Sample.of("GET /_search {\"pit\":{\"id\":\"" + idOfAShardTooMany() + "\"}}"), "");
    }
    assertThat(faults.values()).isEmpty();
  }

  private String idOfAShardTooMany() throws IOException {
    Reply opened = line.send(Sample.of("POST /books/_pit?keep_alive=1m"), PATIENCE);
    var id =
        ContextId.decode(
            ContextId.Kind.POINT_IN_TIME, Verdict.read(opened.text()).path("id").asText());
    ContextId.Part part = id.parts().getFirst();
    var forged = new ContextId.Part(new ShardId("books", part.shard().uuid(), 99), part.runId());
    return new ContextId(id.kind(), id.holder(), id.key(), 0, List.of(part, forged)).encode();
  }

  /// Sends requests until they have left the node unfit for more.
  private void useUp(Mutator mutator, int wanted) throws IOException {
    for (int changes = 0; sent < wanted && changes < CHANGES_PER_NODE; sent++) {
      Sample sample = mutator.mutate(pick(mutator));
      sample = random.nextInt(5) == 0 ? mutator.mutate(sample) : sample;
      Reply reply = check(withIds(sample), "");
      if (reply == null || (reply.status() < 300 && !sample.onlyReads() && !isFitAfter(sample))) {
        sent++;
        return;
      }
      if (reply.status() < 300) {
        accepted++;
        changes += sample.onlyReads() ? 0 : 1;
        if (sample.body().length + sample.url().length() < LONGEST_KEPT_BYTES) {
          taken.add(sample);
        }
      }
    }
  }

  /// A change costs an fsync or several, and a hundred reads.
  private Sample pick(Mutator mutator) {
    Sample sample = mutator.any(taken.isEmpty() || random.nextBoolean() ? seeds : taken);
    return sample.onlyReads() || random.nextInt(4) == 0 ? sample : pick(mutator);
  }

  private Sample withIds(Sample sample) throws IOException {
    if (sample.text().contains("PIT")) {
      return withId(sample, "PIT", "POST /books/_pit?keep_alive=5s", "id");
    }
    return sample.text().contains("SCROLL")
        ? withId(sample, "SCROLL", "GET /books/_search?scroll=5s&size=1", "_scroll_id")
        : sample;
  }

  private Sample withId(Sample sample, String name, String opening, String key) throws IOException {
    var id =
        new StringBuilder(
            Verdict.read(line.send(Sample.of(opening), PATIENCE).text()).path(key).asText("none"));
    if (random.nextBoolean()) {
      id.setCharAt(random.nextInt(id.length()), (char) random.nextInt('A', 'Z'));
    }
    return sample.withBody(sample.text().replace(name, id));
  }

  private boolean isFitAfter(Sample change) {
    if (Verdict.mayWait(change)) {
      return false;
    }
    List<Reply> replies =
        AFTER_A_CHANGE.stream().map(each -> check(each, change + "\n  ")).toList();
    return !replies.contains(null) && replies.getFirst().status() < 300;
  }

  /// Null if no answer came.
  private Reply check(Sample sample, String before) {
    boolean mayWait = Verdict.mayWait(sample);
    try {
      Reply reply = line.send(sample, mayWait ? BRIEFLY : PATIENCE);
      Verdict.on(sample, reply).ifPresent(fault -> note(fault, before + sample));
      return reply;
    } catch (IOException e) {
      if (!(mayWait && e instanceof SocketTimeoutException)) {
        note(e + " at " + sample.url(), before + sample);
      }
      return null;
    }
  }

  /// Keeps the shortest request for each fault.
  private void note(String fault, String request) {
    String kind = fault.replaceAll("\\[[^\\[\\]{]*]|\\d+", "");
    faults.merge(
        kind.substring(0, Math.min(kind.length(), 90)),
        shortened(fault) + "\n  " + shortened(request),
        (old, now) -> now.length() < old.length() ? now : old);
  }

  private static String shortened(String text) {
    return text.replaceAll("(?s)(.{1,8}?)\\1{30,}+", "<$1 many times>");
  }
}
