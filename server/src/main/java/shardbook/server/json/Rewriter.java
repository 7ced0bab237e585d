package shardbook.server.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.filter.FilteringGeneratorDelegate;
import com.fasterxml.jackson.core.filter.TokenFilter;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import shardbook.index.mapping.JsonParsers;

/// Turns finished JSON into another form, in one streaming pass: filtered, indented or YAML.
///
/// Doing that afterwards keeps the common response, which wants none of it, a plain stream. Numbers
/// are copied as text, so `1.50` stays `1.50` and no digit is lost.
public final class Rewriter {
  private static final JsonFactory JSON = Out.MAPPER.getFactory();

  private Rewriter() {}

  /// Keeps the part that `filter` includes. The outermost brackets always stay.
  public static byte[] filter(byte[] json, TokenFilter filter) {
    var path = TokenFilter.Inclusion.INCLUDE_ALL_AND_PATH;
    byte[] kept =
        copy(
            json,
            JSON,
            Blocks.UNMETERED,
            out -> new FilteringGeneratorDelegate(out, filter, path, true));
    return kept.length > 0 ? kept : (json[0] == '[' ? "[]" : "{}").getBytes(StandardCharsets.UTF_8);
  }

  /// Indenting can make deep JSON a thousand times as long, so `meter` is told as it grows.
  public static byte[] pretty(byte[] json, LongConsumer meter) {
    var indenter = new DefaultIndenter("  ", "\n");
    var printer = new DefaultPrettyPrinter().withObjectIndenter(indenter);
    return copy(
        json, JSON, meter, out -> out.setPrettyPrinter(printer.withArrayIndenter(indenter)));
  }

  public static byte[] yaml(byte[] json, LongConsumer meter) {
    return copy(
        json,
        YAMLFactory.builder().streamWriteConstraints(JSON.streamWriteConstraints()).build(),
        meter,
        out -> out);
  }

  private static byte[] copy(
      byte[] json, JsonFactory format, LongConsumer meter, UnaryOperator<JsonGenerator> setUp) {
    var bytes = new Blocks(meter);
    try (JsonParser in = JsonParsers.ACCEPTED.open(json);
        JsonGenerator out = setUp.apply(format.createGenerator(bytes))) {
      for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
        if (token.isNumeric()) {
          out.writeNumber(in.getText());
        } else {
          out.copyCurrentEvent(in);
        }
      }
      if (out.getPrettyPrinter() != null) {
        out.writeRaw('\n');
      }
    } catch (IOException e) {
      throw new IllegalStateException("could not rewrite JSON that was valid before", e);
    }
    return bytes.toByteArray();
  }
}
