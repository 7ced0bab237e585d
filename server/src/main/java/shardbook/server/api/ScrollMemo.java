package shardbook.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.HashMap;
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

  static String of(JsonNode body, Parameters url) {
    ObjectNode memo = JsonNodeFactory.instance.objectNode();
    url.all().forEach(memo.putObject("url")::put);
    return (body.isObject() ? memo.set("body", body) : memo).toString();
  }

  static Search recall(String memo) {
    return memo.length() <= LONGEST_REMEMBERED ? RECENT.get(memo) : parse(memo);
  }

  private static Search parse(String memo) {
    JsonNode json = Json.read(memo.getBytes(UTF_8));
    var url = new HashMap<String, String>();
    json.path("url").properties().forEach(each -> url.put(each.getKey(), each.getValue().asText()));
    return SearchCall.parse(null, json.path("body"), Parameters.none().with(url)).search();
  }
}
