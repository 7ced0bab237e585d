package shardbook.index.mapping;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import shardbook.index.settings.StoredJson;

/// The declared fields of an index: an immutable table from each full path to its type and
/// parameters.
///
/// Users write a tree, but a table is simpler to merge and to count. The root, every object and
/// every multi-field has a row of its own; a multi-field is a field whose parent is a field.
///
/// Invariant: a mapping only grows. A path never goes and never changes how its values are encoded,
/// so every segment of an index can be read under its newest mapping.
public final class Mapping {
  public static final Mapping EMPTY = fromJson(JsonNodeFactory.instance.objectNode());

  private final SortedMap<String, Declaration> declarations;

  /// The fields whose type came from a document. It only makes errors more helpful.
  private final SortedSet<String> guessed;

  Mapping(Map<String, Declaration> declarations, Set<String> guessed) {
    this.declarations = new TreeMap<>(declarations);
    this.guessed = new TreeSet<>(guessed);
  }

  /// Reads Elasticsearch's JSON, which may be wrapped in the name of one type.
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Mapping fromJson(JsonNode json) {
    return new Mapping(MappingJson.readRoot(json), Set.of());
  }

  /// The mapping as `GET _mapping` shows it.
  @JsonValue
  public ObjectNode toJson() {
    return MappingJson.write(this, FieldPaths.ROOT);
  }

  /// One field's JSON; with `defaults`, also the parameters that were left out.
  public ObjectNode describe(String path, boolean defaults) {
    ObjectNode json = MappingJson.write(this, path);
    if (defaults) {
      for (Parameter parameter : Parameter.of(declaration(path).type())) {
        json.putIfAbsent(parameter.key(), parameter.unsaid());
      }
    }
    return json;
  }

  /// For files. Unlike [#toJson], it keeps which types were guessed.
  public byte[] toBytes() {
    ObjectNode json = JsonNodeFactory.instance.objectNode().set("mapping", toJson());
    guessed.forEach(json.putArray("guessed")::add);
    return StoredJson.write(json);
  }

  public static Mapping fromBytes(byte[] bytes) {
    JsonNode json = StoredJson.read(bytes, JsonNode.class);
    var guessed = new TreeSet<String>();
    json.path("guessed").forEach(path -> guessed.add(path.asText()));
    return new Mapping(MappingJson.readRoot(json.path("mapping")), guessed);
  }

  public boolean routingRequired() {
    return root().get(Parameter._ROUTING).path("required").asBoolean();
  }

  public boolean sourceEnabled() {
    return root().get(Parameter._SOURCE).path("enabled").asBoolean();
  }

  /// Adds what a user declared.
  ///
  /// @throws IllegalArgumentException if it contradicts what is here
  Mapping merge(Mapping update) {
    // An empty mapping has promised nothing yet, not even its root's defaults.
    var merged = new TreeMap<>(equals(EMPTY) ? update.declarations : declarations);
    update.declarations.forEach((path, declaration) ->
        merged.merge(path, declaration, (old, _) -> old.merge(path, declaration)));
    merged.replaceAll((_, declaration) -> declaration.withoutDefaults());
    return new Mapping(merged, guessed);
  }

  /// Adds what was guessed from a document. Another document may have got here first with another
  /// guess; then its field stands, and nothing that was to go below ours is added.
  Mapping grow(Mapping guesses) {
    var grown = new Mapping(declarations, guessed);
    Set<String> open = new TreeSet<>();
    guesses.declarations.forEach((path, guess) -> {
      if (!path.isEmpty() && !open.contains(FieldPaths.parent(path))) {
        return;
      }
      Declaration old = grown.declarations.putIfAbsent(path, guess.withoutDefaults());
      if (old == null || (old.isObject() && guess.isObject())) {
        open.add(path);
      }
      if (old == null && guesses.isGuessed(path)) {
        grown.guessed.add(path);
      }
    });
    return grown;
  }

  /// This mapping with guesses for paths that it lacks.
  Mapping plus(Map<String, Declaration> guesses) {
    var all = new Mapping(declarations, guessed);
    all.declarations.putAll(guesses);
    all.guessed.addAll(guesses.keySet());
    return all;
  }

  /// In order, which puts each path before those below it.
  Set<String> paths() {
    return declarations.keySet();
  }

  /// The paths one step below. All that start with `path.` sort together, just before `path/`.
  List<String> children(String path) {
    var below =
        path.isEmpty() ? declarations.tailMap("\0") : declarations.subMap(path + ".", path + "/");
    return below.keySet().stream().filter(child -> FieldPaths.parent(child).equals(path)).toList();
  }

  public boolean has(String path) {
    return declarations.containsKey(path);
  }

  Declaration declaration(String path) {
    return Objects.requireNonNull(declarations.get(path), path);
  }

  Declaration root() {
    return declaration(FieldPaths.ROOT);
  }

  /// What the user noted about a field. It is an empty object if nothing.
  public JsonNode meta(String path) {
    return has(path) ? declaration(path).get(Parameter.META).deepCopy() : Parameter.META.unsaid();
  }

  public boolean isMultiField(String path) {
    return has(path) && !declaration(FieldPaths.parent(path)).isObject();
  }

  boolean isGuessed(String path) {
    return guessed.contains(path);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Mapping mapping && declarations.equals(mapping.declarations);
  }

  @Override
  public int hashCode() {
    return declarations.hashCode();
  }

  @Override
  public String toString() {
    return toJson().toString();
  }
}
