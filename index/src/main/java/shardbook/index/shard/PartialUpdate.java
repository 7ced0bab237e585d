package shardbook.index.shard;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.IOException;
import java.util.Map;
import shardbook.index.mapping.JsonParsers;
import shardbook.index.mapping.JsonProblem;
import shardbook.index.memory.WorkingMemory;

/// A document with a partial one merged into it. Objects merge key by key, at any depth; every
/// other value, an array included, is replaced whole.
///
/// Numbers are carried as their text. Read as doubles and written again, `1.10` would lose a digit
/// and a long decimal its precision, in fields that the update never mentioned.
record PartialUpdate(byte[] source, boolean changed) {
  private static final int BYTES_PER_NODE = 96;
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8).build();

  /// Merges `changes` into `source`.
  ///
  /// @throws IllegalArgumentException unless both are JSON objects
  static PartialUpdate apply(byte[] source, byte[] changes) {
    try (var memory = new WorkingMemory("the update")) {
      // The strings of both, and the result as it is written.
      memory.charge(4L * (source.length + changes.length));
      ObjectNode document = readObject(source, memory);
      boolean changed = merge(document, readObject(changes, memory));
      return new PartialUpdate(changed ? JSON.writeValueAsBytes(document) : source, changed);
    } catch (IOException e) {
      throw new IllegalArgumentException("failed to parse the update: " + JsonProblem.of(e), e);
    }
  }

  private static boolean merge(ObjectNode target, ObjectNode changes) {
    boolean changed = false;
    for (Map.Entry<String, JsonNode> change : changes.properties()) {
      JsonNode value = change.getValue();
      if (target.get(change.getKey()) instanceof ObjectNode inner
          && value instanceof ObjectNode innerChanges) {
        changed |= merge(inner, innerChanges);
      } else {
        changed |= !value.equals(target.replace(change.getKey(), value));
      }
    }
    return changed;
  }

  private static ObjectNode readObject(byte[] json, WorkingMemory memory) throws IOException {
    try (JsonParser parser = JsonParsers.STRICT.open(json)) {
      if (parser.nextToken() == JsonToken.START_OBJECT
          && read(parser, memory) instanceof ObjectNode object
          && parser.nextToken() == null) {
        return object;
      }
      throw new JsonParseException(parser, "expected exactly one object");
    }
  }

  private static JsonNode read(JsonParser parser, WorkingMemory memory) throws IOException {
    memory.charge(BYTES_PER_NODE);
    if (parser.isExpectedStartObjectToken()) {
      ObjectNode object = NODES.objectNode();
      for (String name; (name = parser.nextFieldName()) != null; ) {
        parser.nextToken();
        object.set(name, read(parser, memory));
      }
      return object;
    }
    if (parser.isExpectedStartArrayToken()) {
      ArrayNode array = NODES.arrayNode();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        array.add(read(parser, memory));
      }
      return array;
    }
    return parser.currentToken().isNumeric()
        ? NODES.rawValueNode(new RawValue(parser.getText()))
        : JSON.readTree(parser);
  }
}
