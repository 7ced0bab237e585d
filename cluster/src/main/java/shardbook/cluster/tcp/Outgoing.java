package shardbook.cluster.tcp;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import shardbook.index.memory.Heap;

/// A connection that this node opens, with the frames that wait for it. It is used once: when it
/// ends the wire forgets it, and the next frame for that address opens another.
///
/// Invariant: a frame is reported as unsent only if its last byte never reached the socket.
final class Outgoing extends Connection {
  private static final int CONNECT_MILLIS = 5000;

  private record Parcel(byte[] frame, Consumer<String> unsent) {}

  private final TcpWire.Route route;
  private final EventLoop loop;
  private final AtomicLong queuedBytes = new AtomicLong();

  // Owned by the loop.
  private final Queue<Parcel> waiting = new ArrayDeque<>();
  private boolean dialled;
  private @Nullable Channel ready;
  private @Nullable String ended;

  Outgoing(TcpWire wire, TcpWire.Route route) {
    super(wire);
    this.route = route;
    this.loop = wire.loop(route.urgent());
  }

  long queuedBytes() {
    return queuedBytes.get();
  }

  void send(byte[] frame, Consumer<String> unsent) {
    var parcel = new Parcel(frame, unsent);
    Heap.MESSAGES.add(frame.length);
    if (queuedBytes.getAndAdd(frame.length) >= wire.limits.queuedBytes()) {
      settle(parcel, "too much is waiting to be sent there");
      return;
    }
    try {
      loop.execute(() -> dispatch(parcel));
    } catch (RejectedExecutionException _) {
      settle(parcel, "this node is closed");
    }
  }

  private void dispatch(Parcel parcel) {
    if (ended != null) {
      settle(parcel, ended);
    } else if (ready != null) {
      var _ =
          ready
              .writeAndFlush(Unpooled.wrappedBuffer(parcel.frame))
              .addListener(written ->
                  settle(parcel, written.isSuccess() ? null : "the connection was lost"));
    } else {
      waiting.add(parcel);
      if (!dialled) {
        dialled = true;
        dial();
      }
    }
  }

  /// The parcel has left the queue: for the socket, or else for the reason given.
  private void settle(Parcel parcel, @Nullable String whyUnsent) {
    queuedBytes.addAndGet(-parcel.frame.length);
    Heap.MESSAGES.add(-parcel.frame.length);
    if (whyUnsent != null) {
      parcel.unsent.accept(whyUnsent);
    }
  }

  private void dial() {
    ChannelFuture connect;
    try {
      connect =
          new Bootstrap()
              .group(loop)
              .channel(NioSocketChannel.class)
              .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
              .handler(pipeline(() -> this))
              .connect(wire.reach.address("the address", route.address()));
    } catch (IllegalArgumentException e) {
      wire.complaints.add(String.valueOf(e.getMessage()));
      end(String.valueOf(e.getMessage()));
      return;
    }
    Channel channel = connect.channel();
    var _ =
        connect.addListener(_ -> {
          if (connect.isSuccess()) {
            write(channel, wire.greeting(route.urgent()));
            var _ = channel.closeFuture().addListener(_ -> end("the connection was lost"));
          } else {
            end(String.valueOf(connect.cause().getMessage()));
          }
        });
  }

  @Override
  void greeted(Channel channel, Greeting greeting) {
    greeting.checkVersion();
    ready = channel;
    drain();
  }

  @Override
  void hangUp(Channel channel, String why) {
    end(why);
    super.hangUp(channel, why);
  }

  private void end(String why) {
    if (ended == null) {
      ended = why;
      wire.forget(route);
      drain();
      // Later, so that Netty first fails the writes that it still holds, as unsent.
      loop.execute(() -> wire.receiver().ifPresent(to -> to.dropped(route.address())));
    }
  }

  private void drain() {
    while (!waiting.isEmpty()) {
      dispatch(waiting.remove());
    }
  }
}
