package shardbook.server.http;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpResponseEncoder;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import shardbook.cluster.tcp.EventLoops;

/// Listens on one address and gives each client a [Connection].
public final class HttpServer implements AutoCloseable {
  /// So many connections past the limit are given a reason. Any more are closed unread.
  private static final int MOST_TOLD_TO_WAIT = 64;

  private final EventLoops loops;
  private final Channel listener;

  private HttpServer(EventLoops loops, Channel listener) {
    this.loops = loops;
    this.listener = listener;
  }

  /// Starts listening. A port that is taken is a [BindException].
  public static HttpServer start(
      InetSocketAddress address, Door door, Budget budget, ConnectionLimits limits, Service service)
      throws IOException {
    // The socket and the request's text are most of the cost of a get, and half that of a search.
    var loops = new EventLoops("http", Runtime.getRuntime().availableProcessors());
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loops)
            .channel(NioServerSocketChannel.class)
            .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
            .childHandler(pipeline(door, budget, limits, service))
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      loops.close();
      if (bound.cause() instanceof BindException e) {
        throw new BindException(
            "cannot listen on port %d (%s)".formatted(address.getPort(), e.getMessage()));
      }
      throw bound.cause() instanceof IOException e ? e : new IOException(bound.cause());
    }
    return new HttpServer(loops, bound.channel());
  }

  private static ChannelInitializer<Channel> pipeline(
      Door door, Budget budget, ConnectionLimits limits, Service service) {
    var open = new AtomicInteger();
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel channel) {
        var _ = channel.closeFuture().addListener(_ -> open.decrementAndGet());
        int others = open.getAndIncrement();
        var pace = new Pace(limits);
        var valve = new Valve();
        var connection = new Connection(door, service, budget, pace, valve);
        if (others - MOST_TOLD_TO_WAIT >= limits.most()) {
          var _ = channel.close();
          return;
        } else if (others >= limits.most()) {
          connection.isOneTooMany(limits.most());
        }
        channel
            .pipeline()
            .addLast(pace, valve, new RequestDecoder(), new HttpResponseEncoder(), connection);
        door.protect(channel);
      }
    };
  }

  public int port() {
    return ((InetSocketAddress) listener.localAddress()).getPort();
  }

  /// Closes the port and every connection.
  @Override
  public void close() {
    // First, or a client could be accepted when the loop that is to serve it has ended.
    if (listener.isOpen()) {
      listener.close().awaitUninterruptibly();
    }
    loops.close();
  }
}
