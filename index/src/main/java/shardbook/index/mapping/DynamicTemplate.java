package shardbook.index.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import shardbook.index.mapping.DynamicRules.Kind;
import shardbook.index.settings.Names;

/// A mapping for the new fields whose name, path and kind of value fit some patterns.
record DynamicTemplate(String name, JsonNode rule) {
  private static final Set<String> KEYS =
      Set.of(
          "match",
          "unmatch",
          "path_match",
          "path_unmatch",
          "match_mapping_type",
          "unmatch_mapping_type",
          "match_pattern",
          "mapping");

  /// One small document can have the mapping copied for a thousand fields.
  private static final int MAX_MAPPING_LENGTH = 10_000;

  /// Reads `{"name": {"match": ..., "mapping": ...}}`.
  static DynamicTemplate of(JsonNode json) {
    if (!json.isObject() || json.size() != 1) {
      throw new IllegalArgumentException("A dynamic template must be defined with a name");
    }
    var template = new DynamicTemplate(json.fieldNames().next(), json.elements().next());
    for (var given : template.rule.properties()) {
      if (!KEYS.contains(given.getKey())) {
        throw new IllegalArgumentException(
            "Illegal dynamic template parameter: [" + given.getKey() + "]");
      }
    }
    if (!template.rule.path("mapping").isObject()) {
      throw new IllegalArgumentException("template [" + template.name + "] must have a mapping");
    }
    if (!template.rule.path("match_pattern").asText("simple").equals("simple")) {
      throw new IllegalArgumentException("[match_pattern] supports only [simple]");
    }
    Stream.concat(
            template.patterns("match_mapping_type"), template.patterns("unmatch_mapping_type"))
        .forEach(DynamicTemplate::requireKind);
    return template;
  }

  private static void requireKind(String name) {
    List<String> kinds = Arrays.stream(Kind.values()).map(Kind::key).toList();
    if (!name.equals("*") && !kinds.contains(name)) {
      throw new IllegalArgumentException(
          "No field type matched on [" + name + "], possible values are " + kinds);
    }
  }

  boolean matches(String path, Kind kind) {
    return takes(kind)
        && passes("match", "unmatch", FieldPaths.name(path))
        && passes("path_match", "path_unmatch", path);
  }

  private boolean takes(Kind kind) {
    return passes("match_mapping_type", "unmatch_mapping_type", kind.key());
  }

  private boolean passes(String wanted, String unwanted, String text) {
    return (!rule.has(wanted) || patterns(wanted).anyMatch(pattern -> Names.matches(pattern, text)))
        && patterns(unwanted).noneMatch(pattern -> Names.matches(pattern, text));
  }

  private Stream<String> patterns(String key) {
    JsonNode given = rule.path(key);
    return (given.isValueNode() ? Stream.of(given) : given.valueStream()).map(JsonNode::asText);
  }

  /// The template's mapping, with `{name}` and `{dynamic_type}` filled in.
  ObjectNode mappingFor(String path, Kind kind) {
    checkLength(FieldPaths.name(path));
    UnaryOperator<String> fill =
        text -> text.replace("{dynamic_type}", kind.type).replace("{name}", FieldPaths.name(path));
    var mapping = (ObjectNode) filled(rule.path("mapping"), fill);
    mapping.putIfAbsent("type", mapping.textNode(kind.type));
    return mapping;
  }

  private void checkLength(String fieldName) {
    String json = rule.path("mapping").toString();
    long uses = json.split("\\{name}", -1).length - 1L;
    if (json.length() + uses * fieldName.length() > MAX_MAPPING_LENGTH) {
      throw new InvalidMappingException(
          "the mapping of dynamic template [%s] is over the limit of %d characters"
              .formatted(name, MAX_MAPPING_LENGTH));
    }
  }

  private static JsonNode filled(JsonNode json, UnaryOperator<String> fill) {
    JsonNodeFactory make = JsonNodeFactory.instance;
    return switch (json) {
      case ObjectNode object -> {
        ObjectNode copy = make.objectNode();
        object.forEachEntry((key, value) -> copy.set(fill.apply(key), filled(value, fill)));
        yield copy;
      }
      case ArrayNode array ->
          make.arrayNode().addAll(array.valueStream().map(item -> filled(item, fill)).toList());
      default -> json.isTextual() ? make.textNode(fill.apply(json.asText())) : json;
    };
  }

  /// Refuses a template that could never work, now and not when a document first meets it.
  ///
  /// The mapping must make sense for at least one kind of value that the template takes. What
  /// depends on a field's name cannot be judged before there is one.
  void check(BiConsumer<String, Declaration> compileField) {
    checkLength("");
    if (rule.path("mapping").toString().contains("{name}")) {
      return;
    }
    InvalidMappingException failure = null;
    for (Kind kind : Arrays.stream(Kind.values()).filter(this::takes).toList().reversed()) {
      try {
        Map<String, Declaration> fields = MappingJson.read("*", mappingFor("*", kind));
        fields.values().removeIf(Declaration::isObject);
        if (!fields.values().stream().allMatch(Declaration::holdsValues)) {
          throw new InvalidMappingException("it cannot add an alias or a join field");
        }
        fields.forEach(compileField);
        return;
      } catch (InvalidMappingException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw new InvalidMappingException(
          "dynamic template [" + name + "] has invalid content: " + failure.getMessage(), failure);
    }
  }
}
