package shardbook.index.mapping;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static shardbook.index.mapping.Fixtures.NO_OPTIONS;
import static shardbook.index.mapping.Fixtures.field;
import static shardbook.index.mapping.Fixtures.mapping;
import static shardbook.index.mapping.Fixtures.numeric;
import static shardbook.index.mapping.Fixtures.schema;

import java.time.Instant;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import shardbook.index.settings.Settings;

class SchemaTest {
  @Test
  void aTypeNameAroundTheMappingIsTakenOff() {
    assertThat(mapping("{'doc': {'_routing': {'required': true}}}").routingRequired()).isTrue();
    assertThat(mapping("{'_doc': {}}")).isEqualTo(Mapping.EMPTY);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{'_all': {'enabled': false}} | _all",
        "{'runtime': {}} | runtime",
        "{'dynamic': 'runtime'} | runtime",
        "{'_source': {'excludes': ['a']}} | excludes",
        "{'properties': {'f': {'type': 'nested'}}} | nested",
        "{'properties': {'f': {'type': 'text', 'norms': false}}} | norms",
        "{'properties': {'f': {'type': 'scaled_float'}}} | scaling_factor",
        "{'properties': {'f': {'type': 'byte', 'null_value': 300}}} | 300",
        "{'properties': {'f': {'type': 'date', 'format': 'yyyy QQQ'}}} | letter: Q",
        "{'dynamic_date_formats': ['epoch_millis']} | epoch_millis",
        "{'dynamic_templates': [{'t': {'match_pattern': 'regex', 'mapping': {}}}]} | match_pattern",
        "{'dynamic_templates': [{'t': {'mapping': {'analyzer': 'nope'}}}]} | analyzer"
      })
  void whatWouldNotWorkIsRefusedByName(String json, String named) {
    assertThatThrownBy(() -> schema(json))
        .isInstanceOf(InvalidMappingException.class)
        .hasMessageContaining(named);
  }

  @Test
  void metadataTooDeepToBeReadBackIsRefused() {
    String deep = "{'_meta':" + "{'a':".repeat(998) + "1" + "}".repeat(999);
    assertThatThrownBy(() -> mapping(deep)).hasMessageContaining("[_meta] is over the limit");
  }

  @Test
  void aSmallMappingCannotAskForEndlessWork() {
    assertThatThrownBy(() -> field("{'type': 'date', 'format': '" + "[".repeat(50_000) + "y'}"))
        .hasMessageContaining("limit of 1000 characters");
    String chain =
        IntStream.range(0, 1001).mapToObj(i -> "'" + i + "': " + (i + 1)).collect(joining(","));
    assertThatThrownBy(() -> field("{'type': 'join', 'relations': {" + chain + "}}"))
        .hasMessageContaining("limit of 1000 kinds");
    String echo = "{'meta': {'m': '" + "{name}".repeat(500) + "'}}";
    Schema echoing = schema("{'dynamic_templates': [{'t': {'mapping': " + echo + "}}]}");
    assertThat(Fixtures.indexed(echoing, "{'a': 1}")).containsExactly("a#1");
    assertThatThrownBy(() -> Fixtures.parse(echoing, "{'" + "a".repeat(100) + "': 1}"))
        .hasMessageContaining("limit of 10000 characters");
  }

  @ParameterizedTest
  @MethodSource("mappingsOverALimit")
  void aMappingThatIsOlderThanALimitStillOpensAndGrows(String json) {
    assertThatThrownBy(() -> schema(json)).hasMessageContaining("over the limit");

    Schema stored = Schema.of(Settings.EMPTY, Mapping.fromBytes(mapping(json).toBytes()));
    assertThat(stored.merge(mapping(json))).isSameAs(stored);
    Schema grown = stored.merge(mapping("{'properties': {'a': {'type': 'long'}}}"));
    assertThat(Fixtures.indexed(grown, "{'a': 1, 'b': 2}")).containsExactly("a#1", "b#2");
  }

  static Stream<String> mappingsOverALimit() {
    String format = "'" + "yyyy||".repeat(200) + "yyyy'";
    String date = "{'type': 'date', 'format': " + format + "}";
    String kinds = IntStream.range(0, 1001).mapToObj(i -> "'" + i + "'").collect(joining(","));
    String wordy = "{'meta': {'m': '" + "m".repeat(10_000) + "'}}";
    return Stream.of(
        "{'properties': {'f': " + date + "}}",
        "{'dynamic_date_formats': [" + format + "]}",
        "{'properties': {'f': {'type': 'join', 'relations': {'p': [" + kinds + "]}}}}",
        "{'dynamic_templates': [{'t': {'match': 'f', 'mapping': " + date + "}}]}",
        "{'dynamic_templates': [{'t': {'match': 'f', 'mapping': " + wordy + "}}]}");
  }

  @Test
  void limitsApplyToWhatIsAddedButNotToWhatIsThere() {
    String two = "{'properties': {'a.b': {'type': 'long'}}}";
    assertThatThrownBy(() -> schema("{'index.mapping.total_fields.limit': 1}", two))
        .hasMessage("Limit of total fields [1] has been exceeded");
    assertThatThrownBy(() -> schema("{'index.mapping.depth.limit': 1}", two))
        .hasMessage("Limit of mapping depth [1] has been exceeded due to object field [a]");
    Schema replaying = schema("{'index.mapping.depth.limit': 1}", "{}").with(mapping(two));
    assertThat(Fixtures.indexed(replaying, "{'a': {'b': 1}}")).containsExactly("a.b#1");
  }

  @Test
  void anObjectStaysDisabled() {
    Mapping enabling = mapping("{'properties': {'f': {'enabled': true}}}");
    assertThatThrownBy(() -> field("{'enabled': false}").merge(enabling))
        .hasMessageContaining("Cannot update parameter [enabled] from [false] to [true]");
  }

  @Test
  void aSearchUsesTheMostSpecificAnalyzer() {
    Schema schema =
        schema(
            "{'index.analysis.analyzer.default_search.type': 'keyword'}",
            "{'properties': {'a': {'type': 'text'}, 'b': {'type': 'text', 'analyzer': 'simple'},"
                + " 'c': {'type': 'text', 'analyzer': 'simple', 'search_analyzer': 'stop'}}}");
    assertThat(schema.fields())
        .map(field ->
            ((FieldType.Text) field.type())
                .searchAnalyzer().analyze("The Sea").stream()
                    .map(token -> token.term())
                    .toList()
                    .toString())
        .containsExactly("[The Sea]", "[the, sea]", "[sea]");
  }

  @Test
  void scaledFloatsRoundAValueButNotABound() {
    var cents =
        (FieldType.Numeric)
            field("{'type': 'scaled_float', 'scaling_factor': 100}").field("f").type();
    assertThat(cents.encode(0.29)).isEqualTo(29);
    assertThat(cents.sortValue(29)).isEqualTo(0.29);
    assertThat(cents.range(0.291, true, 0.291, true, NO_OPTIONS)).isEqualTo(new LongRange(29, 29));
    assertThat(cents.range(0.101, true, 0.29, true, NO_OPTIONS)).isEqualTo(new LongRange(11, 29));
  }

  @Test
  void nowIsTheQuerysAndANumberIsMilliseconds() {
    var options = new DateOptions(new Now(millis("2020-03-10T15:00:00Z")), null, "+01:00");
    assertThat(numeric("date").range("now-1d/d", false, "now", false, options))
        .isEqualTo(new LongRange(millis("2020-03-09T23:00:00Z"), options.now().millis() - 1));
    assertThat(numeric("date").range(2020, true, 1.6e12, true, NO_OPTIONS))
        .isEqualTo(new LongRange(2020, 1_600_000_000_000L));
  }

  @Test
  void datePatternsAreReadAsTheirWritersMeant() {
    long day = millis("2021-03-15T00:00:00Z");
    assertThat(new DateField(DateFormat.of("YYYY-MM-dd")).encode("2021-03-15")).isEqualTo(day);
    assertThat(new DateField(DateFormat.of("dd/MM/yyyy||MM/dd/yyyy")).encode("03/15/2021"))
        .isEqualTo(day);
  }

  private static long millis(String instant) {
    return Instant.parse(instant).toEpochMilli();
  }
}
