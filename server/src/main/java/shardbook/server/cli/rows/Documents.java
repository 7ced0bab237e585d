package shardbook.server.cli.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The second reading of one file, which makes a document of each row.
///
/// A value that cannot be read as its field's type is sent as it is written, for the node to judge.
/// A line of JSON in which nothing needs respelling is sent byte for byte.
public final class Documents {
  /// Where exports keep these two, under names that no document may contain.
  private static final String ID = "_id";

  private static final String ROUTING = "_routing";

  /// A `place` is the file's name and the line's number.
  public interface Sink {
    void add(String place, @Nullable String id, @Nullable String routing, byte[] source)
        throws IOException, InterruptedException;

    void fail(String place, String problem);
  }

  private static final class BadValue extends RuntimeException {
    BadValue(String problem) {
      super(problem, null, false, false);
    }
  }

  private final Survey survey;
  private final LoadOptions options;
  private final Map<String, Reading> readings;
  private final @Nullable String idField;
  private final @Nullable String routingField;

  Documents(
      Survey survey,
      LoadOptions options,
      Map<String, Reading> readings,
      @Nullable String idField,
      @Nullable String routingField) {
    this.survey = survey;
    this.options = options;
    this.readings = readings;
    this.idField = idField;
    this.routingField = routingField;
  }

  static boolean isKey(String path) {
    return path.equals(ID) || path.equals(ROUTING);
  }

  /// What the user should know about lines that are not loaded, and are not bad rows either.
  public Optional<String> remark() {
    return survey.format instanceof Format.Table table && table.firstLine() > 2
        ? Optional.of(
            "%s: the header ends on line %d; what stands above it is left out."
                .formatted(survey.file.name(), table.firstLine() - 1))
        : Optional.empty();
  }

  public void sendTo(Sink sink) throws IOException, InterruptedException {
    try (var text = new Text(survey.file, options.encoding)) {
      Row.Reader reader = survey.format.reader(survey.file, text, options);
      for (Row row = reader.next(); row != null; row = reader.next()) {
        String place = survey.file.name() + ":" + row.line();
        switch (row) {
          case Row.Bad bad -> sink.fail(place, bad.problem());
          case Row.Good good -> send(place, good, sink);
        }
      }
    }
  }

  private void send(String place, Row.Good row, Sink sink)
      throws IOException, InterruptedException {
    ObjectNode fields = row.fields();
    try {
      String id = key(fields, idField, ID);
      String routing = key(fields, routingField, ROUTING);
      boolean changed = fields.remove(ID) != null;
      changed |= fields.remove(ROUTING) != null;
      changed |= Values.visit(fields, this::respell);
      if (survey.isTable()) {
        fields.properties().removeIf(field -> field.getValue().isNull());
        // Nothing but marks such as a dash or n/a, and so an empty row.
        if (fields.isEmpty() && id == null) {
          return;
        }
      }
      String json = changed ? null : row.json();
      byte[] source =
          json == null ? ExactJson.MAPPER.writeValueAsBytes(fields) : json.getBytes(UTF_8);
      sink.add(place, id, routing, source);
    } catch (BadValue bad) {
      sink.fail(place, String.valueOf(bad.getMessage()));
    }
  }

  /// The id or the routing value, as it is written.
  private static @Nullable String key(ObjectNode fields, @Nullable String asked, String usual) {
    String name = asked == null ? usual : asked;
    JsonNode value = fields.has(name) ? fields.path(name) : fields.at(pointerTo(name));
    if (asked == null && (value.isMissingNode() || value.isNull())) {
      return null;
    }
    if (!value.isIntegralNumber() && !(value.isTextual() && !value.asText().isEmpty())) {
      throw new BadValue("the field [" + name + "] holds no text or whole number");
    }
    return value.asText();
  }

  private static String pointerTo(String path) {
    return "/" + path.replace("~", "~0").replace("/", "~1").replace('.', '/');
  }

  private JsonNode respell(String path, JsonNode value) {
    Reading reading = readings.get(path);
    if (reading == null || !value.isTextual()) {
      return value;
    }
    String text = value.asText();
    boolean date = reading == Reading.DAY_FIRST || reading == Reading.MONTH_FIRST;
    if (!date && !survey.isTable()) {
      return value;
    }
    if (Column.isNoValue(text, survey.isTable())) {
      return NullNode.instance;
    }
    JsonNode read = reading.read(text, options);
    if (read == null && date && survey.isTable() && Dates.isDayNumber(text)) {
      // A node would take it for milliseconds after 1970.
      throw new BadValue(
          "[%s] in [%s] is a spreadsheet's day number; format the column as dates and save it again"
              .formatted(text, path));
    }
    return read == null ? value : read;
  }
}
