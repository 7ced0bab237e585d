package shardbook.server.api;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.Node;
import shardbook.cluster.loop.Futures;
import shardbook.server.dialect.Errors;
import shardbook.server.dialect.MultiSearchParser;
import shardbook.server.dialect.SearchCall;
import shardbook.server.json.Out;
import shardbook.server.rest.ApiException;
import shardbook.server.rest.Parameters;
import shardbook.server.rest.Request;
import shardbook.server.rest.Response;
import shardbook.server.rest.Route;
import shardbook.server.rest.Route.Action;

/// `_msearch`: several searches in one request. One that cannot be read fails them all before any
/// starts; one that fails as it runs fails alone.
record MultiSearchApi(Node node, Executor workers) {
  private static final String CONCURRENCY = "max_concurrent_searches";

  List<Route> routes() {
    return List.of(
        new Route("GET POST", "[/{index}[/{type}]]/_msearch", this::search),
        new Route("GET POST", "/{index}/_doc/_msearch", this::search));
  }

  private Action<?> search(Request request) {
    Parameters url = request.parameters();
    if (url.has("scroll")) {
      throw ApiException.illegalArgument("[scroll] cannot be used with [_msearch]");
    }
    int width =
        url.has(CONCURRENCY)
            ? SearchCall.atLeast(url, CONCURRENCY, 1)
            : Runtime.getRuntime().availableProcessors() + 1;
    List<SearchRun> searches =
        MultiSearchParser.parse(request).stream()
            .map(item -> new SearchRun(item.indices(), item.body(), item.url()))
            .toList();
    return new Action<>(
        () -> runAll(searches, width, request),
        answers ->
            Response.ok(out -> {
              out.field("took", request.client().waited().toMillis());
              out.array("responses", answers, out::raw);
            }));
  }

  /// Each search waits for the one `width` before it, so a long list cannot fill the node's queue.
  private CompletableFuture<List<byte[]>> runAll(
      List<SearchRun> searches, int width, Request request) {
    List<CompletableFuture<byte[]>> answers = new ArrayList<>();
    for (SearchRun search : searches) {
      CompletableFuture<?> turn =
          answers.size() < width
              ? CompletableFuture.completedFuture(true)
              : answers.get(answers.size() - width);
      answers.add(
          turn.thenComposeAsync(
              _ ->
                  search
                      .start(node, request)
                      .handle((members, error) -> write(request, members, error)),
              workers));
    }
    return Futures.results(answers);
  }

  /// A short request may ask for any number of large pages, which are all held until the last.
  private static byte[] write(Request request, Consumer<Out> members, @Nullable Throwable failure) {
    return request.writePart(out -> out.object(() -> writeAnswer(out, members, failure)));
  }

  private static void writeAnswer(Out out, Consumer<Out> members, @Nullable Throwable failure) {
    if (failure == null) {
      members.accept(out);
      out.field("status", 200);
    } else {
      ApiException error = Errors.translate(failure);
      out.object("error", () -> error.write(out));
      out.field("status", error.status());
    }
  }
}
