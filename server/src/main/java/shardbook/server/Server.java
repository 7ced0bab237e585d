package shardbook.server;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import shardbook.cluster.Node;
import shardbook.cluster.NodeSettings;
import shardbook.cluster.loop.Crew;
import shardbook.cluster.loop.Wire;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.tcp.Reach;
import shardbook.index.settings.Settings;
import shardbook.index.settings.SettingsCatalog;
import shardbook.server.access.Security;
import shardbook.server.api.Api;
import shardbook.server.dialect.Errors;
import shardbook.server.explorer.Explorer;
import shardbook.server.http.Budget;
import shardbook.server.http.Door;
import shardbook.server.http.HttpServer;
import shardbook.server.ingest.Ingest;
import shardbook.server.ingest.Writing;
import shardbook.server.pages.BookPages;
import shardbook.server.plugins.Plugins;
import shardbook.server.rest.Dispatcher;
import shardbook.server.rest.Route;
import shardbook.server.templates.Templates;

/// A node that answers over HTTP.
///
/// ```java
/// try (var server = Server.start(Settings.of(Map.of("path.data", "data", "http.port", 0)))) {
///   System.out.println(server.uri());
/// }
/// ```
public final class Server implements AutoCloseable {
  /// Every setting that [#start] takes.
  public static final SettingsCatalog SETTINGS = NodeSettings.CATALOG.and(HttpSettings.CATALOG);

  private final Node node;
  private final URI uri;
  private final HttpServer http;
  private final Runnable closeTheRest;

  private Server(Node node, URI uri, HttpServer http, Runnable closeTheRest) {
    this.node = node;
    this.uri = uri;
    this.http = http;
    this.closeTheRest = closeTheRest;
  }

  /// Opens the node's shards and then its port.
  ///
  /// @throws IllegalArgumentException for a setting that is unknown or has a bad value
  /// @throws java.net.BindException if the port is taken
  public static Server start(Settings settings) throws IOException {
    return start(settings, UnaryOperator.identity(), List.of());
  }

  /// The same, with the frames between nodes passing through another wire first.
  ///
  /// @param own more routes, which take the place of any with the same path
  public static Server start(Settings settings, UnaryOperator<Wire> wrap, List<Route> own)
      throws IOException {
    Predicate<String> ours =
        key -> key.startsWith("http.") || key.equals(HttpSettings.PATH_SECURITY.key());
    SETTINGS.validate(settings);
    String secrets = settings.get(HttpSettings.PATH_SECURITY);
    Security security = secrets.isEmpty() ? null : Security.read(Path.of(secrets));
    Reach reach = security == null ? Reach.LOOPBACK : Reach.ANYWHERE;
    Door door =
        security == null
            ? new Door.Local()
            : new Door.Locked(security.https(), security.credentials());
    var address = new InetSocketAddress(reach.bindHost(settings), settings.get(HttpSettings.PORT));
    InetAddress published = reach.publishHost(settings);
    Budget budget = HttpSettings.budget(settings);
    // Before the node, whose indices may name their types.
    Plugins plugins = Plugins.load(settings.get(NodeSettings.PATH_PLUGINS));
    Node node =
        Node.start(
            settings.filter(ours.negate()), security == null ? null : security.transport(), wrap);
    var crew = new Crew();
    // The queue needs no bound of its own: a connection has one request in it at most.
    ExecutorService workers =
        Executors.newFixedThreadPool(
            Runtime.getRuntime().availableProcessors(),
            crew.hire(Thread.ofPlatform().name("shardbook-rest-", 1).daemon().factory()));
    var book = new BookPages(workers);
    var templates = new Templates(node);
    var ingest = new Ingest(node, templates, plugins.loader(), crew);
    Runnable closeTheRest =
        () -> {
          node.close();
          workers.close();
          ingest.close();
          crew.join();
          book.close();
        };
    try {
      var writing = new Writing(node, templates, ingest);
      var routes = new ArrayList<>(Api.routes(node, version(), workers, writing, plugins));
      routes.addAll(book.routes());
      var explorer = new Explorer(node, workers);
      explorer.answerPeers();
      routes.addAll(explorer.routes());
      own.forEach(route -> routes.removeIf(usual -> usual.path().equals(route.path())));
      routes.addAll(own);
      var dispatcher = new Dispatcher(routes, Errors::translate, workers);
      var listening = new CompletableFuture<URI>();
      Api.describeToPeers(node, settings, listening, budget.maxBodyBytes(), workers);
      var http =
          HttpServer.start(address, door, budget, HttpSettings.connections(settings), dispatcher);
      var uri = URI.create(door.scheme() + "://" + Reach.spell(published, http.port()));
      listening.complete(uri);
      return new Server(node, uri, http, closeTheRest);
    } catch (IOException | RuntimeException e) {
      closeTheRest.run();
      throw e;
    }
  }

  /// Shardbook's version, as the build wrote it.
  public static String version() {
    try (InputStream in = Objects.requireNonNull(Server.class.getResourceAsStream("version.txt"))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Where the node answers, such as `http://127.0.0.1:9200`.
  public URI uri() {
    return uri;
  }

  public Node node() {
    return node;
  }

  /// Blocks for as long as the node serves, and then throws the reason why it does not.
  public void awaitFailure() throws IOException, InterruptedException {
    var reasons = new LinkedBlockingQueue<ClusterException>();
    var _ = node.stopped().thenAccept(reasons::add);
    ClusterException why = reasons.take();
    throw new IOException(why.getMessage(), why);
  }

  /// Closes the port, then flushes and closes the shards.
  @Override
  public void close() {
    http.close();
    closeTheRest.run();
  }
}
