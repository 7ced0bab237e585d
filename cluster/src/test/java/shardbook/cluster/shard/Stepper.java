package shardbook.cluster.shard;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import shardbook.cluster.Fixtures;
import shardbook.cluster.Node;
import shardbook.cluster.OneThread;
import shardbook.cluster.loop.Environment;
import shardbook.cluster.loop.Wire;
import shardbook.translog.disk.SimulatedDisk;

/// Whole nodes on one thread. Unlike the simulator it can hold up one stage of a write, and lets a
/// test call the roles. A node's address is its name, and `m` is the master.
final class Stepper extends OneThread {
  /// Says which messages are lost, by the node that they are for.
  BiPredicate<String, Object> loss = (_, _) -> false;

  RandomGenerator random = new Random(1);

  private final Map<String, Station> stations = new TreeMap<>();

  final class Station implements Wire {
    final Node node;
    private final String name;
    private final List<Runnable> held = new ArrayList<>();
    private Class<?> heldStage = Void.class;
    private Receiver receiver;

    Station(String name, String role) {
      this.name = name;
      stations.put(name, this);
      Executor soon = events::add;
      Executor writes = job -> (heldStage == caller() ? held : events).add(job);
      RandomGenerator dice = () -> random.nextLong();
      var disk = new SimulatedDisk(1);
      var env =
          new Environment(
              disk,
              this,
              clock,
              dice,
              1,
              soon,
              writes,
              soon,
              soon,
              soon,
              soon,
              soon,
              threads -> threads);
      var settings =
          Fixtures.settings("{'discovery.seed_hosts':'m','cluster.initial_master_nodes':'m'}")
              .with("path.data", "/data")
              .with("node.name", name)
              .with("node.roles", role);
      try {
        node = Node.open(settings, env);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    /// No job that this class gives to a worker is run, until [#release].
    void hold(Class<?> stage) {
      heldStage = stage;
    }

    void release() {
      heldStage = Void.class;
      events.addAll(held);
      held.clear();
      settle();
    }

    @Override
    public String address() {
      return name;
    }

    @Override
    public void open(Receiver receiver) {
      this.receiver = receiver;
    }

    @Override
    public void send(String address, boolean urgent, byte[] frame, Consumer<String> unsent) {
      carry(stations.get(address), frame);
    }

    private void carry(Station to, byte[] frame) {
      if (!loss.test(to.name, to.node.network().peek(frame, null))) {
        events.add(() -> to.receiver.received(frame, reply -> to.carry(this, reply)));
      }
    }
  }

  /// The class of this package that is handing a job to a worker.
  private static Class<?> caller() {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(frames ->
            frames
                .<Class<?>>map(frame -> frame.getDeclaringClass().getNestHost())
                .filter(type -> type.getPackage().equals(Post.class.getPackage()))
                .filter(type -> type != Post.class && type != Stepper.class)
                .findFirst()
                .orElse(Post.class));
  }

  Station start(String name, String role) {
    var station = new Station(name, role);
    until(() -> station.node.master().elected() != null);
    return station;
  }

  void heal() {
    loss = (_, _) -> false;
  }

  <T> T done(CompletableFuture<T> future) {
    until(future::isDone);
    return future.join();
  }
}
