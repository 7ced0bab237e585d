package shardbook.server.cli.rows;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import shardbook.index.mapping.JsonProblem;

/// Reads one JSON object a line. Whatever is wrong with one line harms no other.
record JsonLines(Text text) implements Row.Reader {
  @Override
  public @Nullable Row next() throws IOException {
    while (true) {
      long number = text.line();
      String line = text.readLine();
      if (line == null) {
        return null;
      }
      if (!line.isBlank()) {
        return parse(text, number, line.strip());
      }
    }
  }

  static Row parse(Text text, long line, String json) {
    String fault = text.faultIn(json);
    if (fault != null) {
      return new Row.Bad(line, fault);
    }
    try {
      return ExactJson.MAPPER.readTree(json) instanceof ObjectNode fields
          ? new Row.Good(line, fields, json.indexOf('\n') < 0 ? json : null)
          : new Row.Bad(line, "the row is not a JSON object");
    } catch (JsonProcessingException e) {
      String problem = JsonProblem.of(e);
      return new Row.Bad(line, "the row is not one whole JSON object: " + problem);
    } catch (NumberFormatException _) {
      // Jackson lets this through, for an exponent that no `BigDecimal` can hold.
      return new Row.Bad(line, "a number in the row is out of range");
    }
  }
}
