package shardbook.index.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// What a mapping says about one path: its type, and the parameters that were given.
record Declaration(String type, Map<Parameter, JsonNode> parameters) {
  static final String OBJECT = "object";
  static final String ALIAS = "alias";
  static final String ROOT = "_doc";

  Declaration {
    parameters = Map.copyOf(parameters);
  }

  static Declaration of(String type) {
    return new Declaration(type, Map.of());
  }

  boolean isObject() {
    return type.equals(OBJECT) || type.equals(ROOT);
  }

  boolean isAlias() {
    return type.equals(ALIAS);
  }

  boolean isJoin() {
    return type.equals(JoinField.TYPE);
  }

  /// Whether it takes plain values, and so can have multi-fields or be one.
  boolean holdsValues() {
    return !isObject() && !isAlias() && !isJoin();
  }

  boolean has(Parameter parameter) {
    return parameters.containsKey(parameter);
  }

  JsonNode get(Parameter parameter) {
    return Objects.requireNonNullElseGet(parameters.get(parameter), parameter::unsaid);
  }

  boolean is(Parameter parameter, boolean otherwise) {
    return get(parameter).asBoolean(otherwise);
  }

  List<String> texts(Parameter parameter) {
    return get(parameter).valueStream().map(JsonNode::asText).toList();
  }

  /// This declaration as `update` would have it. A field is restated whole, so what the update
  /// leaves out goes back to its default. An object keeps it, since updates pass through objects on
  /// their way to fields.
  ///
  /// @throws IllegalArgumentException if the type or a fixed parameter would change
  Declaration merge(String path, Declaration update) {
    if (isObject() != update.isObject()) {
      throw new IllegalArgumentException(
          "can't merge a non object mapping [" + path + "] with an object mapping");
    }
    if (!type.equals(update.type)) {
      throw new IllegalArgumentException(
          "mapper [%s] cannot be changed from type [%s] to [%s]"
              .formatted(path, type, update.type));
    }
    var given = new EnumMap<Parameter, JsonNode>(Parameter.class);
    if (isObject()) {
      given.putAll(parameters);
    }
    given.putAll(update.parameters);
    var merged = new Declaration(type, given);
    requireSameFixedParameters(path.isEmpty() ? ROOT : path, merged);
    if (isJoin() && !get(Parameter.RELATIONS).equals(merged.get(Parameter.RELATIONS))) {
      JoinField.checkSize(merged.get(Parameter.RELATIONS));
      JoinField.of(path, this).checkGrowsInto(JoinField.of(path, merged));
    }
    return merged;
  }

  /// Refuses a value that would cost too much to use, unless `earlier` has it too. What is stored
  /// may be older than a limit, and must go on working.
  void checkLimits(Declaration earlier) {
    parameters.forEach((parameter, value) -> {
      if (!value.equals(earlier.get(parameter))) {
        switch (parameter) {
          case FORMAT -> DateFormat.checkLength(value.asText());
          case DYNAMIC_DATE_FORMATS -> texts(parameter).forEach(DateFormat::checkLength);
          case RELATIONS -> JoinField.checkSize(value);
          default -> {}
        }
      }
    });
  }

  private void requireSameFixedParameters(String name, Declaration merged) {
    var conflicts = new StringBuilder();
    for (Parameter parameter : Parameter.of(type)) {
      if (parameter.isFixed() && !get(parameter).equals(merged.get(parameter))) {
        conflicts.append(
            "\n\tCannot update parameter [%s] from [%s] to [%s]"
                .formatted(parameter.key(), shown(parameter), merged.shown(parameter)));
      }
    }
    if (!conflicts.isEmpty()) {
      throw new IllegalArgumentException(
          "Mapper for [" + name + "] conflicts with existing mapper:" + conflicts);
    }
  }

  private String shown(Parameter parameter) {
    return get(parameter).isObject() ? get(parameter).toString() : get(parameter).asText();
  }

  Declaration withoutDefaults() {
    var kept = new EnumMap<Parameter, JsonNode>(Parameter.class);
    kept.putAll(parameters);
    kept.entrySet().removeIf(given -> given.getValue().equals(given.getKey().unsaid()));
    if (!get(Parameter.ANALYZER).equals(Parameter.ANALYZER.unsaid())) {
      kept.remove(Parameter.SEARCH_ANALYZER, get(Parameter.ANALYZER));
    }
    return new Declaration(type, kept);
  }
}
