package shardbook.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import shardbook.cluster.NodeSettings;
import shardbook.cluster.state.ClusterSettings;
import shardbook.index.settings.IndexSettings;
import shardbook.index.settings.Setting;
import shardbook.index.settings.SettingsCatalog;
import shardbook.server.HttpSettings;
import shardbook.server.host.ProcessSettings;

/// Holds the tables of the settings page to the declarations in the code.
class SettingsPageTest {
  private static final Path PAGE = Path.of("../book/reference/settings.md");

  private static final String HEADER =
      """
      | Setting | Type | Default | Dynamic | Meaning |
      | --- | --- | --- | --- | --- |
      """;

  private static final List<SettingsCatalog> TABLES =
      List.of(
          IndexSettings.CATALOG,
          SettingsCatalog.declaredIn(NodeSettings.class, HttpSettings.class, ProcessSettings.class),
          ClusterSettings.CATALOG);

  @Test
  void thePageListsExactlyWhatIsDeclared() throws IOException {
    var tables = TABLES.iterator();
    String expected =
        Pattern.compile(Pattern.quote(HEADER) + "(\\|.*\n)*")
            .matcher(Files.readString(PAGE))
            .replaceAll(_ -> Matcher.quoteReplacement(table(tables.next())));
    assertThat(tables).as("a table for each catalog").isExhausted();
    if (Boolean.getBoolean("update")) {
      Files.writeString(PAGE, expected);
    }
    assertThat(PAGE).as("run this test with -Dupdate to rewrite the tables").hasContent(expected);
  }

  /// A setting that no code reads would be accepted and do nothing. The one exception limits a part
  /// of a search that is always refused, so it holds whatever its value.
  @Test
  void everySettingIsRead() throws IOException {
    var source = new StringBuilder();
    for (String module : List.of("index", "query", "cluster", "server")) {
      try (var paths = Files.walk(Path.of("..", module, "src/main/java"))) {
        for (Path path : paths.filter(Files::isRegularFile).toList()) {
          source.append(Files.readString(path));
        }
      }
    }
    Map<String, Long> mentions =
        Pattern.compile("\\b[A-Z][A-Z_]+\\b")
            .matcher(source)
            .results()
            .collect(Collectors.groupingBy(MatchResult::group, Collectors.counting()));
    assertThat(Pattern.compile("static final Setting<.*> ([A-Z_]+) =").matcher(source).results())
        .map(declared -> declared.group(1))
        .filteredOn(name -> mentions.get(name) == 1)
        .containsExactly("MAX_SCRIPT_FIELDS");
  }

  private static String table(SettingsCatalog catalog) {
    return catalog.all().stream()
        .map(SettingsPageTest::row)
        .collect(Collectors.joining("", HEADER, ""));
  }

  private static String row(Setting<?> setting) {
    return "| `%s` | %s | %s | %s | %s |\n"
        .formatted(
            setting.key().endsWith(".") ? setting.key() + "*" : setting.key(),
            setting.limits().isEmpty() ? setting.type() : setting.type() + ": " + setting.limits(),
            setting.defaultValue().isEmpty() ? "" : "`" + setting.defaultValue() + "`",
            setting.dynamic() ? "yes" : "no",
            setting.description());
  }
}
