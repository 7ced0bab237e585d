package shardbook.server.http;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One client's connection: gathers each request, hands it to the [Service], writes the answer.
///
/// Invariant: one request at a time. What a client pipelines waits, nearly all of it behind the
/// [Valve]. So requests take effect and are answered in the order sent, and a client that does not
/// read its answers holds just one of them in memory.
///
/// All state belongs to the connection's event loop.
final class Connection extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
  private static final long HALF_CLOSED_MILLIS = 200;

  private record Arriving(HttpRequest head, Body body) {}

  private final Door door;
  private final Service service;
  private final Budget budget;
  private final Pace pace;
  private final Valve valve;
  private final Queue<HttpObject> waiting = new ArrayDeque<>();

  /// Null between requests, and while the rest of a refused one is thrown away.
  private @Nullable Arriving arriving;

  /// The sender of the request that is being worked on. All that waits for it to leave hangs on it,
  /// and that can be a whole answer.
  private @Nullable Client served;

  /// The answer to the first request, if there is no room for this connection.
  private @Nullable Refusal unwelcome;

  private boolean answering;
  private boolean draining;
  private boolean inputEnded;

  Connection(Door door, Service service, Budget budget, Pace pace, Valve valve) {
    this.door = door;
    this.service = service;
    this.budget = budget;
    this.pace = pace;
    this.valve = valve;
  }

  void isOneTooMany(int most) {
    String reason =
        "the node has the [" + most + "] connections that [http.max_connections] allows";
    unwelcome = new Refusal(Refusal.Kind.BUSY, reason);
    pace.enter(Pace.Phase.MOVING);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object part) {
    waiting.add((HttpObject) part);
    drain(context);
  }

  private void drain(ChannelHandlerContext context) {
    // An answer written at once calls back here; a long pipeline would overflow the stack.
    if (draining) {
      return;
    }
    draining = true;
    while (!answering && !waiting.isEmpty()) {
      HttpObject part = waiting.remove();
      try {
        take(context, part);
      } finally {
        ReferenceCountUtil.release(part);
      }
    }
    draining = false;
    valve.setOpen(waiting.isEmpty());
    if (inputEnded && !answering) {
      dropArriving();
      var _ = context.close();
    }
  }

  private void take(ChannelHandlerContext context, HttpObject part) {
    try {
      if (part.decoderResult().isFailure()) {
        String cause = part.decoderResult().cause().getMessage();
        throw new Refusal(Refusal.Kind.MALFORMED, "not a valid HTTP request: " + cause);
      }
      if (part instanceof HttpRequest head) {
        begin(context, head);
      }
      if (part instanceof HttpContent chunk && arriving != null) {
        Arriving request = arriving;
        request.body().append(chunk.content());
        if (chunk instanceof LastHttpContent) {
          arriving = null;
          serve(context, request);
        }
      } else if (part instanceof LastHttpContent) {
        pace.enter(Pace.Phase.RESTING);
      }
    } catch (Refusal refusal) {
      refuse(context, part, refusal);
    }
  }

  private void begin(ChannelHandlerContext context, HttpRequest head) {
    pace.enter(Pace.Phase.MOVING);
    if (unwelcome != null) {
      throw unwelcome;
    }
    door.admit(head);
    arriving = new Arriving(head, new Body(head, budget));
    if (HttpUtil.is100ContinueExpected(head)) {
      var goOn = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE);
      var _ = context.writeAndFlush(goOn);
    }
  }

  private void serve(ChannelHandlerContext context, Arriving request) {
    answering = true;
    pace.enter(Pace.Phase.WORKING);
    served = Client.arriving();
    suspectClient(context);
    var _ =
        service
            .answer(request.head(), request.body(), served)
            .whenCompleteAsync(
                (answer, failure) -> {
                  served = null;
                  if (failure == null) {
                    Body body = request.body();
                    body.releaseAllBut(answer.body().readableBytes());
                    send(
                        context,
                        request.head(),
                        answer,
                        HttpUtil.isKeepAlive(request.head()),
                        body::release);
                  } else {
                    request.body().release();
                    exceptionCaught(context, failure);
                  }
                },
                context.executor());
  }

  /// Answers at once, and stays open if it can: a client that is still sending would lose the
  /// answer to a reset.
  private void refuse(ChannelHandlerContext context, HttpObject part, Refusal refusal) {
    HttpRequest head = arriving != null ? arriving.head() : null;
    boolean mayGoOn = part.decoderResult().isSuccess() && unwelcome == null;
    if (part instanceof HttpRequest refused) {
      head = refused;
      // Whether its body follows is now the client's choice, so we could not find the next request.
      mayGoOn &= !HttpUtil.is100ContinueExpected(refused);
    }
    dropArriving();
    answering = true;
    boolean keepAlive = mayGoOn && head != null && HttpUtil.isKeepAlive(head);
    send(context, head, service.refuse(refusal), keepAlive, () -> {});
  }

  private void send(
      ChannelHandlerContext context,
      @Nullable HttpRequest head,
      Answer answer,
      boolean keepAlive,
      Runnable whenSent) {
    boolean headersOnly = head != null && head.method().equals(HttpMethod.HEAD);
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.valueOf(answer.status()),
            headersOnly ? Unpooled.EMPTY_BUFFER : answer.body());
    answer.headers().forEach(response.headers()::set);
    HttpUtil.setContentLength(response, answer.body().readableBytes());
    // Netty takes a request line that it cannot read for HTTP/1.0, where closing goes unsaid.
    HttpVersion version = keepAlive && head != null ? head.protocolVersion() : HttpVersion.HTTP_1_1;
    HttpUtil.setKeepAlive(response.headers(), version, keepAlive);
    pace.enter(Pace.Phase.MOVING);
    ChannelFuture written = context.writeAndFlush(response);
    var _ =
        written.addListener(_ -> {
          whenSent.run();
          if (written.isSuccess() && keepAlive) {
            pace.enter(Pace.Phase.RESTING);
            answering = false;
            drain(context);
          } else {
            var _ = context.close();
          }
        });
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      // A client may close its half once it has sent everything, and still read the answers.
      inputEnded = true;
      suspectClient(context);
      drain(context);
    }
  }

  /// From here, a client that has closed its half looks just like one that has gone. So a quick
  /// answer is still sent, and only long work is given up.
  private void suspectClient(ChannelHandlerContext context) {
    if (inputEnded && answering && served != null) {
      var _ = context.executor().schedule(served::leave, HALF_CLOSED_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    if (served != null) {
      served.leave();
    }
    dropArriving();
    waiting.forEach(ReferenceCountUtil::release);
    waiting.clear();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    // A failure of TLS is the client's, and its message may quote bytes that hold a password.
    if (!(cause instanceof IOException || cause.getCause() instanceof SSLException)) {
      LOG.warn("Closing a connection after an unexpected failure", cause);
    }
    var _ = context.close();
  }

  private void dropArriving() {
    if (arriving != null) {
      arriving.body().release();
      arriving = null;
    }
  }
}
