package shardbook.server.ingest.processors;

import static java.util.Map.entry;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import shardbook.server.ingest.IngestDocument;
import shardbook.server.ingest.Regex;
import shardbook.server.ingest.Run;
import shardbook.server.rest.Fields.Fault;

/// Cuts a line at the fixed texts between the keys of a pattern, such as `%{host} [%{time}]
/// %{rest}`.
final class Dissect {
  /// @param mark `+` appends to another key, `?` skips, and `*` names the field that `&` fills
  /// @param order of the parts of an appended key
  /// @param padded whether the delimiter may repeat
  private record Key(String mark, String name, int order, boolean padded, String delimiter) {}

  private static final Pattern KEY =
      Pattern.compile("([+?*&]?)([^}]*?)(?:/(\\d{1,4}))?(->)?}(.*)", Pattern.DOTALL);

  private final String pattern;
  private final String separator;
  private final String opening;
  private final List<Key> keys;

  /// The names that have a `+` somewhere. Their plain keys are parts too, wherever they stand.
  private final Set<String> appended;

  Dissect(String pattern, String separator) {
    String[] pieces = pattern.split("%\\{", -1);
    if (pieces.length < 2 || pattern.length() > Regex.MAX_SIZE) {
      throw Fault.PARSE.of(
          "a dissect [pattern] needs a %{key}, and at most " + Regex.MAX_SIZE + " characters");
    }
    this.pattern = pattern;
    this.separator = separator;
    this.opening = pieces[0];
    this.keys = Stream.of(pieces).skip(1).map(Dissect::key).toList();
    this.appended =
        keys.stream().filter(key -> key.mark().equals("+")).map(Key::name).collect(toSet());
  }

  private static Key key(String piece) {
    Matcher key = KEY.matcher(piece);
    if (!key.matches()) {
      throw Fault.PARSE.of("the key [%{" + piece + "] of a dissect [pattern] is not closed");
    }
    int order = key.group(3) == null ? 0 : Integer.parseInt(key.group(3));
    return new Key(key.group(1), key.group(2), order, key.group(4) != null, key.group(5));
  }

  /// The fields of a line, by name.
  Map<String, String> apply(String line, IngestDocument document) {
    List<Map.Entry<Key, String>> parts = cut(line, document.run());
    parts.sort(Comparator.comparingInt(part -> part.getKey().order()));
    var names = new HashMap<String, String>();
    parts.stream()
        .filter(part -> part.getKey().mark().equals("*"))
        .forEach(part -> names.put(part.getKey().name(), part.getValue()));
    var fields = new LinkedHashMap<String, String>();
    for (var part : parts) {
      String name = part.getKey().name();
      switch (name.isEmpty() ? "?" : part.getKey().mark()) {
        case "", "+" -> {
          document.spend(separator.length());
          fields.merge(
              name,
              part.getValue(),
              (first, next) -> appended.contains(name) ? first + separator + next : next);
        }
        case "&" -> fields.put(names.getOrDefault(name, name), part.getValue());
        default -> {}
      }
    }
    return fields;
  }

  private List<Map.Entry<Key, String>> cut(String line, Run run) {
    var parts = new ArrayList<Map.Entry<Key, String>>();
    int at = opening.length();
    for (Key key : keys) {
      String delimiter = key.delimiter();
      int end = delimiter.isEmpty() ? line.length() : at;
      for (; end <= line.length() && !line.startsWith(delimiter, end); end++) {
        run.step();
      }
      if (end > line.length() || !line.startsWith(opening)) {
        throw new IllegalArgumentException(
            "Unable to find match for dissect pattern: " + pattern + " against source: " + line);
      }
      parts.add(entry(key, line.substring(at, end)));
      at = end + delimiter.length();
      while (key.padded() && !delimiter.isEmpty() && line.startsWith(delimiter, at)) {
        at += delimiter.length();
      }
    }
    return parts;
  }
}
