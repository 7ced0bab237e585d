package shardbook.cluster.election;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import shardbook.cluster.Adapters;
import shardbook.cluster.Fixtures;
import shardbook.cluster.OneThread;
import shardbook.cluster.loop.Environment;
import shardbook.cluster.loop.Loop;
import shardbook.cluster.loop.Wire;
import shardbook.cluster.net.Network;
import shardbook.cluster.net.Peer;
import shardbook.cluster.net.Role;
import shardbook.cluster.state.ClusterState;
import shardbook.translog.disk.SimulatedDisk;

/// Masters without shards, and puppets that say what a test tells them to, on one thread. A node's
/// address is its name. Messages take no time, and arrive when the rig is run.
final class Rig extends OneThread {
  static final Path ROOT = Path.of("/data");

  /// Says which frames are lost.
  interface Loss {
    boolean of(String from, String to, Object message);
  }

  Loss loss = (_, _, _) -> false;

  private final Random random = new Random(1);
  private final Map<String, Station> stations = new TreeMap<>();
  private int runs;

  /// One run of a node, as the network sees it.
  class Station implements Wire {
    final Peer peer;
    final Network network;
    private Receiver receiver;

    Station(String address, String name, String diskId, Set<Role> roles) {
      peer = new Peer(name, diskId, "run" + runs++, address, roles);
      network = new Network(peer, "test", this, clock, Adapters::codec);
      stations.put(address, this);
    }

    @Override
    public String address() {
      return peer.address();
    }

    @Override
    public void open(Receiver receiver) {
      this.receiver = receiver;
    }

    @Override
    public void send(String address, boolean urgent, byte[] frame, Consumer<String> unsent) {
      Station to = stations.get(address);
      if (to == null) {
        events.add(() -> receiver.dropped(address));
      } else {
        carry(to, frame);
      }
    }

    private void carry(Station to, byte[] frame) {
      if (equals(stations.get(address()))
          && !loss.of(address(), to.address(), to.network.peek(frame, null))) {
        events.add(() -> to.receiver.received(frame, reply -> to.carry(this, reply)));
      }
    }

    /// Its connections drop.
    void kill() {
      stations.remove(address());
      network.close();
      stations.values().forEach(other -> events.add(() -> other.receiver.dropped(address())));
    }
  }

  /// A node that runs the real election.
  final class Actor extends Station {
    final SimulatedDisk disk;
    final Master master;
    private final String settings;
    private final Queue<Runnable> heldWrites = new ArrayDeque<>();
    private boolean diskIsStuck;

    private Actor(String address, String name, String diskId, SimulatedDisk disk, String json) {
      super(address, name, diskId, rolesOf(name));
      this.disk = disk;
      settings = json;
      Executor now = Runnable::run;
      Executor state = job -> (diskIsStuck ? heldWrites : events).add(job);
      var env =
          new Environment(
              disk, this, clock, random, 1, state, now, now, now, now, now, now, pool -> pool);
      try {
        disk.createDirectories(ROOT);
        master = new Master(Fixtures.settings(json), env, new Loop(), network, ROOT, Bully::new);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      network.open();
      master.start();
    }

    ClusterState state() {
      return master.state();
    }

    Consensus.Standing standing() {
      return master.consensus().status().standing();
    }

    long term() {
      return master.consensus().status().term();
    }

    /// The name of its master, or null.
    String elected() {
      return master.elected() == null ? null : master.elected().name();
    }

    void stickDisk(boolean stuck) {
      diskIsStuck = stuck;
      while (!stuck && !heldWrites.isEmpty()) {
        events.add(heldWrites.remove());
      }
      settle();
    }

    @Override
    void kill() {
      super.kill();
      master.stop("killed");
    }

    Actor restart() {
      return restartAs(peer.name());
    }

    Actor restartAs(String name) {
      kill();
      return new Actor(address(), name, peer.diskId(), disk, settings);
    }

    Actor wipe() {
      kill();
      return start(peer.name(), settings);
    }
  }

  /// A node that keeps what it is told, and says nothing by itself.
  final class Puppet extends Station {
    private final List<Message> inbox = new ArrayList<>();

    private Puppet(String address, String name) {
      super(address, name, address + "-disk", rolesOf(name));
      network.listen(Message.class, (_, message) -> inbox.add(message));
      network.open();
    }

    void tell(Station to, Message message) {
      network.tell(to.address(), message);
      settle();
    }

    <M extends Message> List<M> got(Class<M> kind) {
      return inbox.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
  }

  Actor start(String name, String settings) {
    return start(name, name, settings);
  }

  Actor start(String address, String name, String settings) {
    return new Actor(address, name, name + "-disk" + runs, new SimulatedDisk(1), settings);
  }

  /// Starts these founders, and runs until each has the first for its master.
  List<Actor> found(String... names) {
    String all = String.join(",", names);
    var actors = new ArrayList<Actor>();
    for (String name : names) {
      String json =
          "{'discovery.seed_hosts':'%s','cluster.initial_master_nodes':'%s'}".formatted(all, all);
      actors.add(start(name, json));
    }
    until(() -> actors.stream().allMatch(actor -> names[0].equals(actor.elected())));
    return actors;
  }

  Puppet puppet(String name) {
    return puppet(name, name);
  }

  Puppet puppet(String address, String name) {
    return new Puppet(address, name);
  }

  /// Nothing reaches this node or leaves it, and no connection drops.
  void isolate(String address) {
    loss = (from, to, _) -> from.equals(address) || to.equals(address);
  }

  void heal() {
    loss = (_, _, _) -> false;
  }

  void run(Duration time) {
    long end = clock.nanos() + time.toNanos();
    until(() -> clock.nanos() >= end);
  }

  /// A node whose name begins with `x` may not be master.
  private static Set<Role> rolesOf(String name) {
    return name.startsWith("x") ? Set.of() : Set.of(Role.MASTER);
  }
}
