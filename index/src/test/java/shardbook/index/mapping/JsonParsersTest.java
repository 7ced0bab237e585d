package shardbook.index.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.lang.ref.WeakReference;
import org.junit.jupiter.api.Test;

class JsonParsersTest {
  @Test
  void aKeyThatWasReadIsNotKept() throws IOException {
    WeakReference<String> key = firstKey("{\"" + "k".repeat(40_000) + "\": 1}");
    for (int i = 0; i < 20 && !key.refersTo(null); i++) {
      System.gc();
    }
    assertThat(key.refersTo(null)).isTrue();
  }

  private static WeakReference<String> firstKey(String json) throws IOException {
    try (JsonParser parser = JsonParsers.STRICT.open(json.getBytes(UTF_8))) {
      parser.nextToken();
      String key = parser.nextFieldName();
      assertThat(json).startsWith("{\"" + key + "\"");
      return new WeakReference<>(key);
    }
  }
}
