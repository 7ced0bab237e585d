package shardbook.cluster.tcp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.CorruptedFrameException;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.timeout.IdleState;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import shardbook.index.memory.Heap;

/// What both ends of a connection do: cut bytes into frames, expect a greeting first, and hang up
/// on a peer that is silent, since TCP alone may take many minutes to notice.
abstract class Connection extends SimpleChannelInboundHandler<ByteBuf> {
  final TcpWire wire;
  private boolean greeted;

  Connection(TcpWire wire) {
    this.wire = wire;
  }

  static ChannelHandler pipeline(Supplier<Connection> end) {
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel channel) {
        Connection connection = end.get();
        long silence = connection.wire.limits.silence().toMillis();
        channel
            .pipeline()
            .addLast(
                new FlushConsolidationHandler(),
                new IdleStateHandler(silence, silence / 10, 0, TimeUnit.MILLISECONDS),
                new Framing(),
                connection);
        if (connection.wire.tls != null) {
          connection.wire.tls.protect(channel);
        }
      }
    };
  }

  abstract void greeted(Channel channel, Greeting greeting);

  /// Ends the connection.
  void hangUp(Channel channel, String why) {
    var _ = channel.close();
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) {
    Channel channel = context.channel();
    if (!frame.isReadable() || !channel.isActive()) {
      return;
    }
    byte[] bytes = ByteBufUtil.getBytes(frame);
    if (greeted) {
      wire.receiver().ifPresent(to -> to.received(bytes, reply -> write(channel, reply)));
    } else {
      greeted(channel, Greeting.read(bytes));
      greeted = true;
    }
  }

  static void write(Channel channel, byte[] frame) {
    if (channel.isActive()) {
      Heap.MESSAGES.add(frame.length);
      int length = frame.length;
      var _ =
          channel
              .writeAndFlush(Unpooled.wrappedBuffer(frame))
              .addListener(_ -> Heap.MESSAGES.add(-length));
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof IdleStateEvent idle) {
      if (idle.state() == IdleState.READER_IDLE) {
        hangUp(context.channel(), "it has gone silent");
      } else if (greeted) {
        write(context.channel(), new byte[0]);
      }
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
    String why = explain(error);
    // A reset is how a node's death looks, and the election reports that.
    if (!(error instanceof IOException)) {
      wire.complaints.add("Hung up on a connection: " + why);
    }
    hangUp(context.channel(), why);
  }

  private String explain(Throwable error) {
    if (error instanceof CorruptedFrameException && !greeted) {
      return "it is not a Shardbook node, or it has [path.security] and this one has not; HTTP has a port of its own";
    } else if (error.getCause() instanceof NotSslRecordException) {
      return "it does not speak TLS: every node needs [path.security]";
    } else if (error.getCause() instanceof SSLException refused) {
      return "one end does not trust the other's key: " + refused.getMessage();
    }
    return String.valueOf(error.getMessage());
  }
}
