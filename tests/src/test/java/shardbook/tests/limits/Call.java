package shardbook.tests.limits;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import shardbook.tests.processes.NodeProcess;

/// A request for a node with a small heap. JSON is written here with `'` for `"`.
record Call(String line, byte[] body, String encoding) {
  /// The least heap that a node does not warn of. One that runs out of it ends, and fails the test.
  static final List<String> SMALL_HEAP =
      List.of("-Xmx128m", "-XX:+ExitOnOutOfMemoryError", "-XX:+UseG1GC", "-XX:TieredStopAtLevel=1");

  private static final Duration TIME_CAP = Duration.ofMinutes(1);
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  record Reply(int status, String text) {
    Reply isWhole() {
      assertThat(status < 300 && !hasFailures()).as(this::toString).isTrue();
      return this;
    }

    void isRefused(int wanted, String named) {
      assertThat(status == wanted && text.contains(named))
          .as("%d naming %s, and not %s", wanted, named, this)
          .isTrue();
    }

    /// An item of a bulk, or a shard, can fail inside a 200.
    boolean hasFailures() {
      return text.contains("_exception\"");
    }

    @Override
    public String toString() {
      int from = Math.max(0, text.indexOf("_exception\"") - 60);
      return status + " " + text.substring(from, Math.min(text.length(), from + 700));
    }
  }

  static Call of(String line) {
    return of(line, "");
  }

  static Call of(String line, String json) {
    return new Call(line, json.replace('\'', '"').getBytes(UTF_8), "identity");
  }

  static String each(int count, String separator, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
  }

  static String nested(int depth, String open, String core, String close) {
    return open.repeat(depth) + core + close.repeat(depth);
  }

  Call gzipped() {
    var packed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(packed)) {
      out.write(body);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Call(line, packed.toByteArray(), "gzip");
  }

  Reply to(NodeProcess node) {
    String[] parts = line.split(" ", 2);
    var request =
        HttpRequest.newBuilder(node.uri().resolve(parts[1]))
            .timeout(TIME_CAP)
            .headers("Content-Type", "application/json", "Content-Encoding", encoding)
            .method(parts[0], HttpRequest.BodyPublishers.ofByteArray(body));
    try {
      var response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
      return new Reply(response.statusCode(), response.body());
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(toString(), e);
    }
  }

  @Override
  public String toString() {
    return line.substring(0, Math.min(line.length(), 60));
  }
}
