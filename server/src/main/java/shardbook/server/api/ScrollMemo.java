package shardbook.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import shardbook.server.dialect.Search;
import shardbook.server.dialect.SearchCall;
import shardbook.server.json.Json;
import shardbook.server.rest.Parameters;

/// The request that opened a scroll, as text that is kept with it. Any node may be asked for a
/// later page, and must write its hits as the first one would.
final class ScrollMemo {
  private static final int MOST_REMEMBERED = 64;
  private static final int LONGEST_REMEMBERED = 1024;

  /// Every page of an export brings the same text, and parsing it took a fifteenth of the time.
  private static final LoadingCache<String, Search> RECENT =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(MOST_REMEMBERED)
          .softValues()
          .build(ScrollMemo::parse);

  private ScrollMemo() {}

  /// Two lines of JSON. In one object, the body could nest deeper than we read.
  static String of(JsonNode body, Parameters url) {
    ObjectNode options = JsonNodeFactory.instance.objectNode();
    url.all().forEach(options::put);
    return options + "\n" + body;
  }

  static Search recall(String memo) {
    return memo.length() <= LONGEST_REMEMBERED ? RECENT.get(memo) : parse(memo);
  }

  private static Search parse(String memo) {
    List<JsonNode> lines =
        Stream.of(memo.split("\n", 2)).map(line -> Json.read(line.getBytes(UTF_8))).toList();
    var url = new HashMap<String, String>();
    lines.getFirst().forEachEntry((name, value) -> url.put(name, value.asText()));
    return SearchCall.parse(null, lines.getLast(), Parameters.none().with(url)).search();
  }
}
