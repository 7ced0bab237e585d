package shardbook.tests.limits;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static shardbook.tests.limits.Call.each;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import shardbook.tests.limits.Call.Reply;
import shardbook.tests.processes.NodeProcess;
import shardbook.tests.processes.ProcessCluster;

/// Goes past the limits on connections, frames and queues, which are set low, on a node with a
/// small heap. After each the node carries on.
@Tag("slow")
class TrafficLimitsTest {
  private static final int MOST_CONNECTIONS = 50;
  private static final int LARGE_ANSWER_BYTES = 12_000_000;
  private static final Call LARGE_ANSWER =
      Call.of("GET /b/_mget", "{'ids':['big','big','big','big']}");

  private static NodeProcess node;
  private static Path log;

  record Queue(String named, Call call) {}

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    String[] serve = {
      "serve",
      "-Epath.data=" + folder.resolve("data"),
      "-Ehttp.port=0",
      "-Etransport.port=0",
      "-Ediscovery.type=multi-node",
      "-Enode.name=a",
      "-Ecluster.initial_master_nodes=a",
      "-Ehttp.idle_timeout=8s",
      "-Ehttp.stall_timeout=3s",
      "-Ehttp.max_connections=" + MOST_CONNECTIONS,
      "-Ethread_pool.search.queue_size=1",
      "-Ethread_pool.get.queue_size=1",
      "-Eindexing_pressure.memory.limit=1kb"
    };
    log = folder.resolve("log");
    node =
        new NodeProcess(
            NodeProcess.command(Call.SMALL_HEAP, folder, serve).redirectError(log.toFile()));
    List.of(
            Call.of("PUT /b", "{'mappings':{'dynamic':false,'properties':{'t':{'type':'text'}}}}"),
            Call.of("PUT /b/_doc/big", "{'x':'" + "a".repeat(LARGE_ANSWER_BYTES / 4) + "'}"),
            Call.of("PUT /b/_doc/long?refresh", "{'t':'" + "a ".repeat(50_000) + "'}"))
        .forEach(call -> call.to(node).isWhole());
  }

  @AfterEach
  void theNodeCarriesOn() throws Exception {
    ProcessCluster.await("room again", () -> !LARGE_ANSWER.to(node).hasFailures());
    Call.of("PUT /b/_doc/1", "{'t':'whale'}").to(node).isWhole();
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @Test
  void headersAreLimitedInSizeAndInNumber() throws IOException {
    assertThat(answerTo("A: " + "b".repeat(17_000) + "\r\n")).contains(" 400 ", "16384");
    assertThat(answerTo("A: b\r\n".repeat(2000))).contains(" 400 ", "headers");
  }

  private static String answerTo(String headers) throws IOException {
    try (Socket socket = sending("GET / HTTP/1.1\r\n" + headers + "\r\n")) {
      return new String(socket.getInputStream().readNBytes(300), UTF_8);
    }
  }

  @Test
  void aConnectionAtRestIsClosed() throws IOException {
    try (Socket mute = sending("");
        Socket served = sending("GET / HTTP/1.1\r\n\r\n")) {
      assertThat(mute.getInputStream().readAllBytes()).isEmpty();
      assertThat(served.getInputStream().readAllBytes()).asString().startsWith("HTTP/1.1 200");
    }
  }

  @Test
  void aClientThatSendsAByteNowAndThenIsDropped() throws Exception {
    try (Socket socket = sending("PUT /b/_doc/2 HTTP/1.1\r\nContent-Length: 1000000\r\n\r\n")) {
      ProcessCluster.await("the node to hang up", () -> !takesAByte(socket));
    }
  }

  private static boolean takesAByte(Socket socket) {
    try {
      socket.getOutputStream().write(' ');
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  /// While the unread answer is kept there is no room for another, so room shows that it has gone.
  @Test
  void aClientThatDoesNotReadIsDropped() throws Exception {
    String body = new String(LARGE_ANSWER.body(), UTF_8);
    String head = "GET /b/_mget HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: ";
    try (Socket socket = sending(head + body.length() + "\r\n\r\n")) {
      socket.getOutputStream().write(LARGE_ANSWER.body());
      assertThat(socket.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 200");
      theNodeCarriesOn();
      assertThat(socket.getInputStream().readAllBytes().length).isLessThan(LARGE_ANSWER_BYTES);
    }
  }

  @Test
  void connectionsAreLimitedInNumberAndThoseThatStallAreDropped() throws Exception {
    var sockets = new ArrayList<Socket>();
    try {
      while (sockets.size() < MOST_CONNECTIONS + 10) {
        sockets.add(sending("PUT /b/_doc/2 HTTP/1.1\r\nContent-Length: 9\r\n\r\n{"));
      }
      assertThat(sockets.getLast().getInputStream().readAllBytes())
          .asString()
          .contains("429", "http.max_connections");
      assertThat(sockets.getFirst().getInputStream().read()).isEqualTo(-1);
    } finally {
      for (Socket socket : sockets) {
        socket.close();
      }
    }
  }

  @Test
  void aFrameTooLargeForTheHeapEndsItsConnectionBeforeItsBodyComes() throws Exception {
    String address = node.call("GET", "/_nodes/_local", "").findPath("transport_address").asText();
    var header = ByteBuffer.allocate(12).putInt(100_000_000);
    var check = new CRC32C();
    check.update(header.array(), 0, Integer.BYTES);
    header.putInt((int) check.getValue());
    try (Socket socket = connect(Integer.parseInt(address.replaceFirst(".*:", "")))) {
      socket.getOutputStream().write(header.array());
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
    assertThat(Files.readString(log)).contains("100000000 bytes is over the limit");
  }

  static List<Queue> queues() {
    return List.of(
        new Queue(
            "searches are in flight",
            Call.of(
                "GET /b/_search", "{'query':{'match':{'t':'a'}},'highlight':{'fields':{'t':{}}}}")),
        new Queue(
            "gets are in flight",
            Call.of("GET /b/_mget?_source=false", "{'ids':[" + each(8, ",", _ -> "'long'") + "]}")),
        new Queue(
            "bytes of writes are in flight",
            Call.of("PUT /b/_doc/2?refresh", "{'t':'" + "b ".repeat(1000) + "'}")));
  }

  @ParameterizedTest
  @MethodSource("queues")
  void aFullQueueIsA429(Queue queue) throws Exception {
    var refusals = new ArrayList<Reply>();
    Callable<Reply> client = () -> queue.call().to(node);
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      ProcessCluster.await(
          "a refusal",
          () -> {
            threads.invokeAll(Collections.nCopies(8, client)).stream()
                .map(Future::resultNow)
                .filter(Reply::hasFailures)
                .forEach(refusals::add);
            return !refusals.isEmpty();
          });
    }
    refusals.forEach(reply -> reply.isRefused(429, queue.named()));
    queue.call().to(node).isWhole();
  }

  private static Socket sending(String text) throws IOException {
    Socket socket = connect(node.uri().getPort());
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }

  private static Socket connect(int port) throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(60_000);
    return socket;
  }
}
