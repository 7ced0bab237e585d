package shardbook.cluster.net;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import shardbook.cluster.codec.Codec;
import shardbook.cluster.loop.Clock;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.loop.Logs;
import shardbook.cluster.loop.Wire;
import shardbook.cluster.net.NetworkException.Kind;

/// Sends records to nodes, and hands those that arrive to their handlers.
///
/// Any thread may call it. Handlers and replies run on the wire's threads, so they must not block.
/// A message to this node itself is a plain call of the handler: nothing is encoded, nothing can be
/// lost, and so there is no timeout.
///
/// Invariant: every request ends, with its reply, its handler's exception or a [NetworkException];
/// or, if it is [Refusable], with a refusal.
public final class Network {
  private static final Logger LOG = Logs.of(Network.class);

  private final Peer self;
  private final String cluster;
  private final Wire wire;
  private final Supplier<Codec> codec;
  private final Handlers handlers = new Handlers();
  private final List<Consumer<String>> disconnectListeners = new CopyOnWriteArrayList<>();
  private final Awaited awaited;
  private final Complaints complaints = new Complaints();
  private volatile boolean closed;

  /// The codec is asked for only when another node is spoken to.
  public Network(Peer self, String cluster, Wire wire, Clock clock, Supplier<Codec> codec) {
    this.self = self;
    this.cluster = cluster;
    this.wire = wire;
    this.codec = codec;
    awaited = new Awaited(self, clock);
  }

  public Peer self() {
    return self;
  }

  /// Takes the one-way messages of a protocol, which is a record or a sealed interface of records.
  public <M> void listen(Class<M> protocol, BiConsumer<Peer, M> handler) {
    handlers.add(
        protocol,
        (from, message) -> {
          handler.accept(from, protocol.cast(message));
          return completedFuture(true);
        });
  }

  /// Answers the requests of one type.
  public <R, Q extends Request<R>> void answer(
      Class<Q> type, BiFunction<Peer, Q, CompletableFuture<R>> handler) {
    handlers.add(type, (from, request) -> handler.apply(from, type.cast(request)));
  }

  /// Tells the listener each address whose connection has ended or could not be made.
  public void onDisconnect(Consumer<String> listener) {
    disconnectListeners.add(listener);
  }

  /// Starts to take messages from other nodes, once the handlers are in place.
  public void open() {
    wire.open(
        new Wire.Receiver() {
          @Override
          public void received(byte[] frame, Consumer<byte[]> reply) {
            receive(frame, answer -> reply.accept(codec.get().encode(Frame.class, answer)));
          }

          @Override
          public void dropped(String address) {
            disconnected(address);
          }
        });
  }

  /// Sends a message, which may be lost without a word.
  public void tell(String address, Object message) {
    if (address.equals(self.address())) {
      take(self, message);
    } else if (!closed) {
      wire.send(address, message instanceof Urgent, call(Frame.ONE_WAY, message), _ -> {});
    }
  }

  @SuppressWarnings("unchecked") // A reply comes from the handler of this type, or is read as one.
  public <R> CompletableFuture<R> ask(String address, Request<R> request, Duration timeout) {
    return (CompletableFuture<R>)
        (address.equals(self.address())
            ? handlers.handle(self, request)
            : Futures.attempt(() -> askOther(address, request, timeout)));
  }

  private CompletableFuture<Object> askOther(String address, Request<?> request, Duration timeout) {
    if (mustGiveWay(address, request)) {
      throw congested(address);
    }
    long id = awaited.nextId();
    byte[] frame = call(id, request);
    var reply =
        awaited.add(id, address, request.getClass(), replyType(request.getClass()), timeout);
    Consumer<String> unsent =
        why -> {
          // Others may have filled the queue while this one was being encoded.
          if (mustGiveWay(address, request)) {
            awaited.fail(id, congested(address));
          } else {
            awaited.fail(id, Kind.NOT_SENT, why);
          }
        };
    if (closed) {
      unsent.accept("this node is closed");
    } else {
      wire.send(address, request instanceof Urgent, frame, unsent);
    }
    return reply;
  }

  private boolean mustGiveWay(String address, Request<?> request) {
    return request instanceof Refusable && wire.isCongested(address);
  }

  private static RejectedExecutionException congested(String address) {
    return new RejectedExecutionException(
        "rejected execution: the queue of messages for [" + address + "] is full; try again");
  }

  private byte[] call(long id, Object message) {
    Class<?> type = message.getClass();
    byte[] body = codec.get().encode(type, message);
    return codec.get().encode(Frame.class, new Frame.Call(id, cluster, self, type.getName(), body));
  }

  private Type replyType(Class<?> request) {
    return codec.get().argumentOf(request, Request.class);
  }

  private void receive(byte[] bytes, Consumer<Frame> back) {
    if (closed) {
      return;
    }
    switch (codec.get().decode(Frame.class, bytes)) {
      case Frame.Call call -> serve(call, back);
      case Frame.Reply(long id, byte[] body) -> awaited.complete(id, body, codec.get());
      case Frame.Failure(long id, var error) -> awaited.fail(id, error);
      case Frame.Refusal(long id, String why) -> {
        complaints.add(why);
        // The wire may have repeated the call, but a node that refuses one copy refuses all.
        awaited.fail(id, Kind.NOT_SENT, why);
      }
    }
  }

  private void serve(Frame.Call call, Consumer<Frame> back) {
    Object message;
    try {
      message = admit(call);
    } catch (IllegalArgumentException e) {
      String why =
          "[%s] refused [%s]: %s".formatted(self.name(), call.from().name(), e.getMessage());
      complaints.add(why);
      back.accept(new Frame.Refusal(call.id(), why));
      return;
    }
    if (call.id() == Frame.ONE_WAY) {
      take(call.from(), message);
      return;
    }
    // The reply may be long in coming, and what waits for it must not keep the call's bytes.
    long id = call.id();
    Type replyType = replyType(message.getClass());
    var _ =
        handlers
            .handle(call.from(), message)
            .thenApply(reply -> codec.get().encode(replyType, reply))
            .thenAccept(body -> back.accept(new Frame.Reply(id, body)))
            .exceptionally(error -> {
              back.accept(new Frame.Failure(id, Futures.cause(error)));
              return null;
            });
  }

  private Object admit(Frame.Call call) {
    Class<?> type = handlers.named(call.type());
    if (type == null) {
      throw new IllegalArgumentException("it takes no [" + call.type() + "]");
    }
    if (!call.cluster().equals(cluster) && !CrossCluster.class.isAssignableFrom(type)) {
      throw new IllegalArgumentException(
          "its cluster.name is [%s], not [%s]".formatted(cluster, call.cluster()));
    }
    return codec.get().decode(type, call.body());
  }

  private void take(Peer from, Object message) {
    var _ =
        handlers
            .handle(from, message)
            .exceptionally(error -> {
              LOG.error("A message from [{}] could not be handled", from.name(), error);
              return false;
            });
  }

  private void disconnected(String address) {
    awaited.disconnect(address::equals, "the connection was lost");
    if (!closed) {
      disconnectListeners.forEach(listener -> listener.accept(address));
    }
  }

  /// What a frame holds, for a trace: a message, the reply to the given one, or a failure.
  public @Nullable Object peek(byte[] bytes, @Nullable Object request) {
    return switch (codec.get().decode(Frame.class, bytes)) {
      case Frame.Call call when handlers.named(call.type()) instanceof Class<?> type ->
          codec.get().decode(type, call.body());
      case Frame.Reply reply when request != null ->
          codec.get().decodeOrNull(replyType(request.getClass()), reply.body());
      case Frame.Failure failure -> failure.error();
      case Frame other -> other;
    };
  }

  /// The types of all messages that this node takes, and of its replies.
  public List<Type> types() {
    return handlers.types().stream()
        .<Type>mapMulti((type, types) -> {
          types.accept(type);
          if (Request.class.isAssignableFrom(type)) {
            types.accept(replyType(type));
          }
        })
        .toList();
  }

  /// Stops sending and receiving, and fails the requests that still wait.
  public void close() {
    closed = true;
    awaited.disconnect(_ -> true, "this node is closed");
  }
}
