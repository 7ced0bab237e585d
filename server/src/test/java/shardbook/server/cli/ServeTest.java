package shardbook.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import shardbook.server.Server;

@Timeout(120)
class ServeTest {
  @TempDir Path folder;

  private static void assertPlainFailure(Run run, String message) {
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).startsWith("shardbook: ").contains(message).hasLineCount(1);
  }

  private Run serveWith(String... settings) throws IOException {
    Path config = Files.writeString(folder.resolve("bad.yml"), String.join("\n", settings));
    return Run.of("serve", "--config", config, "-Ehttp.port=0", "-Epath.data=" + folder);
  }

  @Test
  void optionsWinOverTheFile() throws IOException {
    Path config = folder.resolve("node.yml");
    Files.writeString(
        config, "\uFEFFcluster:\r\n  name: whalers\r\nnode.name: ahab\r\nhttp.port: 0\r\n");
    try (var node =
        new Run.Background(
            "listening",
            "serve",
            "--config",
            config,
            "-E",
            "node.name=ishmael",
            "-E",
            "path.data=" + folder)) {
      var hello = new Client(URI.create(node.url())).get("/");
      assertThat(hello.path("cluster_name").asText()).isEqualTo("whalers");
      assertThat(hello.path("name").asText()).isEqualTo("ishmael");
    }
  }

  @Test
  void aTakenPortOrFolderGetsAPlainMessage() {
    String data = "-Epath.data=" + folder.resolve("one");
    try (var node = new Run.Background("listening", "serve", "-Ehttp.port=0", data)) {
      int port = URI.create(node.url()).getPort();
      assertPlainFailure(
          Run.of("serve", "-Ehttp.port=" + port, "-Epath.data=" + folder.resolve("two")),
          "cannot listen on port " + port);
      assertPlainFailure(Run.of("serve", "-Ehttp.port=0", data), "one is in use");
    }
    // Stopping freed the folder.
    new Run.Background("listening", "serve", "-Ehttp.port=0", data).close();
  }

  @Test
  void aNodeThatCannotStoreItsStateEndsWithAFailure() throws IOException {
    var node = new Run.Background("listening", "serve", "-Ehttp.port=0", "-Epath.data=" + folder);
    Files.createDirectories(folder.resolve("cluster.state.tmp/in-the-way"));
    var client = new Client(URI.create(node.url()));
    assertThatThrownBy(() -> client.call("PUT", "/books", Client.JSON.createObjectNode()))
        .isInstanceOf(IOException.class);
    assertPlainFailure(node.end(), "could not store the cluster state");
  }

  @Test
  void badSettingsGetAPlainMessage() throws IOException {
    assertPlainFailure(serveWith("clustr.name: x"), "[clustr.name] did you mean [cluster.name]");
    assertPlainFailure(serveWith("htp:", "  port: 1"), "did you mean [http.port]");
    assertPlainFailure(serveWith("path.log: x"), "did you mean [path.logs]");
    assertPlainFailure(serveWith("a: [1", "b: 2"), "is not valid YAML");
    assertPlainFailure(serveWith("node.name: a", "node.name: b"), "Duplicate");
    assertPlainFailure(serveWith("htp.port: 1", "---", "node.name: b"), "after a line of [---]");
    assertPlainFailure(serveWith("---", "htp.port: 1", "---"), "did you mean [http.port]");
    assertPlainFailure(serveWith("node.name=a"), "bad.yml: ");
    assertPlainFailure(Run.of("serve", "--config", folder.resolve("none.yml")), "does not exist");
  }

  /// The build passes over a rehearsal that fails, so nothing else would tell.
  @Test
  void theRehearsalRunsToItsEnd() {
    assertThat(Run.of("rehearse")).isEqualTo(new Run(0, "", ""));
  }

  @Test
  void helpAndVersion() {
    assertThat(Run.of("--version").out().strip()).isEqualTo("Shardbook " + Server.version());
    assertThat(Run.of("--help").out()).contains("demo", "serve", "load", "search", "inspect");
    assertThat(Run.of("load", "--help").out()).contains("--id").doesNotContain("bench");
    assertThat(Run.of().status()).isEqualTo(2);
    assertThat(Run.of("serv").status()).isEqualTo(2);
  }
}
