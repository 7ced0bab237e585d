package shardbook.server.http;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// Keeps pipelined requests as bytes until their turn is near, and stops reading meanwhile.
///
/// To stop reading is not enough. Netty decodes all that it has read, and 64 KB of short requests
/// become over a megabyte of objects. So the decoder gets a slice at a time, while this is open.
final class Valve extends ChannelInboundHandlerAdapter {
  private static final int SLICE_BYTES = 4096;

  /// Bytes, and perhaps last the event that says there will be no more.
  private final Queue<Object> held = new ArrayDeque<>();

  private @Nullable ChannelHandlerContext context;
  private boolean open = true;
  private boolean pouring;

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    this.context = context;
  }

  void setOpen(boolean open) {
    this.open = open;
    pour(requireNonNull(context));
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    held.add(bytes);
    pour(context);
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent && !held.isEmpty()) {
      held.add(event);
    } else {
      context.fireUserEventTriggered(event);
    }
  }

  private void pour(ChannelHandlerContext context) {
    // What is poured may open or close this, and the decoder must not be entered twice.
    if (pouring) {
      return;
    }
    pouring = true;
    while (open && !held.isEmpty()) {
      switch (held.element()) {
        case ByteBuf bytes when bytes.readableBytes() > SLICE_BYTES ->
            context.fireChannelRead(bytes.readRetainedSlice(SLICE_BYTES));
        case ByteBuf _ -> context.fireChannelRead(held.remove());
        default -> context.fireUserEventTriggered(held.remove());
      }
    }
    pouring = false;
    context.channel().config().setAutoRead(open);
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    held.forEach(ReferenceCountUtil::release);
    held.clear();
    context.fireChannelInactive();
  }
}
