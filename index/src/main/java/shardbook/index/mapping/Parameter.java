package shardbook.index.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import shardbook.index.settings.Units;

/// Everything that a mapping can say about a field, an object or the root: one table for what is
/// allowed where, what the default is, and what may change later.
enum Parameter {
  INDEX,
  DOC_VALUES,
  STORE,
  FORMAT,
  IGNORE_MALFORMED,
  COERCE,
  SCALING_FACTOR,
  NULL_VALUE,
  IGNORE_ABOVE,
  NORMALIZER,
  COPY_TO,
  META,
  ANALYZER,
  SEARCH_ANALYZER,
  POSITION_INCREMENT_GAP,
  INDEX_OPTIONS,
  TERM_VECTOR,
  PATH,
  RELATIONS,
  DYNAMIC,
  ENABLED,
  _META,
  _ROUTING,
  _SOURCE,
  DYNAMIC_DATE_FORMATS,
  DYNAMIC_TEMPLATES,
  DATE_DETECTION,
  NUMERIC_DETECTION;

  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  /// A mapping is logged and read back, so no value may come near what a JSON reader refuses.
  private static final int MAX_DEPTH = 100;

  private static final int MAX_LENGTH = 1_000_000;

  /// Offsets serve highlighting. Nothing here could read a vector without them.
  private static final String[] TERM_VECTORS = {"no", "with_offsets", "with_positions_offsets"};

  String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /// The parameters of a type. There are none if there is no such type.
  static Set<Parameter> of(String type) {
    return switch (type) {
      case "text" ->
          field(ANALYZER, SEARCH_ANALYZER, POSITION_INCREMENT_GAP, INDEX_OPTIONS, TERM_VECTOR);
      case "keyword" -> field(DOC_VALUES, NULL_VALUE, IGNORE_ABOVE, NORMALIZER);
      case "long", "integer", "short", "byte", "double", "float", "half_float" ->
          field(DOC_VALUES, NULL_VALUE, IGNORE_MALFORMED, COERCE);
      case "scaled_float" ->
          field(DOC_VALUES, NULL_VALUE, IGNORE_MALFORMED, COERCE, SCALING_FACTOR);
      case "boolean" -> field(DOC_VALUES, NULL_VALUE, IGNORE_MALFORMED);
      case "date" -> field(DOC_VALUES, NULL_VALUE, IGNORE_MALFORMED, FORMAT);
      case "binary" -> EnumSet.of(STORE, META, COPY_TO);
      case Declaration.ALIAS -> EnumSet.of(PATH);
      case JoinField.TYPE -> EnumSet.of(RELATIONS, META);
      case Declaration.OBJECT -> EnumSet.of(DYNAMIC, ENABLED);
      case Declaration.ROOT -> EnumSet.range(DYNAMIC, NUMERIC_DETECTION);
      default -> EnumSet.noneOf(Parameter.class);
    };
  }

  private static Set<Parameter> field(Parameter first, Parameter... more) {
    Set<Parameter> all = EnumSet.of(INDEX, STORE, COPY_TO, META);
    all.addAll(EnumSet.of(first, more));
    return all;
  }

  /// Whether documents that are already indexed would disagree with a new value.
  boolean isFixed() {
    return switch (this) {
      case INDEX, DOC_VALUES, STORE, FORMAT, SCALING_FACTOR, NULL_VALUE, NORMALIZER -> true;
      case ANALYZER, POSITION_INCREMENT_GAP, ENABLED, _ROUTING, _SOURCE -> true;
      case INDEX_OPTIONS, TERM_VECTOR -> true;
      default -> false;
    };
  }

  /// The value that a mapping leaves out when it is shown. It is null where silence means something
  /// of its own, such as "as the index's settings say".
  JsonNode unsaid() {
    return switch (this) {
      case INDEX, DOC_VALUES, ENABLED -> BooleanNode.TRUE;
      case STORE -> BooleanNode.FALSE;
      case FORMAT -> new TextNode(DateFormat.DEFAULT);
      case IGNORE_ABOVE -> new IntNode(Integer.MAX_VALUE);
      case ANALYZER -> new TextNode("default");
      case INDEX_OPTIONS -> new TextNode("positions");
      case TERM_VECTOR -> new TextNode("no");
      case COPY_TO -> JSON.arrayNode();
      case META -> JSON.objectNode();
      case _ROUTING -> JSON.objectNode().put("required", false);
      case _SOURCE -> JSON.objectNode().put("enabled", true);
      default -> NullNode.instance;
    };
  }

  /// Checks a value and gives it its one spelling, so that `"5"` and `5` compare equal.
  JsonNode read(JsonNode value) {
    if (depth(value) > MAX_DEPTH || value.toString().length() > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "[%s] is over the limit of %d levels or %d characters"
              .formatted(key(), MAX_DEPTH, MAX_LENGTH));
    }
    return switch (this) {
      case INDEX, DOC_VALUES, STORE, IGNORE_MALFORMED, COERCE -> bool(value);
      case ENABLED, DATE_DETECTION, NUMERIC_DETECTION -> bool(value);
      case FORMAT, NULL_VALUE, NORMALIZER, ANALYZER, SEARCH_ANALYZER, PATH ->
          new TextNode(text(value));
      case IGNORE_ABOVE, POSITION_INCREMENT_GAP -> count(value);
      case SCALING_FACTOR -> factor(value);
      case COPY_TO, DYNAMIC_DATE_FORMATS -> texts(value);
      case META, _META -> require(value.isObject(), "an object", value).deepCopy();
      case DYNAMIC_TEMPLATES -> require(value.isArray(), "an array", value).deepCopy();
      case DYNAMIC -> oneOf(value, "true", "false", "strict");
      case INDEX_OPTIONS -> oneOf(value, "docs", "freqs", "positions", "offsets");
      case TERM_VECTOR -> oneOf(value, TERM_VECTORS);
      case RELATIONS -> relations(value);
      case _ROUTING, _SOURCE -> flag(value);
    };
  }

  private static int depth(JsonNode value) {
    int deepest = 0;
    for (JsonNode child : value) {
      deepest = Math.max(deepest, depth(child));
    }
    return deepest + 1;
  }

  private static JsonNode bool(JsonNode value) {
    return BooleanNode.valueOf(Units.bool(value.asText()));
  }

  private String text(JsonNode value) {
    return require(value.isValueNode() && !value.isNull(), "a plain value", value).asText();
  }

  private JsonNode texts(JsonNode value) {
    ArrayNode texts = JSON.arrayNode();
    for (JsonNode item : value.isArray() ? value : JSON.arrayNode().add(value)) {
      texts.add(text(item));
    }
    return texts;
  }

  private JsonNode count(JsonNode value) {
    int count = Integer.parseInt(text(value));
    return require(count >= 0, "positive", new IntNode(count));
  }

  private JsonNode factor(JsonNode value) {
    double factor = Double.parseDouble(text(value));
    return require(factor > 0 && Double.isFinite(factor), "positive", new DoubleNode(factor));
  }

  private JsonNode oneOf(JsonNode value, String... choices) {
    String text = text(value).toLowerCase(Locale.ROOT);
    return require(
        List.of(choices).contains(text), "one of " + List.of(choices), new TextNode(text));
  }

  /// An only child is shown as a name, and several as a list.
  private JsonNode relations(JsonNode value) {
    ObjectNode relations = JSON.objectNode();
    require(value.isObject(), "an object", value)
        .forEachEntry((parent, given) -> {
          JsonNode children = texts(given);
          require(!children.isEmpty(), "a child or a list of children for each parent", given);
          relations.set(parent, children.size() == 1 ? children.get(0) : children);
        });
    return relations;
  }

  /// An object with one boolean in it, such as `{"required": true}`.
  private JsonNode flag(JsonNode value) {
    String name = unsaid().fieldNames().next();
    for (var given : require(value.isObject(), "an object", value).properties()) {
      if (!given.getKey().equals(name)) {
        throw new IllegalArgumentException(
            "unknown parameter [" + given.getKey() + "] on metadata field [" + key() + "]");
      }
    }
    return value.isEmpty() ? unsaid() : JSON.objectNode().set(name, bool(value.path(name)));
  }

  private JsonNode require(boolean holds, String what, JsonNode value) {
    if (!holds) {
      String shown = value.isTextual() ? value.asText() : value.toString();
      throw new IllegalArgumentException(
          "[" + key() + "] must be " + what + ", got [" + shown + "]");
    }
    return value;
  }
}
