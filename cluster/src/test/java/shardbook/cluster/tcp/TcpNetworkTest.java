package shardbook.cluster.tcp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import shardbook.cluster.Adapters;
import shardbook.cluster.loop.Threads;
import shardbook.cluster.loop.Wire;
import shardbook.cluster.net.CrossCluster;
import shardbook.cluster.net.Network;
import shardbook.cluster.net.NetworkException;
import shardbook.cluster.net.NetworkException.Kind;
import shardbook.cluster.net.Peer;
import shardbook.cluster.net.Refusable;
import shardbook.cluster.net.Request;
import shardbook.cluster.net.Urgent;
import shardbook.cluster.state.ClusterException;
import shardbook.index.memory.Heap;
import shardbook.index.settings.Settings;
import shardbook.translog.disk.RealDisk;

/// [Network] over real sockets on loopback.
@Timeout(120)
class TcpNetworkTest {
  private static final Duration LONG = Duration.ofMinutes(1);

  record Echo(byte[] bytes) implements Request<byte[]> {}

  record WhoAmI() implements Request<List<String>>, Urgent, CrossCluster {}

  record Search(byte[] bytes) implements Request<byte[]>, Refusable.Read {}

  record Note(int number) {}

  record Never() implements Request<Boolean> {}

  record Block() implements Request<Boolean> {}

  record Fail() implements Request<Boolean> {}

  record Relay(String to) implements Request<byte[]> {}

  record Unknown() implements Request<Boolean> {}

  private final Threads clock = new Threads(new RealDisk(), Wire.ALONE);
  private final List<End> ends = new ArrayList<>();

  private final class End {
    final TcpWire wire;
    final Network network;
    final String address;
    final BlockingQueue<Object> heard = new LinkedBlockingQueue<>();
    final BlockingQueue<String> dropped = new LinkedBlockingQueue<>();
    final Semaphore unblock = new Semaphore(0);

    End(String name) throws IOException {
      this(name, "ours", 0, TcpWire.Limits.USUAL);
    }

    End(String name, String cluster, Object port, TcpWire.Limits limits) throws IOException {
      wire = new TcpWire(Settings.of(Map.of("transport.port", port)), null, limits);
      address = wire.address();
      var self = new Peer(name, name, name, address, Set.of());
      network = new Network(self, cluster, wire, clock, Adapters::codec);
      network.answer(Echo.class, (_, echo) -> completedFuture(echo.bytes));
      network.answer(Search.class, (_, search) -> completedFuture(search.bytes));
      network.answer(WhoAmI.class, (from, _) -> completedFuture(List.of(from.name())));
      network.answer(Relay.class, (_, relay) -> network.ask(relay.to, new Echo(null), LONG));
      network.answer(
          Fail.class,
          (_, _) -> {
            throw ClusterException.noSuchIndex("books");
          });
      network.answer(
          Never.class,
          (_, never) -> {
            heard.add(never);
            return new CompletableFuture<Boolean>();
          });
      network.answer(
          Block.class,
          (_, block) -> {
            heard.add(block);
            unblock.acquireUninterruptibly();
            return completedFuture(true);
          });
      network.listen(Note.class, (_, note) -> heard.add(note));
      network.onDisconnect(dropped::add);
      network.open();
      ends.add(this);
    }

    <R> CompletableFuture<R> ask(End other, Request<R> request) {
      return network.ask(other.address, request, LONG);
    }

    int port() {
      return Reach.LOOPBACK.address("test", address).getPort();
    }
  }

  @AfterEach
  void close() {
    ends.forEach(end -> end.unblock.release(100));
    ends.forEach(end -> end.wire.close());
    clock.close();
  }

  private static NetworkException failure(CompletableFuture<?> reply) {
    return (NetworkException) reply.handle((_, error) -> error).join();
  }

  @Test
  void requestsOfAnySizeGetTheirOwnReplies() throws IOException {
    End a = new End("a");
    End b = new End("b");
    int[] sizes = {0, 1, 65_536, 5_000_000, 7, 300};
    var replies = IntStream.of(sizes).mapToObj(size -> a.ask(b, new Echo(new byte[size]))).toList();
    assertThat(replies.stream().mapToInt(reply -> reply.join().length).toArray()).isEqualTo(sizes);
    assertThat(a.ask(b, new Echo(null)).join()).isNull();
    assertThat(a.ask(b, new WhoAmI()).join()).containsExactly("a");
  }

  @Test
  void messagesKeepTheirOrderWhileAConnectionLasts() throws Exception {
    End a = new End("a");
    End b = new End("b");
    IntStream.range(0, 2000).forEach(i -> a.network.tell(b.address, new Note(i)));
    for (int i = 0; i < 2000; i++) {
      assertThat(b.heard.take()).isEqualTo(new Note(i));
    }
  }

  @Test
  void aMessageToOneselfIsNotCopied() throws IOException {
    End a = new End("a");
    byte[] bytes = {1};
    assertThat(a.ask(a, new Echo(bytes)).getNow(null)).isSameAs(bytes);
  }

  @Test
  void aHandlersExceptionReachesTheAsker() throws IOException {
    assertThatThrownBy(new End("a").ask(new End("b"), new Fail())::join)
        .cause()
        .isInstanceOfSatisfying(
            ClusterException.class, e -> assertThat(e.index()).isEqualTo("books"))
        .hasMessage("no such index [books]");
  }

  @Test
  void onlyARequestThatNoHandlerSawCountsAsNotSent() throws Exception {
    End a = new End("a");
    End b = new End("b");
    End gone = new End("gone");
    gone.wire.close();
    assertThat(failure(a.ask(gone, new Never())).kind()).isEqualTo(Kind.NOT_SENT);
    assertThat(a.dropped.take()).isEqualTo(gone.address);
    assertThat(failure(a.ask(b, new Unknown())).kind()).isEqualTo(Kind.NOT_SENT);
    assertThat(failure(a.ask(b, new Relay(gone.address))).kind()).isEqualTo(Kind.DISCONNECTED);
    assertThat(failure(a.ask(a, new Relay(gone.address))).kind()).isEqualTo(Kind.DISCONNECTED);
    assertThat(failure(a.network.ask(b.address, new Never(), Duration.ofMillis(20))).kind())
        .isEqualTo(Kind.TIMED_OUT);
  }

  @Test
  void aDroppedConnectionFailsItsRequestsAndTheNextReconnects() throws Exception {
    End a = new End("a");
    End b = new End("b");
    var reply = a.ask(b, new Never());
    b.heard.take();
    b.wire.close();
    assertThat(failure(reply).kind()).isEqualTo(Kind.DISCONNECTED);
    assertThat(a.dropped.take()).isEqualTo(b.address);
    End again = new End("b", "ours", b.port(), TcpWire.Limits.USUAL);
    assertThat(a.ask(again, new Echo(new byte[3])).join()).hasSize(3);
  }

  @Test
  void aStuckReceiverRefusesBulkDataAndStillAnswersUrgentRequests() throws Exception {
    End a = new End("a", "ours", 0, new TcpWire.Limits(4 << 20, LONG));
    End b = new End("b");
    var blocked = a.ask(b, new Block());
    b.heard.take();
    var replies =
        IntStream.range(0, 40).mapToObj(_ -> a.ask(b, new Echo(new byte[1 << 20]))).toList();
    assertThat(failure(replies.getLast())).hasMessageContaining("too much is waiting");
    assertThat(a.ask(b, new WhoAmI()).join()).containsExactly("a");
    assertThat(blocked).isNotDone();
    b.unblock.release();
    replies.forEach(reply ->
        assertThat(reply.handle((bytes, e) -> bytes != null || NetworkException.notSent(e)).join())
            .isTrue());
    assertThat(a.ask(b, new Echo(new byte[5 << 20])).join()).hasSize(5 << 20);
  }

  @Test
  void aClientsWorkIsRefusedWhileTheQueueStillHasRoomForTheClustersOwn() throws Exception {
    End a = new End("a", "ours", 0, new TcpWire.Limits(4 << 20, LONG));
    End b = new End("b");
    var _ = a.ask(b, new Block());
    b.heard.take();
    var searches =
        IntStream.range(0, 40).mapToObj(_ -> a.ask(b, new Search(new byte[1 << 20]))).toList();
    assertThat(searches.getLast().exceptionNow())
        .isInstanceOf(RejectedExecutionException.class)
        .hasMessageContaining("queue of messages");
    var own = a.ask(b, new Echo(new byte[3]));
    b.unblock.release();
    assertThat(own.join()).hasSize(3);
    assertThat(a.ask(b, new Search(new byte[3])).join()).hasSize(3);
  }

  @Test
  void aFullHeapDropsOnlyTheRepliesOfReads() throws IOException {
    End a = new End("a");
    End b = new End("b");
    byte[] large = new byte[1 << 20];
    Heap.MESSAGES.add(Heap.LIMIT);
    try {
      assertThatThrownBy(a.ask(b, new Search(large))::join)
          .hasCauseInstanceOf(RejectedExecutionException.class);
      assertThat(a.ask(b, new Echo(large)).join()).hasSameSizeAs(large);
    } finally {
      Heap.MESSAGES.add(-Heap.LIMIT);
    }
    assertThat(a.ask(b, new Search(large)).join()).hasSameSizeAs(large);
  }

  @Test
  void anotherClusterIsRefusedByNameButForWhatIsOpenToIt() throws IOException {
    End a = new End("a", "theirs", 0, TcpWire.Limits.USUAL);
    End b = new End("b");
    assertThat(failure(a.ask(b, new Never()))).hasMessageContaining("[ours], not [theirs]");
    a.network.tell(b.address, new Note(1));
    assertThat(failure(a.ask(b, new Echo(null))).kind()).isEqualTo(Kind.NOT_SENT);
    assertThat(a.ask(b, new WhoAmI()).join()).containsExactly("a");
    assertThat(b.heard).isEmpty();
  }

  @Test
  void anotherVersionIsRefusedByNumberAtBothEnds() throws IOException {
    End a = new End("a");
    try (var newer = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var reply = a.network.ask("localhost:" + newer.getLocalPort(), new Never(), LONG);
      try (Socket socket = newer.accept()) {
        assertThat(read(socket)).isEqualTo("shardbook/1 bulk " + a.address);
        write(socket, "shardbook/2 bulk newer");
        assertThat(failure(reply)).hasMessageContaining("[newer] speaks version 2");
        assertThat(failure(reply).kind()).isEqualTo(Kind.NOT_SENT);
      }
    }
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), a.port())) {
      write(socket, "shardbook/2 bulk newer");
      assertThat(read(socket)).startsWith("shardbook/1 ");
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void bytesThatAreNoFramesEndOnlyTheirOwnConnection() throws IOException {
    End a = new End("a");
    try (var http = new Socket(InetAddress.getLoopbackAddress(), a.port());
        var garbled = new Socket(InetAddress.getLoopbackAddress(), a.port())) {
      http.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(US_ASCII));
      assertThat(http.getInputStream().read()).isEqualTo(-1);
      write(garbled, "shardbook/1 bulk test");
      read(garbled);
      write(garbled, "not a message");
      assertThat(garbled.getInputStream().readAllBytes()).isEmpty();
    }
    assertThat(new End("b").ask(a, new WhoAmI()).join()).containsExactly("b");
  }

  @Test
  void aSilentPeerIsGivenUp() throws Exception {
    End a = new End("a", "ours", 0, new TcpWire.Limits(1 << 20, Duration.ofMillis(300)));
    try (var mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var reply = a.network.ask("localhost:" + mute.getLocalPort(), new Never(), LONG);
      assertThat(failure(reply)).hasMessageContaining("silent");
      assertThat(a.dropped.poll(60, SECONDS)).isNotNull();
    }
  }

  @Test
  void anIdleConnectionCarriesSignsOfLife() throws IOException {
    End a = new End("a", "ours", 0, new TcpWire.Limits(1 << 20, Duration.ofSeconds(5)));
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), a.port())) {
      write(socket, "shardbook/1 bulk test");
      read(socket);
      assertThat(read(socket)).isEmpty();
    }
  }

  @Test
  void aRangeSkipsATakenPortAndASinglePortNamesItsSetting() throws IOException {
    End a = new End("a");
    String range = a.port() + "-" + (a.port() + 50);
    assertThat(new End("b", "ours", range, TcpWire.Limits.USUAL).port()).isGreaterThan(a.port());
    assertThatThrownBy(() -> new End("c", "ours", a.port(), TcpWire.Limits.USUAL))
        .hasMessageContaining("transport.port");
  }

  private static void write(Socket socket, String frame) throws IOException {
    socket.getOutputStream().write(FramingProperties.streamOf(List.of(frame.getBytes(US_ASCII))));
  }

  private static String read(Socket socket) throws IOException {
    var in = new DataInputStream(socket.getInputStream());
    int length = in.readInt();
    in.skipNBytes(Framing.HEADER_BYTES - Integer.BYTES);
    return new String(in.readNBytes(length), US_ASCII);
  }
}
