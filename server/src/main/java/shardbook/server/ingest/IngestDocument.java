package shardbook.server.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import shardbook.server.dialect.Shapes;

/// A document in a pipeline. A path such as `tags.0` leads into its source. `_index`, `_id`,
/// `_routing`, `_version` and `_version_type` say where and how it will be written, and `_ingest`
/// holds notes that end with the pipeline.
///
/// Invariant: all that is written to it weighs at most a fixed multiple of what came in. Else forty
/// processors that each double a field would fill any heap.
public final class IngestDocument {
  private static final Set<String> METADATA =
      Set.of("_index", "_id", "_routing", "_version", "_version_type");

  private static final int MAX_DEPTH = 1000;
  private static final int WEIGHT_OF_A_VALUE = 8;

  private final ObjectNode source;
  private final ObjectNode metadata;
  private final ObjectNode notes;
  private final Run run;
  private long room;

  IngestDocument(ObjectNode source, int sourceBytes, ObjectNode metadata, Run run) {
    this.source = source;
    this.metadata = metadata;
    this.notes = metadata.putObject("_ingest").put("timestamp", Instant.now().toString());
    this.run = run;
    this.room = (1 << 20) + 32L * sourceBytes;
  }

  /// The value at a path, or null if there is none.
  public @Nullable JsonNode find(String path) {
    JsonNode node = rootOf(path);
    for (String step : stepsOf(path)) {
      node = node == null ? null : child(node, step);
    }
    return node;
  }

  /// The value at a path, which must be there.
  public JsonNode get(String path) {
    return walk(path, stepsOf(path));
  }

  /// Puts a value at a path, making the objects on the way. The document keeps the very node.
  public void set(String path, JsonNode value) {
    List<String> steps = stepsOf(path);
    spend(path.length() + weigh(value, steps.size()));
    JsonNode parent = rootOf(path);
    for (String step : steps.subList(0, steps.size() - 1)) {
      JsonNode next = child(parent, step);
      parent = next == null || next.isNull() ? put(parent, step, source.objectNode(), path) : next;
    }
    put(parent, steps.getLast(), value, path);
  }

  public void set(String path, String text) {
    set(path, TextNode.valueOf(text));
  }

  /// Takes out the value at a path, which must be there, and returns it.
  public JsonNode remove(String path) {
    if (path.equals("_index")) {
      throw new IllegalArgumentException("cannot remove metadata field [_index]");
    }
    JsonNode value = get(path);
    List<String> steps = stepsOf(path);
    JsonNode parent = walk(path, steps.subList(0, steps.size() - 1));
    if (parent instanceof ArrayNode list) {
      list.remove(Integer.parseInt(steps.getLast()));
    } else {
      ((ObjectNode) parent).remove(steps.getLast());
    }
    return value;
  }

  /// Moves a value. It is taken out first, so that `a` can become `a.b`, and is put back if it
  /// cannot be set, so that a failure which is ignored loses nothing.
  public void move(String from, String to) {
    List<String> steps = stepsOf(from);
    JsonNode parent = walk(from, steps.subList(0, steps.size() - 1));
    JsonNode value = remove(from);
    try {
      set(to, value);
    } catch (IllegalArgumentException e) {
      if (parent instanceof ArrayNode list) {
        list.insert(Integer.parseInt(steps.getLast()), value);
      } else {
        put(parent, steps.getLast(), value, from);
      }
      throw e;
    }
  }

  /// The source itself, for a processor that moves or removes keys which no path can name.
  public ObjectNode source() {
    return source;
  }

  /// The document's way through the pipelines.
  public Run run() {
    return run;
  }

  /// Counts characters that a processor is about to produce, and throws if they are too many.
  public void spend(long characters) {
    room -= characters;
    if (room < 0) {
      throw new Allowance.Exhausted(
          "the pipeline wrote over 1 MB plus 32 times the document's size");
    }
  }

  /// What a condition calls `ctx`: the source's fields beside the metadata.
  JsonNode context() {
    ObjectNode both = source.objectNode().setAll(source);
    return both.setAll(metadata);
  }

  /// The metadata, with the notes under `_ingest`.
  ObjectNode metadata() {
    return metadata;
  }

  /// What is under `_ingest`.
  public ObjectNode notes() {
    return notes;
  }

  private static long weigh(JsonNode value, int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException("a field would be over [" + MAX_DEPTH + "] levels deep");
    }
    long weight = WEIGHT_OF_A_VALUE + (value.isContainerNode() ? 0L : value.asText().length());
    for (JsonNode element : value) {
      weight += weigh(element, depth + 1);
    }
    return weight + value.propertyStream().mapToLong(member -> member.getKey().length()).sum();
  }

  private ObjectNode rootOf(String path) {
    return METADATA.contains(path) || path.startsWith("_ingest.") ? metadata : source;
  }

  private static List<String> stepsOf(String path) {
    String inner = path.startsWith("_source.") ? path.substring("_source.".length()) : path;
    List<String> steps = Arrays.asList(inner.split("\\.", -1));
    // Half of a surrogate pair would make a key that no parser reads back.
    if (steps.contains("")
        || path.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
      throw new IllegalArgumentException("path [" + path + "] is not valid");
    }
    return steps;
  }

  private JsonNode walk(String path, List<String> steps) {
    JsonNode node = rootOf(path);
    for (String step : steps) {
      node = child(node, step);
      if (node == null) {
        throw new IllegalArgumentException(
            "field [" + step + "] not present as part of path [" + path + "]");
      }
    }
    return node;
  }

  private static @Nullable JsonNode child(JsonNode parent, String step) {
    return parent.isArray() && step.matches("\\d{1,9}")
        ? parent.get(Integer.parseInt(step))
        : parent.get(step);
  }

  private static JsonNode put(JsonNode parent, String step, JsonNode value, String path) {
    switch (parent) {
      case ObjectNode object -> object.set(step, value);
      case ArrayNode list when child(list, step) != null -> list.set(Integer.parseInt(step), value);
      default ->
          throw new IllegalArgumentException(
              "cannot set [%s] with parent object of type [%s] as part of path [%s]"
                  .formatted(step, Shapes.spell(parent.getNodeType()), path));
    }
    return value;
  }
}
