package shardbook.index.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Finds again, in a stored source, the values that some fields were given.
///
/// A field's values need not stand under its own name: a multi-field has those of its parent, and
/// the target of `copy_to` those of every field that copies to it. One pass finds them all.
public final class SourceReader {
  /// What one source holds, by field, in the order of the source.
  ///
  /// @param accepted strings as they were indexed, and numbers as the `Long` that a column holds
  /// @param ignored what the index skipped, by `ignore_above` or `ignore_malformed`
  /// @param unmapped what stands under names that the mapping lacks
  public record Values(
      Map<String, List<Object>> accepted,
      Map<String, List<Object>> ignored,
      Map<String, List<Object>> unmapped) {}

  private final Schema schema;
  private final Predicate<String> wantsUnmapped;
  private final Map<String, List<MappedField>> fedByPath = new HashMap<>();

  /// @param paths of the fields that are wanted
  public SourceReader(Schema schema, Set<String> paths, Predicate<String> wantsUnmapped) {
    this.schema = schema;
    this.wantsUnmapped = wantsUnmapped;
    for (MappedField field : schema.fields()) {
      feed(field.path(), field, paths);
      for (String target : field.copyTo) {
        feed(field.path(), schema.field(target), paths);
      }
    }
    JoinField join = schema.join();
    if (join != null) {
      feed(join.path() + ".name", schema.field(join.path()), paths);
    }
  }

  private void feed(String from, @Nullable MappedField field, Set<String> wanted) {
    if (field == null) {
      return;
    }
    if (wanted.contains(field.path())) {
      fedByPath.computeIfAbsent(from, _ -> new ArrayList<>()).add(field);
    }
    field.multiFields.forEach(multiField -> feed(from, multiField, wanted));
  }

  public Values read(byte[] source) {
    var values = new Values(new HashMap<>(), new HashMap<>(), new LinkedHashMap<>());
    try (JsonParser json = JsonParsers.ACCEPTED.open(source)) {
      json.nextToken();
      value(json, FieldPaths.ROOT, values);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return values;
  }

  private void value(JsonParser json, String path, Values into) throws IOException {
    if (json.currentToken() == JsonToken.START_OBJECT) {
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        json.nextToken();
        value(json, path.isEmpty() ? name : path + "." + name, into);
      }
    } else if (json.currentToken() == JsonToken.START_ARRAY) {
      while (json.nextToken() != JsonToken.END_ARRAY) {
        value(json, path, into);
      }
    } else {
      scalar(json, path, into);
    }
  }

  private void scalar(JsonParser json, String path, Values into) throws IOException {
    for (MappedField field : fedByPath.getOrDefault(path, List.of())) {
      Value value = field.orNullValue(Value.at(json));
      if (value != null) {
        try {
          add(into.accepted(), field.path(), asIndexed(field, value));
        } catch (IllegalArgumentException _) {
          add(into.ignored(), field.path(), asWritten(json));
        }
      }
    }
    boolean isNull = json.currentToken() == JsonToken.VALUE_NULL;
    if (!isNull && wantsUnmapped.test(path) && schema.field(path) == null) {
      add(into.unmapped(), path, asWritten(json));
    }
  }

  private static Object asIndexed(MappedField field, Value value) {
    return switch (field.type()) {
      case FieldType.Numeric numeric -> field.encode(numeric, value);
      case FieldType.Keyword keyword when value.length() > keyword.ignoreAbove() ->
          throw new IllegalArgumentException("the value is over [ignore_above]");
      case FieldType.Keyword keyword -> new String(keyword.term(value), UTF_8);
      case FieldType.Text _, FieldType.Binary _ -> value.toString();
    };
  }

  private static Object asWritten(JsonParser json) throws IOException {
    JsonToken token = json.currentToken();
    if (token.isNumeric()) {
      return json.getNumberValue();
    }
    return token.isBoolean() ? json.getBooleanValue() : json.getText();
  }

  private static void add(Map<String, List<Object>> values, String name, Object value) {
    values.computeIfAbsent(name, _ -> new ArrayList<>()).add(value);
  }
}
