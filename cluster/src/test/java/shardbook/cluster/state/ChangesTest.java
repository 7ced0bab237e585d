package shardbook.cluster.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static shardbook.cluster.Fixtures.mapping;
import static shardbook.cluster.Fixtures.settings;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import shardbook.index.mapping.Mapping;
import shardbook.index.settings.Settings;

class ChangesTest {
  private static final Alias PLAIN = new Alias(null);
  private static final Alias WRITE = new Alias(true);

  private ClusterState state = ClusterState.founding("cluster", Settings.EMPTY);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "", "Books", "a/b", "..", ".", "_a", "-a", "+a", "a b", "a*", "a,b", "a:b", "a#", "a\ud800"
      })
  void badNamesAreRefused(String name) {
    assertThatThrownBy(() -> create(name, "{}", "{}")).hasMessageStartingWith("Invalid index name");
  }

  @Test
  void aNameIsLimitedInBytes() {
    create("书".repeat(85), "{}", "{}");
    assertThatThrownBy(() -> create("书".repeat(86), "{}", "{}")).hasMessageContaining("258 > 255");
  }

  @Test
  void whatCouldNotBeStoredIsRefusedAsAChange() {
    create("a", "{}", "{}");
    assertThatThrownBy(() -> alias("a", "b\ud800", PLAIN)).hasMessageContaining("valid Unicode");
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.putObject("_meta").put("\ud800", 1);
    assertThatThrownBy(() -> Changes.putMapping(state, IndexSelector.ALL, Mapping.fromJson(json)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("valid Unicode");
  }

  @Test
  void indicesAndAliasesShareTheirNames() {
    create("a", "{}", "{}");
    alias("a", "b", PLAIN);
    assertThatThrownBy(() -> create("a", "{}", "{}")).hasMessageContaining("already exists");
    assertThatThrownBy(() -> create("b", "{}", "{}")).hasMessageContaining("exists as alias");
    assertThatThrownBy(() -> alias("a", "a", PLAIN)).hasMessageContaining("Invalid alias name");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'number_of_shards':3,'number_of_routing_shards':4} | {} | must be a multiple",
        "{'number_of_shards':3,'routing_partition_size':3} | {} | less than the number of routing",
        "{'number_of_shards':3,'routing_partition_size':2} | {} | must have routing required",
        "{'write.wait_for_active_shards':3} | {} | cannot be greater than",
        "{'number_of_shards':501} | {} | would add [1002] shards",
        "{'number_of_shard':1} | {} | unknown setting",
        "{} | {'properties':{'t':{'type':'text','analyzer':'nope'}}} | nope"
      })
  void anIndexThatCouldNotWorkIsNotCreated(String settings, String mapping, String message) {
    assertThatThrownBy(() -> create("a", settings, mapping)).hasMessageContaining(message);
  }

  @Test
  void replicasCountTowardsTheShardLimitButMayAlwaysBeLowered() {
    create("a", "{'number_of_shards':400}", "{}");
    assertThatThrownBy(() -> setReplicas(2)).hasMessageContaining("[800]/[1000]");
    var lowLimit = settings("{'cluster.max_shards_per_node':1}");
    state = Changes.updateClusterSettings(state, lowLimit, Settings.EMPTY);
    setReplicas(0);
    assertThat(state.readTarget("a").replicas()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "log-2,books | books log-2",
        "_all | books log-1 log-2",
        "*,-log-1 | books log-2",
        "*,-log*,log-2 | books log-2",
        "l*-*1 | log-1",
        "recent,log-2 | log-2",
        "rec* | log-2",
        "nothing*,books | books"
      })
  void expressionsAreReadFromLeftToRight(String expressions, String expected) {
    createLibrary();
    assertThat(state.select(IndexSelector.of(expressions.split(",", -1))))
        .extracting(IndexMetadata::name)
        .containsExactly(expected.split(" ", -1));
  }

  @Test
  void whatIsMissingIsAnErrorOnlyIfTheCallerSaysSo() {
    createLibrary();
    assertThatThrownBy(() -> state.select(IndexSelector.of("books", "-log-1")))
        .hasMessage("no such index [-log-1]");
    assertThat(state.select(new IndexSelector(List.of("gone", "books"), true, false))).hasSize(1);
    assertThatThrownBy(() -> state.select(new IndexSelector(List.of("gone"), true, false)))
        .hasMessage("no such index [gone]");
    assertThatThrownBy(() -> state.select(new IndexSelector(List.of("books", "z*"), true, false)))
        .hasMessage("no such index [z*]");
  }

  @Test
  void deletingNeedsTheRealName() {
    createLibrary();
    assertThatThrownBy(() -> delete("recent")).hasMessageContaining("matches an alias");
    assertThatThrownBy(() -> delete("log*")).hasMessageContaining("Wildcard expressions");
    var lenient = settings("{'action.destructive_requires_name':false}");
    state = Changes.updateClusterSettings(state, Settings.EMPTY, lenient);
    delete("rec*");
    assertThat(state.indices()).hasSize(3);
    delete("log*");
    assertThat(state.indices()).containsOnlyKeys("books");
    assertThat(state.graveyard()).containsExactly("uuid-log-1", "uuid-log-2");
  }

  @Test
  void anAliasOfSeveralIndicesWritesToTheChosenOne() {
    createLibrary();
    assertThat(state.writeTarget("recent").name()).isEqualTo("log-2");
    alias("log-1", "recent", PLAIN);
    assertThatThrownBy(() -> state.readTarget("recent")).hasMessageContaining("[log-1, log-2]");
    assertThatThrownBy(() -> state.writeTarget("recent")).hasMessageContaining("no write index");
    alias("log-1", "recent", WRITE);
    assertThatThrownBy(() -> alias("log-2", "recent", WRITE)).hasMessageContaining("more than one");
    var moveTheWriteIndex =
        List.of(
            new AliasAction.Add(IndexSelector.of("log-2"), "recent", WRITE),
            new AliasAction.Remove(IndexSelector.of("log-1"), "rec*", false));
    state = Changes.updateAliases(state, List.copyOf(moveTheWriteIndex));
    assertThat(state.writeTarget("recent").name()).isEqualTo("log-2");
    assertThatThrownBy(() -> Changes.updateAliases(state, List.of(moveTheWriteIndex.getLast())))
        .hasMessage("aliases [rec*] missing");
  }

  @Test
  void eachOfManyStepsSeesThoseBeforeIt() {
    create("a", "{}", "{}");
    create("gone", "{}", "{}");
    var steps = new ArrayList<AliasAction>();
    for (int i = 0; i < 20_000; i++) {
      steps.add(new AliasAction.Add(IndexSelector.of("a", "gone"), "tenant-" + i, PLAIN));
    }
    steps.add(new AliasAction.Remove(IndexSelector.of("a"), "tenant-7", true));
    steps.add(new AliasAction.RemoveIndex(IndexSelector.of("gone")));
    state = Changes.updateAliases(state, steps);
    assertThat(state.indices()).containsOnlyKeys("a");
    assertThat(state.indices().get("a").aliases()).hasSize(19_999).doesNotContainKey("tenant-7");
  }

  @Test
  void anUpdateCanKeepTheSettingsThatAreThere() {
    create("a", "{'refresh_interval':'7s'}", "{}");
    var changes = settings("{'refresh_interval':'9s','max_result_window':5}");
    state = Changes.updateSettings(state, IndexSelector.ALL, changes, true);
    assertThat(state.readTarget("a").settings().get("index.refresh_interval")).isEqualTo("7s");
    assertThat(state.readTarget("a").settings().get("index.max_result_window")).isEqualTo("5");
  }

  private void createLibrary() {
    List.of("books", "log-1", "log-2").forEach(name -> create(name, "{}", "{}"));
    alias("log-2", "recent", PLAIN);
  }

  private void create(String name, String settings, String mapping) {
    var wanted =
        new Change.CreateIndex(name, settings(settings), mapping(mapping), new TreeMap<>());
    state = Changes.createIndex(state, wanted, "uuid-" + name, 0);
  }

  private void delete(String expression) {
    state = Changes.deleteIndices(state, IndexSelector.of(expression));
  }

  private void setReplicas(int replicas) {
    var changes = settings("{'number_of_replicas':" + replicas + "}");
    state = Changes.updateSettings(state, IndexSelector.ALL, changes, false);
  }

  private void alias(String index, String name, Alias alias) {
    var add = new AliasAction.Add(IndexSelector.of(index), name, alias);
    state = Changes.updateAliases(state, List.of(add));
  }
}
