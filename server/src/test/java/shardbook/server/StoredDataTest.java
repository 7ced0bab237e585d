package shardbook.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import shardbook.query.Query;
import shardbook.query.library.SearchIndex;
import shardbook.translog.disk.NewerFormatException;

/// What one release stored, every later one opens; and none touches what a later one stored.
///
/// `-Dupdate` writes the fixture `unreleased.zip` again. A release copies it under its own number,
/// and that copy never changes. Nor does `segment-format-1.zip`, whose segments have the first
/// format.
class StoredDataTest {
  private static final Path FIXTURES = Path.of("src/test/fixtures").toAbsolutePath();
  private static final Path LATEST = FIXTURES.resolve("unreleased.zip");
  private static final int TRANSLOG_HEADER_BYTES = 4096;

  @TempDir Path directory;

  @BeforeAll
  static void update(@TempDir Path scratch) throws IOException {
    if (System.getProperty("update") != null) {
      Fixture.write(scratch, LATEST);
    }
  }

  static List<Path> fixtures() throws IOException {
    try (var all = Files.list(FIXTURES)) {
      return all.sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("fixtures")
  void storedDataGivesTheAnswersThatItGaveWhenItWasWritten(Path zip) throws IOException {
    Fixture.unzip(zip, directory);
    JsonNode answers = TestNode.parse(Files.readString(directory.resolve(Fixture.ANSWERS)));
    assertThat(answers).isNotEmpty();
    try (var node = new Fixture(directory)) {
      for (JsonNode row : answers) {
        assertThat(node.send(row.get(0).asText(), row.get(1).asText()))
            .as("%s %s", row.get(0), row.get(1))
            .isEqualTo(row.get(2));
      }
    }
    try (var library = SearchIndex.open(directory.resolve(Fixture.LIBRARY))) {
      assertThat(library.count(Query.match("text", "whale"))).isEqualTo(2);
    }
  }

  @Test
  void aNewerFormatInAnyFileIsRefusedByNameAndNothingIsTouched() throws IOException {
    Fixture.unzip(LATEST, directory);
    Files.delete(directory.resolve(Fixture.ANSWERS));
    Map<String, byte[]> sound = Fixture.filesIn(directory);
    assertThat(sound.keySet().stream().map(name -> name.replaceAll(".*[/.]", "")))
        .contains(
            "node", "term", "state", "annex", "annexes", "commit", "seg", "del", "log", "schema");
    for (String name : sound.keySet()) {
      Path file = directory.resolve(name);
      Files.write(file, newer(name, sound.get(name).clone()));
      Map<String, byte[]> before = Fixture.filesIn(directory);
      assertThatThrownBy(() -> open(name).close(), "opening with a newer %s", name)
          .isInstanceOf(NewerFormatException.class)
          .hasMessageContaining(file.toString())
          .hasMessageContaining(" 99");
      assertThat(Fixture.filesIn(directory)).containsExactlyEntriesOf(before);
      Files.write(file, sound.get(name));
    }
  }

  private AutoCloseable open(String name) throws IOException {
    return name.startsWith(Fixture.LIBRARY)
        ? SearchIndex.open(directory.resolve(Fixture.LIBRARY))
        : new Fixture(directory);
  }

  /// The same file in version 99, with a good checksum.
  private static byte[] newer(String name, byte[] file) {
    boolean little = name.endsWith(".seg") || name.endsWith(".del");
    int end = (name.endsWith(".log") ? TRANSLOG_HEADER_BYTES : file.length) - Integer.BYTES;
    var bytes =
        ByteBuffer.wrap(file).order(little ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
    bytes.putInt(4, 99);
    var checksum = new CRC32C();
    checksum.update(file, 0, end);
    return bytes.putInt(end, (int) checksum.getValue()).array();
  }
}
