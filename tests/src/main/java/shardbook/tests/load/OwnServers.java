package shardbook.tests.load;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import shardbook.tests.processes.NodeProcess;
import shardbook.tests.processes.ProcessCluster;
import shardbook.translog.disk.RealDisk;

/// Shardbook processes that a run starts for itself, on temporary data and free loopback ports.
final class OwnServers implements Closeable {
  /// For a server as a whole, so each node of three gets a third.
  private static final int HEAP_MEGABYTES = 2100;

  /// How many nodes a server has.
  enum Size {
    ONE,
    THREE
  }

  private final Path folder = Files.createTempDirectory("shardbook-race-");
  private final List<Runnable> stops = new ArrayList<>();

  OwnServers() throws IOException {}

  /// Starts a server, and returns the address of one of its nodes.
  URI start(Size size) throws IOException, InterruptedException {
    Path home = Files.createTempDirectory(folder, "server-");
    return switch (size) {
      case ONE -> startOne(home);
      case THREE -> startThree(home);
    };
  }

  private URI startOne(Path home) throws IOException {
    String[] serve = {
      "serve",
      "-Epath.data=" + home.resolve("data"),
      "-Ehttp.port=0",
      "-Ediscovery.type=single-node"
    };
    var node = new NodeProcess(NodeProcess.command(jvm(HEAP_MEGABYTES), home, serve));
    stops.add(node::close);
    return node.uri();
  }

  private URI startThree(Path home) throws IOException, InterruptedException {
    List<String> names = ProcessCluster.FOUNDERS;
    var cluster = new ProcessCluster(home, jvm(HEAP_MEGABYTES / names.size()), null);
    stops.add(cluster::close);
    cluster.start(names);
    cluster.awaitGreen();
    return cluster.node(names.getFirst()).uri();
  }

  private static List<String> jvm(int megabytes) {
    return List.of("-Xms" + megabytes + "m", "-Xmx" + megabytes + "m", "-XX:+AlwaysPreTouch");
  }

  @Override
  public void close() throws IOException {
    stops.forEach(Runnable::run);
    new RealDisk().deleteTree(folder);
  }
}
