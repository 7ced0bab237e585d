package shardbook.server.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Talks to the port in raw bytes. The service behind it echoes the path and the body.
class ConnectionTest {
  private static final int MAX_BODY = 1000;
  private static final int CAPACITY = 6000;

  private HttpServer server;

  private static final class Echo implements Service {
    @Override
    public CompletableFuture<Answer> answer(HttpRequest head, Body body, Client client) {
      if (head.uri().equals("/large")) {
        body.reserve(CAPACITY);
        return CompletableFuture.completedFuture(reply(200, "x".repeat(32 << 20)));
      }
      if (head.uri().equals("/endless")) {
        return client.gone().thenApply(_ -> reply(400, "cancelled"));
      }
      long delay = head.uri().equals("/slow") ? 100 : 0;
      return CompletableFuture.supplyAsync(
              () -> reply(200, head.uri() + ":" + new String(body.bytes(), ISO_8859_1)),
              CompletableFuture.delayedExecutor(delay, MILLISECONDS))
          .exceptionally(e -> refuse((Refusal) ((CompletionException) e).getCause()));
    }

    @Override
    public Answer refuse(Refusal refusal) {
      return reply(refusal.kind().status(), refusal.kind().name());
    }

    private static Answer reply(int status, String text) {
      return new Answer(status, Map.of(), ("<" + text + ">").getBytes(ISO_8859_1));
    }
  }

  @BeforeEach
  void start() throws IOException {
    start(ConnectionLimits.USUAL);
  }

  private void start(ConnectionLimits limits) throws IOException {
    if (server != null) {
      server.close();
    }
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    server =
        HttpServer.start(
            address, new Door.Local(), new Budget(MAX_BODY, CAPACITY), limits, new Echo());
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void theServiceHearsThatAClientHasStoppedSending() throws IOException {
    assertThat(answers(post("/endless", ""))).containsExactly("<cancelled>");
  }

  @Test
  void pipelinedRequestsAreAnsweredInOrder() throws IOException {
    assertThat(answers(post("/slow", "a") + post("/quick", "b") + post("/quick", "c")))
        .containsExactly("</slow:a>", "</quick:b>", "</quick:c>");
  }

  @Test
  void aLongPipelineOfRefusalsIsAnsweredWhole() throws IOException {
    assertThat(answers("GET / HTTP/1.1\r\nHost: a\r\n\r\n".repeat(2000))).hasSize(2000);
  }

  @Test
  void aLongPipelineBehindASlowRequestIsAnsweredWholeAndInOrder() throws IOException {
    List<String> bodies = IntStream.range(0, 300).mapToObj(i -> i + "x".repeat(i)).toList();
    String pipeline = bodies.stream().map(body -> post("/", body)).collect(Collectors.joining());
    assertThat(answers(post("/slow", "") + pipeline).stream().skip(1))
        .containsExactlyElementsOf(bodies.stream().map(body -> "</:" + body + ">").toList());
  }

  @Test
  void littleOfAPipelineIsDecodedBeforeItsTurn() {
    var valve = new Valve();
    var pace = new Pace(ConnectionLimits.USUAL);
    var decoded = new AtomicInteger();
    var counter =
        new ChannelInboundHandlerAdapter() {
          @Override
          public void channelRead(ChannelHandlerContext context, Object part) {
            decoded.addAndGet(part instanceof HttpRequest ? 1 : 0);
            context.fireChannelRead(part);
          }
        };
    var connection =
        new Connection(new Door.Local(), new Echo(), new Budget(MAX_BODY, CAPACITY), pace, valve);
    var channel = new EmbeddedChannel(valve, new RequestDecoder(), counter, connection);
    ByteBuf bytes = Unpooled.copiedBuffer(post("/endless", "").repeat(1500), ISO_8859_1);
    channel.writeInbound(bytes);
    assertThat(decoded.get()).isBetween(1, 100);
    assertThat(channel.config().isAutoRead()).isFalse();
    channel.finishAndReleaseAll();
    assertThat(bytes.refCnt()).isZero();
  }

  @Test
  void theNumberOfHeadersIsLimitedForEachRequest() throws IOException {
    String most = "a: b\r\n".repeat(RequestDecoder.MAX_HEADERS - 1);
    assertThat(
            answers(post("/", most, "1") + post("/", most, "2") + post("/", most + "a: b\r\n", "")))
        .containsExactly("</:1>", "</:2>", "<MALFORMED>");
  }

  @Test
  void chunksAreJoined() throws IOException {
    assertThat(answers(chunked("ab", "cde", "f"))).containsExactly("</:abcdef>");
  }

  @Test
  void gzipIsInflated() throws IOException {
    assertThat(answers(gzipped("whale"))).containsExactly("</:whale>");
  }

  @Test
  void aBodyOverTheLimitIsRefusedHoweverItComesAndTheConnectionGoesOn() throws IOException {
    String most = "x".repeat(MAX_BODY);
    String requests = post("/", most + "x") + chunked(most, "x", "y") + gzipped(most + "x");
    assertThat(answers(requests + post("/", most)))
        .containsExactly("<TOO_LARGE>", "<TOO_LARGE>", "<TOO_LARGE>", "</:" + most + ">");
  }

  @Test
  void aBodyThatIsNotItsEncodingIsRefused() throws IOException {
    String requests =
        post("/", "Content-Encoding: gzip\r\n", "plain")
            + post("/", "Content-Encoding: br\r\n", "x");
    assertThat(answers(requests)).containsExactly("<MALFORMED>", "<UNKNOWN_ENCODING>");
  }

  @Test
  void bodiesInFlightAreBoundedAndGiveTheirShareBack() throws IOException {
    String request = post("/", "x".repeat(MAX_BODY));
    try (Socket first = announce();
        Socket second = announce()) {
      assertThat(answers(request)).containsExactly("<BUSY>");
      // One finishes and the other gives up.
      first.getOutputStream().write(new byte[MAX_BODY]);
      assertThat(finish(first)).contains("200 OK");
      assertThat(finish(second)).isEmpty();
    }
    try (Socket held = announce()) {
      assertThat(answers(request.repeat(5))).hasSize(5).allMatch(a -> a.startsWith("</:x"));
      assertThat(finish(held)).isEmpty();
    }
  }

  @Test
  void anAnswerKeepsItsShareUntilItIsRead() throws IOException {
    try (Socket slow = send("GET /large HTTP/1.1\r\n\r\n")) {
      assertThat(slow.getInputStream().read()).isEqualTo('H');
      assertThat(answers(post("/", "a"))).containsExactly("<BUSY>");
      assertThat(finish(slow)).endsWith("x>");
    }
    assertThat(answers(post("/", "a"))).containsExactly("</:a>");
  }

  @Test
  void aClientThatIsIdleOrStopsHalfWayIsDroppedButNotOneThatWaitsForTheNode() throws IOException {
    start(new ConnectionLimits(10, Duration.ofMillis(200), Duration.ofMillis(100)));
    try (Socket waiting = send(post("/endless", ""));
        Socket silent = send("");
        Socket rested = send(post("/", "a"));
        Socket inHeaders = send("GET / HTTP/1.1\r\nAccept:");
        Socket inBody = announce()) {
      assertThat(rested.getInputStream().readAllBytes()).asString().endsWith("</:a>");
      for (Socket dropped : List.of(silent, inHeaders, inBody)) {
        assertThat(dropped.getInputStream().read()).isEqualTo(-1);
      }
      assertThat(finish(waiting)).endsWith("<cancelled>");
    }
  }

  @Test
  void aClientThatDoesNotReadLosesItsShare() throws IOException {
    start(new ConnectionLimits(10, Duration.ofHours(1), Duration.ofMillis(200)));
    try (Socket deaf = send("GET /large HTTP/1.1\r\n\r\n")) {
      assertThat(deaf.getInputStream().read()).isEqualTo('H');
      awaitAnswer("</:a>");
      assertThat(deaf.getInputStream().readAllBytes().length).isLessThan(32 << 20);
    }
  }

  @Test
  void aConnectionTooManyIsToldToTryAgain() throws IOException {
    start(new ConnectionLimits(1, Duration.ofHours(1), Duration.ofHours(1)));
    try (Socket _ = announce()) {
      assertThat(answers("GET / HTTP/1.1\r\n\r\n".repeat(2))).containsExactly("<BUSY>");
    }
    awaitAnswer("</:a>");
  }

  private void awaitAnswer(String wanted) throws IOException {
    for (int tries = 0; !answers(post("/", "a")).contains(wanted); tries++) {
      assertThat(tries).isLessThan(2000);
      LockSupport.parkNanos(MILLISECONDS.toNanos(20));
    }
  }

  @Test
  void headGetsTheLengthAndNoBody() throws IOException {
    assertThat(exchange("HEAD /a HTTP/1.1\r\n\r\n")).endsWith("content-length: 5\r\n\r\n");
  }

  @Test
  void theConnectionClosesWhenAsked() throws IOException {
    assertThat(answers(post("/", "Connection: close\r\n", "a") + post("/", "b")))
        .containsExactly("</:a>");
    assertThat(answers("GET /a HTTP/1.0\r\n\r\nGET /b HTTP/1.0\r\n\r\n")).containsExactly("</a:>");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nonsense\r\n\r\n",
        "POST / HTTP/1.1\r\nContent-Length: x\r\n\r\n",
        "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n"
      })
  void whatIsNotHttpIsRefused(String request) throws IOException {
    assertThat(exchange(request)).contains("connection: close").endsWith("<MALFORMED>");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Host: books.example",
        "Host: localhost.books.example:9200",
        "Host: 127.0.0.1.books.example",
        "Host: localhost\r\nOrigin: http://books.example",
        "Host: localhost:9200\r\nOrigin: http://localhost:3000",
        "Host: localhost\r\nSec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: image",
        "Host: localhost\r\nSec-Fetch-Site: same-site\r\nSec-Fetch-Dest: iframe",
        "Host: localhost\r\nOrigin: null"
      })
  void aForeignHostOrOriginIsRefused(String headers) throws IOException {
    assertThat(answers("GET / HTTP/1.1\r\n" + headers + "\r\n\r\n")).containsExactly("<FOREIGN>");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Host: LOCALHOST",
        "Host: localhost\r\nSec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document",
        "Host: localhost\r\nSec-Fetch-Site: same-origin\r\nSec-Fetch-Dest: empty",
        "Host: [::1]:9200",
        "Host: 127.0.0.1:9200\r\nOrigin: http://127.0.0.1:9200"
      })
  void theNodesOwnNamesAreAccepted(String headers) throws IOException {
    assertThat(answers("GET / HTTP/1.1\r\n" + headers + "\r\n\r\n")).containsExactly("</:>");
  }

  private static String post(String path, String body) {
    return post(path, "", body);
  }

  private static String post(String path, String headers, String body) {
    return "POST %s HTTP/1.1\r\n%sContent-Length: %d\r\n\r\n%s"
        .formatted(path, headers, body.length(), body);
  }

  private static String chunked(String... chunks) {
    var request = new StringBuilder("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n");
    for (String chunk : chunks) {
      request.append("%x\r\n%s\r\n".formatted(chunk.length(), chunk));
    }
    return request + "0\r\n\r\n";
  }

  private static String gzipped(String body) throws IOException {
    var packed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(packed)) {
      out.write(body.getBytes(ISO_8859_1));
    }
    return post("/", "Content-Encoding: gzip\r\n", packed.toString(ISO_8859_1));
  }

  /// Opens a request of the longest body, and returns once the server has made room for it.
  private Socket announce() throws IOException {
    Socket socket = send("POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 1000\r\n\r\n");
    String goOn = "HTTP/1.1 100 Continue\r\n\r\n";
    assertThat(socket.getInputStream().readNBytes(goOn.length())).asString().isEqualTo(goOn);
    return socket;
  }

  private Socket send(String bytes) throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
    socket.setSoTimeout(20_000);
    socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
    return socket;
  }

  private static String finish(Socket socket) throws IOException {
    socket.shutdownOutput();
    return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
  }

  private String exchange(String requests) throws IOException {
    try (Socket socket = send(requests)) {
      return finish(socket);
    }
  }

  private List<String> answers(String requests) throws IOException {
    return Pattern.compile("<.*?>")
        .matcher(exchange(requests))
        .results()
        .map(MatchResult::group)
        .toList();
  }
}
