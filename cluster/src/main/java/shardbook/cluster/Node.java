package shardbook.cluster;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.admin.Broadcast;
import shardbook.cluster.admin.HealthWatch;
import shardbook.cluster.admin.Maintenance;
import shardbook.cluster.admin.Metadata;
import shardbook.cluster.admin.States;
import shardbook.cluster.election.Bully;
import shardbook.cluster.election.Consensus;
import shardbook.cluster.election.DiscoverySettings;
import shardbook.cluster.election.Master;
import shardbook.cluster.loop.Environment;
import shardbook.cluster.loop.Loop;
import shardbook.cluster.loop.Threads;
import shardbook.cluster.loop.Wire;
import shardbook.cluster.net.Network;
import shardbook.cluster.net.Peer;
import shardbook.cluster.read.Gets;
import shardbook.cluster.read.Reads;
import shardbook.cluster.read.Searches;
import shardbook.cluster.shard.DataDirectory;
import shardbook.cluster.shard.LocalShards;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ClusterState;
import shardbook.cluster.state.IndexMetadata;
import shardbook.cluster.state.Uuids;
import shardbook.cluster.tcp.MutualTls;
import shardbook.cluster.tcp.TcpWire;
import shardbook.cluster.write.Writes;
import shardbook.index.merge.Throttle;
import shardbook.index.settings.Settings;
import shardbook.index.shard.IndexingMemory;
import shardbook.index.shard.ShardServices;
import shardbook.translog.disk.Disk;
import shardbook.translog.disk.RealDisk;

/// One member of a cluster, put together from its parts. It coordinates any request, and as its
/// roles allow, holds shards and may be master.
///
/// Only [#start] and [#close] block. Every other call returns a future, and reports any failure
/// through it. Futures complete on the node's own threads, so what is chained to them must not
/// block either.
public final class Node implements AutoCloseable {
  private final Settings settings;
  private final Environment environment;
  private final DataDirectory directory;
  private final Network network;
  private final Master master;
  private final LocalShards shards;
  private final Broadcast broadcast;
  private final States states;
  private final Metadata metadata;
  private final Writes writes;
  private final Reads reads;
  private final Maintenance maintenance;
  private final HealthWatch health;
  private Runnable endThreads = () -> {};
  private boolean closed;

  private Node(
      Settings settings, Environment env, DataDirectory directory, Consensus.Factory election)
      throws IOException {
    this.settings = settings;
    this.environment = env;
    this.directory = directory;
    Peer self = identify(settings, env, directory);
    network = new Network(self, clusterName(), env.wire(), env.clock(), Adapters::codec);
    var loop = new Loop();
    master = new Master(settings, env, loop, network, directory.root(), election);
    shards =
        new LocalShards(
            env, loop, network, master, directory.paths(), shardServices(env, settings));
    broadcast = new Broadcast(network);
    master.subscribe(broadcast);
    states = new States(network, broadcast, master, shards, env.clock());
    metadata = new Metadata(master, shards, states);
    writes = new Writes(env, network, master, shards, settings.get(NodeSettings.WRITE_BYTES_LIMIT));
    reads = new Reads(env, network, broadcast, master, shards, readLimits(settings));
    maintenance = new Maintenance(env, network, broadcast, shards, writes);
    health = new HealthWatch(master, shards, env.clock());
  }

  /// A node that is a majority by itself returns when every shard has replayed its log and can
  /// serve, or has failed. Any other returns at once, and goes on looking for its cluster.
  public static Node start(Settings settings) throws IOException {
    return start(settings, new RealDisk());
  }

  public static Node start(Settings settings, Disk disk) throws IOException {
    return start(settings, disk, UnaryOperator.identity());
  }

  /// Starts a node whose frames pass through another wire first, such as one that loses them.
  ///
  /// @param tls without it, the node keeps to loopback
  public static Node start(Settings settings, @Nullable MutualTls tls, UnaryOperator<Wire> wrap)
      throws IOException {
    return start(settings, new RealDisk(), tls, wrap, UnaryOperator.identity());
  }

  /// Starts a node with some of its surroundings replaced, such as its clock.
  static Node start(Settings settings, Disk disk, UnaryOperator<Environment> replace)
      throws IOException {
    return start(settings, disk, null, UnaryOperator.identity(), replace);
  }

  private static Node start(
      Settings settings,
      Disk disk,
      @Nullable MutualTls tls,
      UnaryOperator<Wire> wrap,
      UnaryOperator<Environment> replace)
      throws IOException {
    DataDirectory.refuseNewerShards(disk, NodeSettings.dataPaths(settings));
    TcpWire tcp = settings.get(DiscoverySettings.SINGLE_NODE) ? null : new TcpWire(settings, tls);
    var threads = new Threads(disk, tcp == null ? Wire.ALONE : wrap.apply(tcp));
    Runnable endThreads =
        () -> {
          Optional.ofNullable(tcp).ifPresent(TcpWire::close);
          threads.close();
        };
    Node node;
    try {
      node = open(settings, replace.apply(threads.environment()));
    } catch (IOException | RuntimeException e) {
      endThreads.run();
      throw e;
    }
    node.endThreads = endThreads;
    if (node.master.isSelfSufficient()) {
      node.awaitShards();
    }
    return node;
  }

  /// Starts a node in surroundings that are not its own to close, and waits for nothing.
  public static Node open(Settings settings, Environment env) throws IOException {
    return open(settings, env, Bully::new);
  }

  public static Node open(Settings settings, Environment env, Consensus.Factory election)
      throws IOException {
    NodeSettings.CATALOG.validate(settings);
    var directory = new DataDirectory(env.disk(), NodeSettings.dataPaths(settings));
    Node node;
    try {
      DataDirectory.checkState(env.disk(), directory.root(), directory.paths());
      node = new Node(settings, env, directory, election);
    } catch (IOException | RuntimeException e) {
      directory.close();
      throw e;
    }
    node.shards.start();
    node.reads.start();
    node.master.start();
    node.network.open();
    return node;
  }

  private static Peer identify(Settings settings, Environment env, DataDirectory directory)
      throws IOException {
    String diskId = directory.nodeId(env.random());
    String name = settings.get(NodeSettings.NODE_NAME);
    return new Peer(
        name.isEmpty() ? diskId.substring(0, 7) : name,
        diskId,
        Uuids.next(env.random()),
        env.wire().address(),
        settings.get(NodeSettings.NODE_ROLES));
  }

  private void awaitShards() throws IOException {
    master
        .whenElected(Master.PATIENCE)
        .thenApply(state -> IndexMetadata.shardsOf(List.copyOf(state.indices().values())))
        .thenCompose(
            all -> shards.await(() -> shards.areOpen(all), ChronoUnit.FOREVER.getDuration()))
        .exceptionally(_ -> false)
        .join();
    ClusterException why = master.stopped();
    if (why != null) {
      close();
      throw new IOException(why.getMessage(), why);
    }
  }

  private static Reads.Limits readLimits(Settings settings) {
    return new Reads.Limits(
        settings.get(NodeSettings.SEARCH_QUEUE_SIZE),
        settings.get(NodeSettings.GET_QUEUE_SIZE),
        settings.get(NodeSettings.REQUEST_CACHE_SIZE),
        settings.get(NodeSettings.QUERY_CACHE_SIZE));
  }

  private static ShardServices shardServices(Environment env, Settings settings) {
    return new ShardServices(
        env.disk(),
        env.clock()::nanos,
        env.random(),
        env.background(),
        env.merges(),
        new IndexingMemory(settings.get(NodeSettings.INDEX_BUFFER_SIZE)),
        new Throttle(env.clock()::nanos));
  }

  /// This run of this node.
  public Peer self() {
    return network.self();
  }

  public String id() {
    return self().diskId();
  }

  public String name() {
    return self().name();
  }

  public String clusterName() {
    return settings.get(NodeSettings.CLUSTER_NAME);
  }

  /// The settings that the node was started with.
  public Settings settings() {
    return settings;
  }

  /// The last cluster state that was applied.
  public ClusterState state() {
    return shards.state();
  }

  public Environment environment() {
    return environment;
  }

  public Network network() {
    return network;
  }

  public Master master() {
    return master;
  }

  public LocalShards shards() {
    return shards;
  }

  public Broadcast broadcast() {
    return broadcast;
  }

  public States states() {
    return states;
  }

  public Metadata metadata() {
    return metadata;
  }

  public Writes writes() {
    return writes;
  }

  public Gets gets() {
    return reads.gets();
  }

  public Searches searches() {
    return reads.searches();
  }

  public Maintenance maintenance() {
    return maintenance;
  }

  public HealthWatch health() {
    return health;
  }

  /// Completes, with the reason, when the node serves no more: it was closed, or could not store
  /// the cluster state. It must still be closed.
  public CompletableFuture<ClusterException> stopped() {
    return shards.closed().handle((_, _) -> requireNonNull(master.stopped()));
  }

  /// Leaves the cluster, fails the writes that are under way, flushes the shards, and ends every
  /// thread.
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    master.stop("the node is closed");
    shards.closed().join();
    network.close();
    endThreads.run();
    reads.stop();
    try {
      directory.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
