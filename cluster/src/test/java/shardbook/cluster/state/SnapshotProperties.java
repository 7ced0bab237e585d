package shardbook.cluster.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import shardbook.index.mapping.Mapping;
import shardbook.index.mapping.Schema;
import shardbook.index.settings.Settings;

/// A master stores a state without reading it back. One that nobody could read would stop every
/// other node at once, and the master at its next start.
class SnapshotProperties {
  @Property(tries = 100)
  void whatCanBeStoredComesBack(@ForAll("texts") List<String> texts) {
    ClusterState state = stateWith(texts);
    if (texts.stream().allMatch(UTF_8.newEncoder()::canEncode)) {
      assertComesBack(state);
    } else {
      assertThatThrownBy(() -> new Snapshots().encode(state)).hasMessageEndingWith("valid Unicode");
    }
  }

  @Example
  void soDoNamesThatShareAHash() {
    List<String> names =
        IntStream.range(1024, 2048)
            .mapToObj(n -> Integer.toBinaryString(n).replace("0", "Ab").replace("1", "BA"))
            .toList();
    assertComesBack(stateWith(names));
  }

  @Example
  void soDoesAnIndexWhoseNameWouldNowBeRefused() {
    Schema schema = Schema.of(Settings.EMPTY, Mapping.EMPTY);
    var index =
        new IndexMetadata(
            "a\ud800", "uuid", 0, schema, new TreeMap<>(), List.of(ShardRouting.NEW), false);
    ClusterState state = ClusterState.founding("cluster", Settings.EMPTY).with(List.of(index));
    ClusterState read = new Snapshots().decode(new Snapshots().encode(state));
    assertThat(read.indices()).containsOnlyKeys("a\ud800");
  }

  @Provide
  Arbitrary<List<String>> texts() {
    return Arbitraries.of("a", "\"", "\\", "\0", "书", "🐳", "\ud83d", "k".repeat(30_000))
        .list()
        .ofMaxSize(4)
        .map(pieces -> String.join("", pieces))
        .list()
        .ofMaxSize(3);
  }

  private static void assertComesBack(ClusterState state) {
    ClusterState read = new Snapshots().decode(new Snapshots().encode(state));
    assertThat(read.settings()).isEqualTo(state.settings());
    assertThat(read.attachments()).isEqualTo(state.attachments());
    IndexMetadata before = state.readTarget("books");
    IndexMetadata after = read.readTarget("books");
    assertThat(after.aliases()).isEqualTo(before.aliases());
    assertThat(after.settings()).isEqualTo(before.settings());
    assertThat(after.mapping()).isEqualTo(before.mapping());
  }

  /// Each text is a key and a value in every part of the state that users write.
  private static ClusterState stateWith(List<String> texts) {
    ClusterState state = ClusterState.founding("cluster", Settings.EMPTY);
    ObjectNode mapping = JsonNodeFactory.instance.objectNode();
    ObjectNode pairs = mapping.putObject("_meta");
    var aliases = new TreeMap<String, Alias>();
    for (String text : texts) {
      pairs.put(text, text);
      aliases.put(text, new Alias(null, text + "\ud83d", text, List.of(text), null));
      state = state.attaching("templates", text, text);
    }
    Settings settings = Settings.fromJson(pairs);
    Schema schema = Schema.of(settings, Mapping.fromJson(mapping));
    var index =
        new IndexMetadata("books", "uuid", 0, schema, aliases, List.of(ShardRouting.NEW), false);
    return state.with(List.of(index)).with(new ClusterSettings(Settings.EMPTY, settings, settings));
  }
}
