package shardbook.server.ingest.processors;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import shardbook.server.ingest.Config;
import shardbook.server.ingest.FieldTemplate;
import shardbook.server.ingest.IngestDocument;
import shardbook.server.ingest.IngestPlugin;
import shardbook.server.ingest.Processor;

/// The processors that add, move and remove values without reading them.
public final class FieldProcessors implements IngestPlugin {
  @Override
  public Map<String, Function<Config, Processor>> processors() {
    return Map.of(
        "set", FieldProcessors::set,
        "append", FieldProcessors::append,
        "remove", FieldProcessors::remove,
        "rename", FieldProcessors::rename,
        "dot_expander", FieldProcessors::dotExpander);
  }

  private static Processor set(Config config) {
    FieldTemplate field = config.template("field");
    Function<IngestDocument, JsonNode> value = value(config);
    boolean override = config.options().flag("override", true);
    boolean ignoreEmpty = config.options().flag("ignore_empty_value", false);
    String origin = config.options().text("copy_from");
    return document -> {
      String path = field.fill(document);
      JsonNode old = document.find(path);
      boolean kept = !override && old != null && !old.isNull();
      if (kept || (ignoreEmpty && origin != null && document.find(origin) == null)) {
        return;
      }
      JsonNode fresh = value.apply(document);
      if (!ignoreEmpty || !(fresh.isNull() || "".equals(fresh.textValue()))) {
        document.set(path, fresh);
      }
    };
  }

  private static Function<IngestDocument, JsonNode> value(Config config) {
    String origin = config.options().text("copy_from");
    if (origin == null) {
      return FieldTemplate.ofValue(config.node("value"));
    }
    if (config.options().has("value")) {
      throw config.error(
          "copy_from", "cannot set both `copy_from` and `value` in the same processor");
    }
    return document -> document.get(origin).deepCopy();
  }

  private static Processor append(Config config) {
    FieldTemplate field = config.template("field");
    Function<IngestDocument, JsonNode> value = value(config);
    boolean duplicates = config.options().flag("allow_duplicates", true);
    return document -> append(document, field.fill(document), value.apply(document), duplicates);
  }

  /// Sets a value, or appends it if there is one already.
  static void add(IngestDocument document, String path, JsonNode value) {
    if (document.find(path) == null) {
      document.set(path, value);
    } else {
      append(document, path, value, true);
    }
  }

  /// Only what is new counts against the document's room, so that a `foreach` can append.
  private static void append(
      IngestDocument document, String path, JsonNode value, boolean duplicates) {
    JsonNode old = document.find(path);
    ArrayNode list =
        old instanceof ArrayNode existing ? existing : Config.listOf(Stream.ofNullable(old));
    for (JsonNode element : value.isArray() ? value : List.of(value)) {
      document.run().step();
      if (duplicates || list.valueStream().noneMatch(element::equals)) {
        if (!(document.find(path) instanceof ArrayNode)) {
          document.set(path, list);
        }
        document.set(path + "." + (list.addNull().size() - 1), element);
      }
    }
  }

  private static Processor remove(Config config) {
    boolean ignoreMissing = config.options().flag("ignore_missing", false);
    if (config.options().has("keep")) {
      List<String> kept = config.list("keep");
      return document -> keep(document.source(), "", kept);
    }
    List<FieldTemplate> fields = config.list("field").stream().map(FieldTemplate::parse).toList();
    return document ->
        fields.stream()
            .map(field -> field.fill(document))
            .filter(path -> !ignoreMissing || document.find(path) != null)
            .forEach(document::remove);
  }

  private static void keep(JsonNode object, String prefix, List<String> kept) {
    object
        .properties()
        .removeIf(member -> {
          String path = prefix + member.getKey();
          if (kept.contains(path)) {
            return false;
          }
          boolean onTheWay = kept.stream().anyMatch(each -> each.startsWith(path + "."));
          if (onTheWay) {
            keep(member.getValue(), path + ".", kept);
          }
          return !onTheWay;
        });
  }

  private static Processor rename(Config config) {
    FieldTemplate field = config.template("field");
    FieldTemplate target = config.template("target_field");
    boolean ignoreMissing = config.options().flag("ignore_missing", false);
    boolean override = config.options().flag("override", false);
    return document -> {
      String from = field.fill(document);
      String to = target.fill(document);
      if (document.find(from) == null) {
        refuseUnless(ignoreMissing, "field [" + from + "] doesn't exist");
        return;
      }
      refuseUnless(override || document.find(to) == null, "field [" + to + "] already exists");
      document.move(from, to);
    };
  }

  private static void refuseUnless(boolean fine, String problem) {
    if (!fine) {
      throw new IllegalArgumentException(problem);
    }
  }

  private static Processor dotExpander(Config config) {
    String field = config.text("field");
    String within = config.options().text("path");
    boolean override = config.options().flag("override", false);
    if (!field.equals("*") && !field.contains(".")) {
      throw config.error("field", "does not contain a dot and is not a wildcard");
    }
    return document -> {
      JsonNode owner = within == null ? document.source() : document.get(within);
      for (String key : owner.propertyStream().map(Map.Entry::getKey).toList()) {
        if (key.contains(".") && (field.equals("*") || field.equals(key))) {
          // A key such as `_ingest.x` is the document's own, and must stay in its source.
          String path = (within == null ? "_source" : within) + "." + key;
          if (override) {
            document.set(path, owner.path(key));
          } else {
            add(document, path, owner.path(key));
          }
          ((ObjectNode) owner).remove(key);
        }
      }
    };
  }
}
