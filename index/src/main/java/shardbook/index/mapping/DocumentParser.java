package shardbook.index.mapping;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import shardbook.index.mapping.Node.MappedObject;
import shardbook.index.mapping.Node.Unmapped;

/// Walks a document's JSON and the schema's tree side by side, in one pass and with no tree of its
/// own.
///
/// Arrays leave no trace: each element is one more value of the same field. `{"a.b": 1}` is the
/// same as `{"a": {"b": 1}}`.
///
/// Invariant: every refusal of a document happens here, before it is logged. What [#parse] has
/// accepted, [#parseAccepted] reads with the same result when the log is replayed.
public final class DocumentParser {
  private static final ThreadLocal<TextBuffers> BUFFERS = ThreadLocal.withInitial(TextBuffers::new);

  private static final int LARGE_SOURCE_BYTES = 256 * 1024;

  private final Schema schema;
  private final String id;
  private final @Nullable String routing;
  private final JsonParser json;
  private final DocumentBuilder document;
  private @Nullable NewFields newFields;

  private DocumentParser(
      Schema schema,
      String id,
      @Nullable String routing,
      JsonParser json,
      DocumentBuilder document) {
    this.document = document;
    this.schema = schema;
    this.id = id;
    this.routing = routing;
    this.json = json;
  }

  /// Parses and analyzes a document, on any thread.
  ///
  /// @throws InvalidDocumentException if it is malformed or does not fit the mapping
  /// @throws IllegalArgumentException if the values of a new field disagree about its type
  public static Parsed parse(Schema schema, String id, @Nullable String routing, byte[] source) {
    return parse(schema, id, routing, source, _ -> {});
  }

  /// The same for a document that can still be refused. Multi-fields, `copy_to` and n-grams can
  /// make it any number of times its source.
  ///
  /// @param meter is told of the memory as it is taken, and throws if there is no room
  public static Parsed parse(
      Schema schema, String id, @Nullable String routing, byte[] source, LongConsumer meter) {
    return parse(JsonParsers.STRICT, schema, id, routing, source, meter);
  }

  /// The same for a document out of a log.
  public static Parsed parseAccepted(
      Schema schema, String id, @Nullable String routing, byte[] source, LongConsumer meter) {
    return parse(JsonParsers.ACCEPTED, schema, id, routing, source, meter);
  }

  private static Parsed parse(
      JsonParsers parsers,
      Schema schema,
      String id,
      @Nullable String routing,
      byte[] source,
      LongConsumer meter) {
    // The source is copied to be stored, and a long string in it is decoded twice over.
    meter.accept((source.length < LARGE_SOURCE_BYTES ? 1L : 4L) * source.length);
    TextBuffers buffers = BUFFERS.get();
    boolean reuseBuffers = false;
    try (JsonParser json = parsers.open(source)) {
      var parser =
          new DocumentParser(schema, id, routing, json, new DocumentBuilder(buffers, meter));
      Parsed.Ready ready = parser.read(source);
      reuseBuffers = buffers.isSmallEnoughToKeep();
      if (parser.newFields == null || parser.newFields.isEmpty()) {
        return ready;
      }
      // A trial under the grown schema, so that a document which fails leaves no fields behind.
      Schema grown = parser.newFields.grownSchema();
      return parse(parsers, grown, id, routing, source, meter) instanceof Parsed.NeedsMapping more
          ? more
          : new Parsed.NeedsMapping(grown.mapping());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      if (!reuseBuffers) {
        BUFFERS.remove();
      }
    }
  }

  private Parsed.Ready read(byte[] source) throws IOException {
    try {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        throw new InvalidDocumentException("Malformed content, must start with an object", null);
      }
      value(schema.root);
      if (json.nextToken() != null) {
        throw invalid("Malformed content, found extra data after parsing", null);
      }
      var built = document.build(id, routing, schema.keepsSource ? source : null);
      return new Parsed.Ready(built, schema.mapping(), document.warnings());
    } catch (JsonProcessingException e) {
      throw invalid("failed to parse: " + JsonProblem.of(e), null);
    } catch (IllegalArgumentException e) {
      throw invalid("failed to parse: " + e.getMessage(), e);
    }
  }

  /// Reads the value at the current token, whatever its shape, as belonging to `node`.
  private void value(Node node) throws IOException {
    JsonToken token = json.currentToken();
    if (token == JsonToken.START_OBJECT && node instanceof JoinField join) {
      relation(join);
    } else if (token == JsonToken.START_OBJECT) {
      members(asObject(node));
    } else if (token == JsonToken.START_ARRAY) {
      while (json.nextToken() != JsonToken.END_ARRAY) {
        value(node);
      }
    } else {
      Value value = Value.at(json);
      scalar(node, value);
      if (node instanceof MappedField field && !field.copyTo.isEmpty()) {
        field.copyTo.forEach(target -> scalar(child(schema.root, target), value));
      }
    }
  }

  private void members(MappedObject object) throws IOException {
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      value(child(object, name));
    }
  }

  /// Reads `{"name": "piglet", "parent": "s1"}`.
  private void relation(JoinField join) throws IOException {
    var given = new HashMap<String, String>();
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      if (!json.nextToken().isScalarValue() || !(key.equals("name") || key.equals("parent"))) {
        throw new IllegalArgumentException(
            "join field [%s] takes a plain [name] and [parent], not this [%s]"
                .formatted(join.path(), key));
      }
      given.put(key, json.getValueAsString());
    }
    document.addJoin(join.keywords(given.get("name"), given.get("parent"), id, routing));
  }

  private Node child(MappedObject parent, String name) {
    if (!parent.enabled()) {
      return Node.SKIPPED;
    }
    Node child = parent.children().get(name);
    if (child != null) {
      return child;
    }
    int dot = name.indexOf('.');
    if (dot >= 0) {
      return child(asObject(child(parent, name.substring(0, dot))), name.substring(dot + 1));
    }
    if (parent.path().isEmpty() && MetadataFields.RESERVED.contains(name)) {
      throw invalid(
          "Field ["
              + name
              + "] is a metadata field and cannot be added inside a document. Use the index API request parameters.",
          null);
    }
    return switch (parent.dynamic()) {
      case TRUE -> new Unmapped(FieldPaths.child(parent.path(), name));
      case FALSE -> Node.SKIPPED;
      case STRICT ->
          throw new StrictMappingException(
              "%smapping set to strict, dynamic introduction of [%s] within [%s] is not allowed"
                  .formatted(
                      where(), name, parent.path().isEmpty() ? Declaration.ROOT : parent.path()));
    };
  }

  private MappedObject asObject(Node node) {
    return switch (node) {
      case MappedObject object -> object;
      case Unmapped(String path) -> newFields().object(path);
      case Node.Alias alias -> throw unwritable(alias);
      case JoinField join ->
          throw invalid("join field [" + join.path() + "] cannot be part of a dotted name", null);
      case MappedField field ->
          throw misfit(
              field, "{...}", new IllegalArgumentException("found an object, not a value"));
    };
  }

  private void scalar(Node node, Value value) {
    switch (node) {
      case MappedField field -> index(field, value);
      case Unmapped(String path) -> newFields().field(path, value);
      case Node.Alias alias -> throw unwritable(alias);
      case JoinField join -> {
        if (!value.isNull()) {
          document.addJoin(join.keywords(value.toString(), null, id, routing));
        }
      }
      case MappedObject object -> {
        if (object.enabled() && !value.isNull()) {
          throw invalid(
              "object mapping for [%s] tried to parse field [%s] as object, but found a concrete value"
                  .formatted(object.path(), FieldPaths.name(object.path())),
              null);
        }
      }
    }
  }

  private void index(MappedField field, Value value) {
    try {
      document.add(field, value);
    } catch (IllegalArgumentException e) {
      throw misfit(field, value.preview(), e);
    }
    for (int i = 0; i < field.multiFields.size(); i++) {
      index(field.multiFields.get(i), value);
    }
  }

  private NewFields newFields() {
    if (newFields == null) {
      newFields = new NewFields(schema);
    }
    return newFields;
  }

  private InvalidDocumentException unwritable(Node.Alias alias) {
    return invalid("Cannot write to a field alias [" + alias.path() + "].", null);
  }

  private InvalidDocumentException misfit(MappedField field, String value, Throwable cause) {
    String message =
        "failed to parse field [%s] of type [%s] in document with id '%s'. Preview of field's value: '%s'"
            .formatted(field.path(), field.type().name(), id, value);
    if (schema.mapping().isGuessed(field.path())) {
      message +=
          ". The type was guessed from the field's first value; to choose it, give the index a mapping when you create it";
    }
    return invalid(message, cause);
  }

  private InvalidDocumentException invalid(String message, @Nullable Throwable cause) {
    return new InvalidDocumentException(where() + message, cause);
  }

  private String where() {
    JsonLocation at = json.currentTokenLocation();
    return "[" + at.getLineNr() + ":" + at.getColumnNr() + "] ";
  }
}
