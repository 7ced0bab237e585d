package shardbook.server.ingest.processors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import shardbook.server.ingest.IngestDocument;
import shardbook.server.ingest.Regex;
import shardbook.server.ingest.processors.ValueProcessors.Kind;
import shardbook.server.rest.Fields.Fault;

/// Regular expressions built from named ones: `%{IP:client} %{NUMBER:bytes:int}`. They are written
/// out into one [Regex], with a group for each field.
public final class Grok {
  private record Capture(String field, Kind kind) {}

  /// `%{NAME:field:type}`, or the opening of a group with a name.
  private static final Pattern REFERENCE =
      Pattern.compile("%\\{(\\w++)(?::([^:{}]++))?(?::(\\w++))?}|\\(\\?P?<([\\w.@-]++)>");

  private static final int MAX_DEPTH = 20;
  private static final Map<String, Kind> TYPES =
      Map.of(
          "int",
          Kind.INTEGER,
          "long",
          Kind.LONG,
          "float",
          Kind.FLOAT,
          "double",
          Kind.DOUBLE,
          "boolean",
          Kind.BOOLEAN,
          "string",
          Kind.STRING);

  /// The names that every pattern may use.
  public static final SortedMap<String, String> BUILT_IN = readBuiltIn();

  private final Map<String, String> own;
  private final List<Capture> captures = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private final Regex regex;
  private final int traced;

  /// With `trace`, it notes which of the patterns matched.
  Grok(
      List<String> patterns,
      Map<String, String> own,
      boolean trace,
      Function<String, Regex> compiler) {
    this.own = own;
    traced = trace ? patterns.size() : 0;
    for (int i = 0; i < patterns.size(); i++) {
      text.append(i == 0 ? "" : "|").append(trace ? "(?P<p" + i + ">" : "(?:");
      expand(patterns.get(i), 0);
      text.append(')');
    }
    regex = compiler.apply(text.toString());
  }

  private static SortedMap<String, String> readBuiltIn() {
    try (InputStream in = requireNonNull(Grok.class.getResourceAsStream("grok.txt"))) {
      var all = new TreeMap<String, String>();
      new String(in.readAllBytes(), UTF_8)
          .lines()
          .map(line -> line.split(" ", 2))
          .forEach(line -> all.put(line[0], line[1]));
      return Collections.unmodifiableSortedMap(all);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void expand(String pattern, int depth) {
    if (depth > MAX_DEPTH || text.length() > Regex.MAX_SIZE) {
      throw Fault.PARSE.of(
          "the grok [patterns] refer to themselves, or are too long when written out");
    }
    int at = 0;
    for (Matcher reference = REFERENCE.matcher(pattern); reference.find(); at = reference.end()) {
      text.append(pattern, at, reference.start());
      if (reference.group(4) != null) {
        open(reference.group(4), null);
      } else {
        open(reference.group(2), reference.group(3));
        String name = reference.group(1);
        expand(known("pattern", name, own.containsKey(name) ? own : BUILT_IN), depth + 1);
        text.append(')');
      }
    }
    text.append(pattern, at, pattern.length());
  }

  private void open(@Nullable String field, @Nullable String type) {
    text.append(field == null ? "(?:" : "(?P<g" + captures.size() + ">");
    if (field != null) {
      captures.add(new Capture(field, type == null ? Kind.STRING : known("type", type, TYPES)));
    }
  }

  private static <T> T known(String what, String name, Map<String, T> choices) {
    return Optional.ofNullable(choices.get(name))
        .orElseThrow(() -> Fault.PARSE.of("grok has no " + what + " [" + name + "]"));
  }

  void apply(String line, IngestDocument document) {
    var match = regex.matcher(line, document);
    if (!match.find()) {
      throw new IllegalArgumentException(
          "Provided Grok expressions do not match field value: [" + line + "]");
    }
    for (int i = 0; i < traced; i++) {
      if (match.group("p" + i) != null) {
        document.set("_ingest._grok_match_index", TextNode.valueOf(Integer.toString(i)));
      }
    }
    for (int i = 0; i < captures.size(); i++) {
      String found = match.group("g" + i);
      if (found != null) {
        document.set(
            captures.get(i).field(), captures.get(i).kind().convert(TextNode.valueOf(found)));
      }
    }
  }
}
