package shardbook.index.mapping;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// How the type of a new field is guessed from its first value: by the first template that matches,
/// or else by the look of the value.
///
/// @param dateFormats those that make a string a date, by name; none if detection is off
record DynamicRules(
    List<DynamicTemplate> templates, Map<String, DateFormat> dateFormats, boolean detectsNumbers) {
  private static final String ISO = "strict_date_optional_time";
  private static final List<String> DEFAULT_FORMATS =
      List.of(ISO, "yyyy/MM/dd HH:mm:ss||yyyy/MM/dd||epoch_millis");
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");

  /// What a value looks like, and the type that it gets if no template says otherwise.
  enum Kind {
    OBJECT("object"),
    STRING("text"),
    LONG("long"),
    DOUBLE("float"),
    BOOLEAN("boolean"),
    DATE("date");

    final String type;

    Kind(String type) {
      this.type = type;
    }

    String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /// All that a guess depends on, besides the path.
  record Look(Kind kind, @Nullable String dateFormat) {
    static Look of(Kind kind) {
      return new Look(kind, null);
    }
  }

  static DynamicRules of(Declaration root) {
    try {
      var formats = new LinkedHashMap<String, DateFormat>();
      boolean given = root.has(Parameter.DYNAMIC_DATE_FORMATS);
      for (String name : given ? root.texts(Parameter.DYNAMIC_DATE_FORMATS) : DEFAULT_FORMATS) {
        if (name.startsWith("epoch_")) {
          throw new IllegalArgumentException(
              "Epoch [" + name + "] is not supported as dynamic date format");
        }
        formats.put(name, DateFormat.ofAnyLength(name));
      }
      return new DynamicRules(
          root.get(Parameter.DYNAMIC_TEMPLATES).valueStream().map(DynamicTemplate::of).toList(),
          root.is(Parameter.DATE_DETECTION, true) ? formats : Map.of(),
          root.is(Parameter.NUMERIC_DETECTION, false));
    } catch (IllegalArgumentException e) {
      throw new InvalidMappingException(e.getMessage(), e);
    }
  }

  Look lookOf(Value value) {
    return switch (value.token()) {
      case VALUE_NUMBER_INT -> Look.of(Kind.LONG);
      case VALUE_NUMBER_FLOAT -> Look.of(Kind.DOUBLE);
      case VALUE_TRUE, VALUE_FALSE -> Look.of(Kind.BOOLEAN);
      default -> lookOfString(value);
    };
  }

  private Look lookOfString(Value text) {
    // "2020" is valid ISO 8601, but far more likely an id than a date.
    if (NUMBER.matcher(text).matches()) {
      Kind number = text.isSmallInteger() ? Kind.LONG : Kind.DOUBLE;
      return Look.of(detectsNumbers ? number : Kind.STRING);
    }
    for (var format : dateFormats.entrySet()) {
      if (format.getValue().matches(text)) {
        return new Look(Kind.DATE, format.getKey().equals(ISO) ? null : format.getKey());
      }
    }
    return Look.of(Kind.STRING);
  }

  /// The declarations for a new path, and for any multi-fields or properties that come with it.
  Map<String, Declaration> guess(String path, Look look) {
    ObjectNode json =
        templates.stream()
            .filter(template -> template.matches(path, look.kind()))
            .findFirst()
            .map(template -> template.mappingFor(path, look.kind()))
            .orElseGet(() -> usualMapping(look.kind()));
    if (look.dateFormat() != null && json.path("type").asText().equals("date")) {
      json.putIfAbsent("format", json.textNode(look.dateFormat()));
    }
    return MappingJson.read(path, json);
  }

  /// Nothing tells whether a string is prose or a label, so it is indexed as both.
  private static ObjectNode usualMapping(Kind kind) {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("type", kind.type);
    if (kind == Kind.STRING) {
      json.putObject("fields").putObject("keyword").put("type", "keyword").put("ignore_above", 256);
    }
    return json;
  }
}
