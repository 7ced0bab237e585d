package shardbook.server.rest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.LongConsumer;
import shardbook.server.http.Answer;
import shardbook.server.http.Body;
import shardbook.server.http.Client;
import shardbook.server.http.Refusal;
import shardbook.server.http.Service;

/// Takes a request to its endpoint, and turns whatever comes back, failures too, into an answer.
///
/// A small request is read on the event loop, and its answer written on the thread that has the
/// result: handing either to another thread would take longer than the work. A large one is read
/// and answered on a worker.
public final class Dispatcher implements Service {
  private static final int SMALL_BODY_BYTES = 16 * 1024;

  private static final QueryStringDecoder.Builder URL =
      QueryStringDecoder.builder().semicolonIsNormalChar(true).maxParams(Integer.MAX_VALUE);

  private final Router router;
  private final Function<Throwable, ApiException> errors;
  private final Executor workers;

  /// @param errors says how Elasticsearch would report a failure
  public Dispatcher(
      List<Route> routes, Function<Throwable, ApiException> errors, Executor workers) {
    this.router = new Router(routes);
    this.errors = errors;
    this.workers = workers;
  }

  @Override
  public CompletableFuture<Answer> answer(HttpRequest head, Body body, Client client) {
    Executor executor = body.isAtMost(SMALL_BODY_BYTES) ? Runnable::run : workers;
    return CompletableFuture.completedFuture(head)
        .thenComposeAsync(_ -> read(head, body, client, executor), executor)
        .exceptionally(failure -> failed(failure, Format.PLAIN));
  }

  @Override
  public Answer refuse(Refusal refusal) {
    return failed(refusal, Format.PLAIN);
  }

  private CompletableFuture<Answer> read(
      HttpRequest head, Body body, Client client, Executor executor) {
    QueryStringDecoder url = URL.build(textOf(head.uri()));
    var parameters = new Parameters(url.rawPath(), url.parameters());
    Format format = Format.of(parameters, head);
    var exchange = new Exchange(head, url.rawPath(), parameters, body, client, format, executor);
    return CompletableFuture.completedFuture(exchange)
        .thenCompose(this::route)
        .exceptionally(failure -> failed(failure, format));
  }

  /// Netty gives a character for each byte, and curl sends what is not ASCII unescaped.
  private static String textOf(String uri) {
    // Netty would drop what follows, and `DELETE /books#old` would delete `books`.
    if (uri.indexOf('#') >= 0) {
      throw ApiException.illegalArgument("a [#] in a URL must be written as [%23]");
    }
    // Decoding puts one mark in place of any bad byte, so two ids could name the same document.
    byte[] unescaped = QueryStringDecoder.decodeComponent(uri, ISO_8859_1).getBytes(ISO_8859_1);
    if (!ByteBufUtil.isText(Unpooled.wrappedBuffer(unescaped), UTF_8)) {
      throw ApiException.illegalArgument("the URL is not UTF-8");
    }
    return new String(uri.getBytes(ISO_8859_1), UTF_8);
  }

  private record Exchange(
      HttpRequest head,
      String path,
      Parameters parameters,
      Body body,
      Client client,
      Format format,
      Executor executor) {
    String asked() {
      return "uri [" + path + "] and method [" + head.method().name() + "]";
    }
  }

  private CompletableFuture<Answer> route(Exchange exchange) {
    String method = exchange.head().method().name();
    Router.Match match = router.find(exchange.path()).orElse(null);
    if (match == null || (match.isFarFetched() && !match.endpoints().containsKey(method))) {
      return turnAway(exchange, bareError(400, "no handler found for " + exchange.asked()));
    }
    Route.Endpoint endpoint = match.endpoints().get(method);
    if (endpoint == null) {
      Set<String> allowed = match.endpoints().keySet();
      Response response =
          method.equals("OPTIONS")
              ? Response.text("")
              : bareError(
                  405, "Incorrect HTTP method for " + exchange.asked() + ", allowed: " + allowed);
      return turnAway(exchange, response.withHeader("Allow", String.join(",", allowed)));
    }
    String type = exchange.head().headers().get(HttpHeaderNames.CONTENT_TYPE, "");
    if (!exchange.body().isAtMost(0) && !isJson(type)) {
      String reason = "Content-Type header [" + type + "] is not supported";
      return turnAway(exchange, bareError(406, reason));
    }
    var request =
        new Request(
            match.values(),
            exchange.parameters(),
            exchange.body(),
            exchange.client(),
            exchange.format());
    CompletableFuture<?> ready = endpoint.whenReady(request);
    if (!endpoint.equals(match.endpoints().get("GET"))) {
      request.cannotBeRepeated();
    }
    return ready.thenComposeAsync(
        _ -> serve(endpoint, request, exchange), ready.isDone() ? Runnable::run : workers);
  }

  private CompletableFuture<Answer> serve(
      Route.Endpoint endpoint, Request request, Exchange exchange) {
    String method = exchange.head().method().name();
    Route.Action<?> action = endpoint.prepare(request);
    exchange.parameters().finish();
    if (request.hasUnreadBody()) {
      throw ApiException.illegalArgument(
          "request [" + method + " " + exchange.path() + "] does not support having a body");
    }
    return run(action, exchange, request::reserveWritten);
  }

  private static <T> CompletableFuture<Answer> run(
      Route.Action<T> action, Exchange exchange, LongConsumer meter) {
    return action
        .call()
        .get()
        .thenApplyAsync(
            result -> exchange.format().apply(action.respond().apply(result), meter),
            exchange.executor());
  }

  private static boolean isJson(String contentType) {
    return MediaType.parse(contentType)
        .filter(t -> t.syntax() == MediaType.Syntax.JSON)
        .isPresent();
  }

  private static CompletableFuture<Answer> turnAway(Exchange exchange, Response response) {
    return CompletableFuture.completedFuture(exchange.format().forError().apply(response));
  }

  /// Until a request has reached an endpoint, Elasticsearch's `error` is a string.
  private static Response bareError(int status, String reason) {
    return Response.object(
        status,
        out -> {
          out.field("error", reason);
          out.field("status", status);
        });
  }

  private Answer failed(Throwable failure, Format format) {
    ApiException error = errors.apply(failure);
    Response response =
        Response.object(
            error.status(),
            out -> {
              out.object(
                  "error",
                  () -> {
                    error.write(out);
                    out.optional("stack_trace", format.errorTrace() ? traceOf(failure) : null);
                  });
              out.field("status", error.status());
            });
    if (error.status() == 401) {
      // This makes a browser ask for a password, and some clients send theirs only when asked.
      response =
          response.withHeader("WWW-Authenticate", "Basic realm=\"security\", charset=\"UTF-8\"");
    }
    return format.forError().apply(response);
  }

  private static String traceOf(Throwable failure) {
    var trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return trace.toString();
  }
}
