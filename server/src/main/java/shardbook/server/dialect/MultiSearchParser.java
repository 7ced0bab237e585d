package shardbook.server.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import shardbook.server.json.Json;
import shardbook.server.json.Lines;
import shardbook.server.json.MalformedJsonException;
import shardbook.server.rest.ApiException;
import shardbook.server.rest.Fields;
import shardbook.server.rest.Fields.Fault;
import shardbook.server.rest.Parameters;
import shardbook.server.rest.Request;

/// Splits an `_msearch` body into searches: a header line, which says what a URL would, and a line
/// with the search's body. A blank line in the place of a header is an empty header.
public final class MultiSearchParser {
  /// One search, as if it had come by itself.
  public record Item(@Nullable String indices, JsonNode body, Parameters url) {}

  /// The records of one search, and the least that its answer takes.
  private static final int BYTES_PER_SEARCH = 4096;

  private static final List<String> HEADER_OPTIONS =
      List.of(
          "allow_no_indices",
          "allow_partial_search_results",
          "ccs_minimize_roundtrips",
          "expand_wildcards",
          "ignore_throttled",
          "ignore_unavailable",
          "preference",
          "request_cache",
          "routing",
          "search_type");

  private final Request request;
  private final Lines lines;

  /// Each search reads the URL anew, and keeps what it makes of it.
  private final int urlLength;

  private MultiSearchParser(Request request) {
    this.request = request;
    this.lines = new Lines(request.body());
    this.urlLength =
        request.parameters().path().length() + request.parameters().all().toString().length();
  }

  public static List<Item> parse(Request request) {
    return new MultiSearchParser(request).parse();
  }

  private List<Item> parse() {
    List<Item> items = new ArrayList<>();
    int unpaired = 0;
    while (lines.next()) {
      JsonNode header = line();
      unpaired = header.isMissingNode() ? 0 : lines.number();
      if (lines.next() && !(header.isMissingNode() && lines.isBlank())) {
        items.add(item(new Fields("header", Fault.ILLEGAL_ARGUMENT, header), line()));
        unpaired = 0;
      }
    }
    if (unpaired > 0) {
      throw ApiException.illegalArgument(
          "the msearch request ends after the header on line ["
              + unpaired
              + "], which needs a body");
    }
    if (items.isEmpty()) {
      throw ApiException.invalid("no requests added");
    }
    return items;
  }

  private Item item(Fields header, JsonNode body) {
    request.reserve(BYTES_PER_SEARCH + Json.treeBytes(urlLength));
    if (body.isMissingNode()) {
      throw ApiException.illegalArgument(
          "line [" + lines.number() + "] is blank, but should be the body of a search");
    }
    Map<String, String> options = new HashMap<>();
    for (String name : HEADER_OPTIONS) {
      List<String> values = header.list(name);
      if (!values.isEmpty()) {
        options.put(name, String.join(",", values));
      }
    }
    List<String> own = new ArrayList<>(header.list("index"));
    own.addAll(header.list("indices"));
    // `RestHighLevelClient` sends this with every search. Like a type in a path, it is ignored.
    header.list("types");
    header.finish(name -> "key [" + name + "] is not supported in the metadata section");
    String indices = own.isEmpty() ? request.optionalPath("index") : String.join(",", own);
    return new Item(indices, body, request.parameters().with(options));
  }

  private JsonNode line() {
    request.reserve(Json.treeBytes(lines.length()));
    try {
      return Json.read(lines.copy());
    } catch (MalformedJsonException e) {
      throw Fault.X_CONTENT_PARSE.of(
          "line [" + lines.number() + "] is not valid JSON: " + e.getMessage());
    }
  }
}
