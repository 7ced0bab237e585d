package shardbook.server.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// The names that the parsers know. Those that one source file mentions mostly belong in the same
/// part of a request, and make one line of `words.txt`.
///
/// The list is kept, so that a seed sends the same requests after an edit of the source. `-Dwords`
/// draws it from the source again, which brings in new options without anyone listing them.
final class Words {
  private static final Path LIST = Sample.OWN.resolve("words.txt");
  private static final List<String> FOLDERS =
      List.of(
          "src/main/java/shardbook/server",
          "../index/src/main/java/shardbook/index",
          "../cluster/src/main/java/shardbook/cluster/state");

  /// A string that could be a name, or a constant of an enum.
  private static final Pattern WORD =
      Pattern.compile("\"(_?[a-z][a-z0-9_.]+)\"|(?m)^ +([A-Z][A-Z_]+)[,;(]");

  /// With these, a node would dial an address that the test has made up.
  static final Pattern DIALS = Pattern.compile("remote|seed|proxy|discovery|host");

  private final List<List<String>> files = new ArrayList<>();
  private final Map<String, List<List<String>>> filesByWord = new HashMap<>();

  Words() throws IOException {
    if (System.getProperty("words") != null) {
      Files.write(LIST, inTheSource());
    }
    for (String line : Files.readAllLines(LIST)) {
      List<String> words = List.of(line.split(" "));
      files.add(words);
      words.forEach(word -> filesByWord.computeIfAbsent(word, _ -> new ArrayList<>()).add(words));
    }
  }

  private static Set<String> inTheSource() throws IOException {
    var lines = new TreeSet<String>();
    for (String folder : FOLDERS) {
      try (var paths = Files.walk(Path.of(folder))) {
        for (Path path : paths.filter(Files::isRegularFile).toList()) {
          lines.add(wordsOf(Files.readString(path)));
        }
      }
    }
    lines.removeIf(line -> !line.contains(" "));
    return lines;
  }

  private static String wordsOf(String source) {
    return WORD.matcher(source)
        .results()
        .map(m -> m.group(1) != null ? m.group(1) : m.group(2).toLowerCase(Locale.ROOT))
        .filter(DIALS.asPredicate().negate())
        .distinct()
        .collect(Collectors.joining(" "));
  }

  /// A word from a file that has this one, and mostly from close to it.
  String near(String word, Random random) {
    List<List<String>> candidates = filesByWord.getOrDefault(word, files);
    List<String> file = candidates.get(random.nextInt(candidates.size()));
    int reach = random.nextBoolean() ? 6 : file.size();
    int at = file.indexOf(word) + random.nextInt(-reach, reach + 1);
    return file.get(Math.floorMod(at, file.size()));
  }
}
