package shardbook.server.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.Node;
import shardbook.cluster.read.Caller;
import shardbook.cluster.read.ScrollPage;
import shardbook.cluster.read.SearchReply;
import shardbook.cluster.read.Searches;
import shardbook.query.SearchRequest;
import shardbook.server.dialect.Search;
import shardbook.server.dialect.SearchCall;
import shardbook.server.dialect.SearchCall.Target;
import shardbook.server.dialect.SearchReport;
import shardbook.server.dialect.TermsLookups;
import shardbook.server.http.Client;
import shardbook.server.json.Out;
import shardbook.server.rest.Parameters;
import shardbook.server.rest.Request;

/// One search, alone or of an `_msearch`, from its JSON to the members of its answer. Making one
/// reads and checks the request, and starts nothing.
final class SearchRun {
  private final JsonNode body;
  private final Parameters url;
  private final TermsLookups lookups;
  private final Supplier<SearchCall> parse;
  private final SearchCall parsed;

  SearchRun(@Nullable String indices, JsonNode body, Parameters url) {
    this.body = body;
    this.url = url;
    lookups = new TermsLookups(body);
    parse = () -> SearchCall.parse(indices, body, url);
    parsed = parse.get();
  }

  CompletableFuture<Consumer<Out>> start(Node node, Request http) {
    return lookups
        .resolve(node.gets(), http, parsed, parse)
        .thenCompose(call -> run(call, node, http));
  }

  private CompletableFuture<Consumer<Out>> run(SearchCall call, Node node, Request http) {
    Searches searches = node.searches();
    SearchRequest request = call.request(node.state());
    Search search = call.search();
    Client client = http.client();
    return switch (call.target()) {
      case Target.Indices(var scope) ->
          searches
              .search(scope, request, call.options(), caller(http))
              .thenApply(reply -> out -> write(out, search, reply, client));
      case Target.NewScroll(var scope, var keepAlive) ->
          searches
              .openScroll(
                  scope, keepAlive, request, call.options(), ScrollMemo.of(body, url), caller(http))
              .thenApply(page -> out -> write(out, search, page, client));
      case Target.PointInTime(var id, var keepAlive) ->
          searches
              .search(id, keepAlive, request, call.options(), caller(http))
              .thenApply(reply ->
                  out -> {
                    out.field("pit_id", id.encode());
                    write(out, search, reply, client);
                  });
    };
  }

  static Caller caller(Request http) {
    return new Caller(http.client().waited(), http.client().gone(), http::reserveForAnswer);
  }

  static void write(Out out, Search search, ScrollPage page, Client client) {
    out.field("_scroll_id", page.next().encode());
    write(out, search, page.reply(), client);
  }

  private static void write(Out out, Search search, SearchReply reply, Client client) {
    out.field("took", client.waited().toMillis());
    out.field("timed_out", reply.timedOut());
    SearchReport.write(out, reply);
    search.writeHits(out, reply);
  }
}
