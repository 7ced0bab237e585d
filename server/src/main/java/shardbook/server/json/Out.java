package shardbook.server.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import shardbook.index.settings.Units;

/// Writes JSON straight to bytes, with no tree between. Objects and arrays take their contents as a
/// block, so the code nests as the output does and every bracket is closed.
public final class Out {
  /// Writes any depth: what a user nested up to the limit comes back a few levels deeper.
  static final JsonMapper MAPPER =
      new JsonMapper(
          JsonFactory.builder()
              .streamWriteConstraints(
                  StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
              .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
              .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
              .build());

  private interface Step {
    void run() throws IOException;
  }

  private final Blocks bytes;
  private final JsonGenerator json;
  private final boolean human;
  private final boolean typed;

  private Out(Blocks bytes, JsonGenerator json, boolean human, boolean typed) {
    this.bytes = bytes;
    this.json = json;
    this.human = human;
    this.typed = typed;
  }

  /// Runs `writer` and returns what it wrote.
  ///
  /// @param human whether sizes and times are also written in units that people read
  public static byte[] write(boolean human, Consumer<Out> writer) {
    return ByteBufUtil.getBytes(write(human, false, Blocks.UNMETERED, writer));
  }

  /// The same, for a reader that may need each document to have a `_type`.
  ///
  /// @param meter is told of the bytes as they are written, and throws if there is no room
  public static ByteBuf write(
      boolean human, boolean typed, LongConsumer meter, Consumer<Out> writer) {
    var bytes = new Blocks(meter);
    try (JsonGenerator json = MAPPER.createGenerator(bytes)) {
      writer.accept(new Out(bytes, json, human, typed));
    } catch (IOException e) {
      throw new IllegalStateException("could not write a response", e);
    }
    return bytes.finish();
  }

  public boolean isHuman() {
    return human;
  }

  /// Writes which index a document is in.
  public void indexOfDocument(String index) {
    field("_index", index);
    if (typed) {
      field("_type", "_doc");
    }
  }

  public void object(Runnable members) {
    run(json::writeStartObject);
    members.run();
    run(json::writeEndObject);
  }

  public void object(String name, Runnable members) {
    name(name);
    object(members);
  }

  public <T extends @Nullable Object> void array(Iterable<T> items, Consumer<T> element) {
    run(json::writeStartArray);
    items.forEach(element);
    run(json::writeEndArray);
  }

  public <T extends @Nullable Object> void array(
      String name, Iterable<T> items, Consumer<T> element) {
    name(name);
    array(items, element);
  }

  /// Writes an array of `count` objects.
  public void objects(String name, int count, IntConsumer membersOfEach) {
    name(name);
    run(json::writeStartArray);
    for (int i = 0; i < count; i++) {
      run(json::writeStartObject);
      membersOfEach.accept(i);
      run(json::writeEndObject);
    }
    run(json::writeEndArray);
  }

  /// Writes an array with an object for each item.
  public <T> void objects(String name, List<T> items, Consumer<T> members) {
    objects(name, items.size(), i -> members.accept(items.get(i)));
  }

  /// Writes a scalar, or a collection, map or JSON tree of them.
  public void value(@Nullable Object value) {
    run(() -> {
      switch (value) {
        case String text -> json.writeString(text);
        case Long number -> json.writeNumber(number);
        case Float number -> json.writeNumber(number);
        case Integer number -> json.writeNumber(number);
        case Double number -> json.writeNumber(number);
        case null -> json.writeNull();
        default -> json.writePOJO(value);
      }
    });
  }

  public void field(String name, @Nullable Object value) {
    name(name);
    value(value);
  }

  public void field(String name, long value) {
    run(() -> json.writeNumberField(wellFormed(name), value));
  }

  public void field(String name, boolean value) {
    run(() -> json.writeBooleanField(wellFormed(name), value));
  }

  /// Writes the field unless its value is null.
  public void optional(String name, @Nullable Object value) {
    if (value != null) {
      field(name, value);
    }
  }

  /// Writes a score, or null for the NaN that stands for none.
  public void score(String name, float score) {
    field(name, Float.isNaN(score) ? null : Float.valueOf(score));
  }

  /// Writes `name_in_bytes`, and for humans `name` too.
  public void size(String name, long byteCount) {
    optional(name, human ? Units.formatBytes(byteCount) : null);
    field(name + "_in_bytes", byteCount);
  }

  /// Writes `name_in_millis`, and for humans `name` too.
  public void time(String name, Duration time) {
    optional(name, human ? Units.formatTime(Duration.ofMillis(time.toMillis())) : null);
    field(name + "_in_millis", time.toMillis());
  }

  /// Copies a value that is JSON already, without reading it.
  public void raw(byte[] value) {
    // An empty raw value makes the generator write the comma or colon that comes first.
    run(() -> json.writeRawValue(""));
    run(json::flush);
    bytes.write(value, 0, value.length);
  }

  public void raw(String name, byte[] value) {
    name(name);
    raw(value);
  }

  private void name(String name) {
    run(() -> json.writeFieldName(wellFormed(name)));
  }

  /// A user's string can become a key, as that of a keyed range does. Parsers take half of a
  /// surrogate pair in a string but not in a key, so there it is written as `?`.
  private static String wellFormed(String name) {
    for (int i = 0; i < name.length(); i++) {
      if (Character.isSurrogate(name.charAt(i))) {
        return new String(name.getBytes(UTF_8), UTF_8);
      }
    }
    return name;
  }

  private static void run(Step step) {
    try {
      step.run();
    } catch (IOException e) {
      // Jackson wraps whatever is thrown while it writes a collection, the meter's refusal too.
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException("could not write a response", e);
    }
  }
}
