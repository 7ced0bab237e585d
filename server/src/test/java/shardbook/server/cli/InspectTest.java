package shardbook.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import shardbook.index.settings.Settings;
import shardbook.index.shard.LoggedWrite;
import shardbook.server.Server;

class InspectTest {
  @TempDir static Path root;
  private static Path data;

  /// A copy of a node's files, as a kill would leave them: a commit, and a write only in the log.
  @BeforeAll
  static void writeSomeData() throws IOException {
    Path live = root.resolve("live");
    data = root.resolve("copy");
    try (var server =
        Server.start(Settings.of(Map.of("path.data", live.toString(), "http.port", 0)))) {
      var client = new Client(server.uri());
      for (int id = 0; id < 20; id++) {
        client.send("PUT", "/sea/_doc/" + id, "{\"text\":\"whale\"}".getBytes(UTF_8));
      }
      client.get("/sea/_flush");
      client.send("DELETE", "/sea/_doc/3", new byte[0]);
      client.get("/sea/_flush");
      client.send("PUT", "/sea/_doc/late", "{\"text\":\"squid\"}".getBytes(UTF_8));
      for (Path file : filesIn(live)) {
        Path copy = data.resolve(live.relativize(file));
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
      }
    }
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (var paths = Files.walk(folder)) {
      return paths.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private static Path fileEnding(String suffix) throws IOException {
    return filesIn(data).stream()
        .filter(file -> file.toString().endsWith(suffix))
        .findFirst()
        .orElseThrow();
  }

  private static List<Path> filesWithContent() throws IOException {
    return filesIn(data).stream().filter(file -> !file.toString().endsWith(".lock")).toList();
  }

  private static String explained(Path path) {
    Run run = Run.of("inspect", path);
    assertThat(run.status()).as(run.toString()).isZero();
    return run.out();
  }

  private static Map<Path, Object> modificationTimes() throws IOException {
    var times = new TreeMap<Path, Object>();
    for (Path file : filesIn(data)) {
      times.put(file, Files.getLastModifiedTime(file));
    }
    return times;
  }

  @Test
  void aNoOpIsNotShownAsADelete() {
    assertThat(FileInspector.describe(new LoggedWrite("", null, 1, null, null))).isEqualTo("no-op");
    assertThat(FileInspector.describe(new LoggedWrite("a", null, 2, null, null)))
        .isEqualTo("delete [a], version 2");
  }

  @Test
  void explainsEachKindOfPathAndChangesNothing() throws IOException {
    var before = modificationTimes();
    assertThat(explained(data)).contains("shard 0 of sea", "1 deleted document", "No damage");
    assertThat(explained(fileEnding("commit").getParent())).contains("up to operation 20");
    assertThat(explained(fileEnding("commit"))).contains(".seg: ", "1 deleted");
    assertThat(explained(fileEnding(".seg"))).contains("documents", "text.keyword");
    assertThat(explained(fileEnding(".del"))).contains("1 deleted document: ");
    assertThat(explained(fileEnding(".log"))).contains("21: index [late], version 1");
    assertThat(explained(fileEnding(".log").getParent())).contains("synced operations 21 to 21");
    assertThat(modificationTimes()).isEqualTo(before);
  }

  @Test
  void aFlippedByteInAnyFileIsFound() throws IOException {
    assertThat(filesWithContent()).hasSizeGreaterThanOrEqualTo(6);
    for (Path file : filesWithContent()) {
      byte[] good = Files.readAllBytes(file);
      byte[] bad = good.clone();
      bad[bad.length - 7] ^= 1;
      Files.write(file, bad);
      List<Run> runs = List.of(Run.of("inspect", file), Run.of("inspect", data));
      Files.write(file, good);
      for (Run run : runs) {
        assertThat(run.status()).as("%s: %s", file, run).isEqualTo(1);
        assertThat(run.out()).contains("FAULT", file.getFileName().toString(), "Found 1 fault.");
      }
    }
  }

  @Test
  void anyMissingFileIsFound() throws IOException {
    for (Path file : filesWithContent()) {
      Path away = Files.move(file, root.resolve("away"));
      Run run = Run.of("inspect", data);
      Files.move(away, file);
      assertThat(run.status()).as("%s: %s", file, run).isEqualTo(1);
      assertThat(run.out()).contains("FAULT");
    }
  }

  @Test
  void aPathOfNoKnownKindIsWrongUsage() {
    assertThat(Run.of("inspect", root).status()).isEqualTo(2);
    assertThat(Run.of("inspect", root.resolve("typo")).err()).contains("does not exist");
  }
}
