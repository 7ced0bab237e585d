package shardbook.cluster.tcp;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.loop.Wire;
import shardbook.cluster.net.Complaints;
import shardbook.index.memory.Heap;
import shardbook.index.settings.Settings;

/// Listens on a port, and connects to other nodes when there is something to send.
///
/// Urgent frames have their own connections and their own thread, so a heartbeat waits neither for
/// bulk bytes in a socket nor for the decoding of them.
public final class TcpWire implements Wire, AutoCloseable {
  /// What a connection puts up with.
  ///
  /// @param queuedBytes once this much waits for one connection, further frames are not sent
  /// @param silence how long it may carry nothing before it counts as lost
  record Limits(long queuedBytes, Duration silence) {
    /// Half the queue is more than the default share of the heap for writes.
    static final Limits USUAL = new Limits(Heap.SIZE / 4, Duration.ofSeconds(30));
  }

  record Route(String address, boolean urgent) {}

  final Limits limits;
  final @Nullable MutualTls tls;
  final Reach reach;
  final Complaints complaints = new Complaints();
  private final EventLoops urgentLoop = new EventLoops("transport-urgent", 1);
  private final EventLoops bulkLoops =
      new EventLoops("transport", Math.max(1, Runtime.getRuntime().availableProcessors() / 2));
  private final Map<Route, Outgoing> outgoing = new ConcurrentHashMap<>();
  private final Channel listener;
  private final String address;
  private volatile @Nullable Receiver receiver;

  /// Takes the port. Those who connect wait until [#open].
  ///
  /// @param tls without it, the wire keeps to loopback
  public TcpWire(Settings settings, @Nullable MutualTls tls) throws IOException {
    this(settings, tls, Limits.USUAL);
  }

  TcpWire(Settings settings, @Nullable MutualTls tls, Limits limits) throws IOException {
    this.limits = limits;
    this.tls = tls;
    reach = tls == null ? Reach.LOOPBACK : Reach.ANYWHERE;
    try {
      var host = reach.publishHost(settings);
      listener = bind(reach.bindHost(settings), settings.get(TransportSettings.PORT));
      int published = settings.get(TransportSettings.PUBLISH_PORT);
      int port =
          published != 0 ? published : ((InetSocketAddress) listener.localAddress()).getPort();
      address = Reach.spell(host, port);
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  private Channel bind(InetAddress host, TransportSettings.Ports ports) throws IOException {
    var bootstrap =
        new ServerBootstrap()
            .group(urgentLoop)
            .channel(NioServerSocketChannel.class)
            .option(ChannelOption.AUTO_READ, false)
            .childHandler(Connection.pipeline(() -> new Incoming(this)));
    for (int port = ports.first(); ; port++) {
      ChannelFuture bound = bootstrap.bind(host, port).awaitUninterruptibly();
      if (bound.isSuccess()) {
        return bound.channel();
      } else if (port == ports.last()) {
        throw new IOException(
            "cannot listen for other nodes on port %s (%s). Choose another with transport.port."
                .formatted(ports, bound.cause().getMessage()),
            bound.cause());
      }
    }
  }

  @Override
  public String address() {
    return address;
  }

  @Override
  public String resolve(String setting, String written) {
    var found = reach.address(setting, written);
    return Reach.spell(found.getAddress(), found.getPort());
  }

  @Override
  public void open(Receiver receiver) {
    this.receiver = receiver;
    listener.config().setAutoRead(true);
  }

  @Override
  public void send(String address, boolean urgent, byte[] frame, Consumer<String> unsent) {
    outgoing
        .computeIfAbsent(new Route(address, urgent), route -> new Outgoing(this, route))
        .send(frame, unsent);
  }

  /// The other half of the queue is kept for what cannot be refused, such as replication.
  @Override
  public boolean isCongested(String address) {
    Outgoing connection = outgoing.get(new Route(address, false));
    return connection != null && connection.queuedBytes() >= limits.queuedBytes() / 2;
  }

  /// Empty until the wire is open. A node may send before that, and what comes back is lost.
  Optional<Receiver> receiver() {
    return Optional.ofNullable(receiver);
  }

  EventLoop loop(boolean urgent) {
    return (urgent ? urgentLoop : bulkLoops).next();
  }

  byte[] greeting(boolean urgent) {
    return new Greeting(Greeting.VERSION, urgent, address).bytes();
  }

  void forget(Route route) {
    outgoing.remove(route);
  }

  /// Frees the port, ends every connection, and returns when the threads have ended.
  @Override
  public void close() {
    urgentLoop.close();
    bulkLoops.close();
  }
}
