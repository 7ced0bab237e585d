package shardbook.index.settings;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// An immutable map from dotted keys to text, or to lists of text.
///
/// `{"a": {"b": 1}}` and `{"a.b": "1"}` are the same settings. A value stays as it was spelled, so
/// that it can be shown again; it gets a type only when read through a [Setting].
public final class Settings {
  private static final ObjectMapper JSON = new ObjectMapper();

  public static final Settings EMPTY = new Settings(new TreeMap<>());

  /// Each value is a string, an array of strings, or a null, which [#updatedBy] takes as "remove".
  private final NavigableMap<String, JsonNode> values;

  private Settings(NavigableMap<String, JsonNode> values) {
    this.values = values;
  }

  /// From Java maps, nested or with dotted keys.
  public static Settings of(Map<String, ?> values) {
    return fromJson(JSON.valueToTree(values));
  }

  /// From a JSON object, nested or with dotted keys.
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Settings fromJson(JsonNode json) {
    if (!json.isObject()) {
      throw new IllegalArgumentException("settings must be an object");
    }
    var values = new TreeMap<String, JsonNode>();
    flatten("", json, values);
    return new Settings(values);
  }

  public static Settings fromBytes(byte[] json) {
    return fromJson(StoredJson.read(json, JsonNode.class));
  }

  public byte[] toBytes() {
    return StoredJson.write(toFlatJson());
  }

  private static void flatten(String prefix, JsonNode object, Map<String, JsonNode> values) {
    for (var entry : object.properties()) {
      String key = prefix + entry.getKey();
      if (entry.getValue().isObject()) {
        flatten(key + ".", entry.getValue(), values);
      } else {
        putOnce(values, key, asText(key, entry.getValue()));
      }
    }
  }

  private static void putOnce(Map<String, JsonNode> values, String key, JsonNode value) {
    if (values.put(key, value) != null) {
      throw new IllegalArgumentException("duplicate settings key [" + key + "]");
    }
  }

  private static JsonNode asText(String key, JsonNode value) {
    if (!value.isArray()) {
      return value.isNull() ? value : JSON.getNodeFactory().textNode(value.asText());
    }
    var list = JSON.createArrayNode();
    for (JsonNode item : value) {
      if (item.isContainerNode() || item.isNull()) {
        throw new IllegalArgumentException("setting [" + key + "] may list only plain values");
      }
      list.add(item.asText());
    }
    return list;
  }

  /// The setting's value here, or its default.
  public <T> T get(Setting<T> setting) {
    return setting.reader().apply(this);
  }

  /// The text of a key. A list is joined with commas.
  public @Nullable String get(String key) {
    if (!has(key)) {
      return null;
    }
    return isList(key) ? String.join(",", getList(key)) : node(key).asText();
  }

  public String get(String key, String otherwise) {
    String text = get(key);
    return text == null ? otherwise : text;
  }

  public int getInt(String key, int otherwise) {
    return get(Setting.integer(key, otherwise, Integer.MIN_VALUE, Integer.MAX_VALUE, ""));
  }

  public boolean getBoolean(String key, boolean otherwise) {
    return get(Setting.bool(key, otherwise, ""));
  }

  /// The items of a list, or of a text split at its commas. Empty if the key is absent.
  public List<String> getList(String key) {
    return isList(key)
        ? node(key).valueStream().map(JsonNode::asText).toList()
        : split(get(key, ""));
  }

  public static List<String> split(String text) {
    return Arrays.stream(text.split(",")).map(String::strip).filter(s -> !s.isEmpty()).toList();
  }

  public boolean has(Setting<?> setting) {
    return has(setting.key());
  }

  public boolean has(String key) {
    return !node(key).isNull();
  }

  public boolean isList(String key) {
    return node(key).isArray();
  }

  private JsonNode node(String key) {
    return values.getOrDefault(key, JSON.nullNode());
  }

  public SortedSet<String> keys() {
    return Collections.unmodifiableSortedSet(values.navigableKeySet());
  }

  public boolean isEmpty() {
    return values.isEmpty();
  }

  /// The keys that start with `prefix`, without it.
  public Settings under(String prefix) {
    return filter(key -> key.startsWith(prefix)).renamed(key -> key.substring(prefix.length()));
  }

  /// The keys of the form `prefix` + `name.rest`, as the settings `rest` of each `name`.
  public SortedMap<String, Settings> groups(String prefix) {
    var groups = new TreeMap<String, Settings>();
    for (var entry : under(prefix).values.entrySet()) {
      String key = entry.getKey();
      int dot = key.indexOf('.');
      if (dot < 0) {
        throw new IllegalArgumentException("setting [" + prefix + key + "] must be an object");
      }
      Settings group =
          groups.computeIfAbsent(key.substring(0, dot), _ -> new Settings(new TreeMap<>()));
      group.values.put(key.substring(dot + 1), entry.getValue());
    }
    return groups;
  }

  public Settings filter(Predicate<String> keep) {
    var kept = new TreeMap<>(values);
    kept.keySet().removeIf(keep.negate());
    return new Settings(kept);
  }

  /// Puts `prefix` before each key that lacks it.
  public Settings prefixed(String prefix) {
    return renamed(key -> key.startsWith(prefix) ? key : prefix + key);
  }

  private Settings renamed(UnaryOperator<String> rename) {
    var renamed = new TreeMap<String, JsonNode>();
    values.forEach((key, value) -> putOnce(renamed, rename.apply(key), value));
    return new Settings(renamed);
  }

  public Settings with(String key, Object value) {
    return updatedBy(of(Map.of(key, value)));
  }

  /// These settings overridden by `changes`. A null there removes its key, or every key that it
  /// matches if it has a `*`.
  public Settings updatedBy(Settings changes) {
    var updated = new TreeMap<>(values);
    for (String change : changes.keys()) {
      Names.removeMatching(change, updated.keySet());
    }
    updated.putAll(changes.filter(changes::has).values);
    return new Settings(updated);
  }

  @JsonValue
  public ObjectNode toFlatJson() {
    return JSON.createObjectNode().<ObjectNode>setAll(values).deepCopy();
  }

  /// One level of objects for each dot. If both `a` and `a.b` are set, the latter keeps its dot.
  public ObjectNode toJson() {
    ObjectNode root = JSON.createObjectNode();
    for (var entry : values.entrySet()) {
      ObjectNode parent = root;
      String rest = entry.getKey();
      for (int dot = rest.indexOf('.'); dot >= 0; dot = rest.indexOf('.')) {
        JsonNode child = parent.path(rest.substring(0, dot));
        if (!child.isMissingNode() && !child.isObject()) {
          break;
        }
        parent = parent.withObjectProperty(rest.substring(0, dot));
        rest = rest.substring(dot + 1);
      }
      parent.set(rest, entry.getValue().deepCopy());
    }
    return root;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Settings settings && values.equals(settings.values);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  @Override
  public String toString() {
    return toFlatJson().toString();
  }
}
