package shardbook.server.json;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Arrays;
import java.util.Set;
import java.util.function.LongConsumer;
import shardbook.index.mapping.JsonParsers;

/// Reads what users send: exactly one value in UTF-8, with no key given twice.
///
/// Text that is not such JSON is a [MalformedJsonException].
public final class Json {
  private static final JsonMapper MAPPER = new JsonMapper();
  private static final ObjectReader PLAIN = MAPPER.reader();
  private static final ObjectReader EXACT =
      PLAIN
          .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES);

  private Json() {}

  /// About the most memory that a tree takes for so much text, which it does if that is all `{},`.
  public static long treeBytes(int textBytes) {
    return 32L * textBytes;
  }

  /// The value in `bytes`, or the missing node if there is only white space.
  public static JsonNode read(byte[] bytes) {
    return read(bytes, PLAIN);
  }

  /// The same, but a fraction keeps its digits. As an id, `1.10` is not `1.1`.
  public static JsonNode readExact(byte[] bytes) {
    return read(bytes, EXACT);
  }

  private static JsonNode read(byte[] bytes, ObjectReader reader) {
    try (JsonParser parser = JsonParsers.STRICT.open(bytes)) {
      JsonNode value = parser.nextToken() == null ? MAPPER.missingNode() : reader.readTree(parser);
      expectEnd(parser);
      return value;
    } catch (IOException e) {
      throw new MalformedJsonException(e);
    }
  }

  /// The object in `bytes`, where an object under one of `rawKeys` stays the bytes that the user
  /// wrote, as a binary node. A document keeps the spelling of its numbers that way.
  ///
  /// @param reserve is told how much memory each other member is about to take
  public static ObjectNode readKeepingRaw(byte[] bytes, Set<String> rawKeys, LongConsumer reserve) {
    try (JsonParser parser = JsonParsers.STRICT.open(bytes)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new JsonParseException(parser, "expected an object");
      }
      ObjectNode object = MAPPER.createObjectNode();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        JsonToken first = parser.nextToken();
        if (first.isScalarValue()) {
          reserve.accept(treeBytes(key.length() + 1));
          object.set(key, MAPPER.readTree(parser));
          continue;
        }
        int start = (int) parser.currentTokenLocation().getByteOffset();
        parser.skipChildren();
        byte[] raw =
            Arrays.copyOfRange(bytes, start, (int) parser.currentLocation().getByteOffset());
        if (first == JsonToken.START_OBJECT && rawKeys.contains(key)) {
          object.put(key, raw);
        } else {
          reserve.accept(treeBytes(raw.length));
          object.set(key, read(raw));
        }
      }
      expectEnd(parser);
      return object;
    } catch (IOException e) {
      throw new MalformedJsonException(e);
    }
  }

  /// Checks that the value which begins `bytes` also ends there, building nothing.
  public static void checkComplete(byte[] bytes) {
    try (JsonParser parser = JsonParsers.STRICT.open(bytes)) {
      parser.nextToken();
      parser.skipChildren();
    } catch (IOException e) {
      throw new MalformedJsonException(e);
    }
  }

  private static void expectEnd(JsonParser parser) throws IOException {
    if (parser.nextToken() != null) {
      throw new JsonParseException(parser, "unexpected content after the end of the value");
    }
  }
}
