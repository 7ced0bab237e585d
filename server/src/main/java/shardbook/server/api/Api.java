package shardbook.server.api;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import shardbook.cluster.Node;
import shardbook.cluster.NodeSettings;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.net.Network;
import shardbook.index.settings.Settings;
import shardbook.server.api.NodeStats.Folder;
import shardbook.server.ingest.Writing;
import shardbook.server.plugins.Plugins;
import shardbook.server.rest.Parameters;
import shardbook.server.rest.Route;

/// All the routes of a node.
public final class Api {
  static final Duration USUAL_TIMEOUT = Duration.ofSeconds(30);

  private Api() {}

  /// The routes, given Shardbook's version and threads for work too long for an event loop.
  public static List<Route> routes(
      Node node, String version, Executor workers, Writing writing, Plugins plugins) {
    List<Route> routes =
        Stream.of(
                new WriteApi(node, writing).routes(),
                new ByQueryApi(node, writing).routes(),
                new IngestApi(node, writing.ingest()).routes(),
                new TemplateApi(node, writing.templates()).routes(),
                new CatMetadataApi(node, writing.templates(), plugins).routes(),
                new GetApi(node).routes(),
                new SearchApi(node).routes(),
                new MultiSearchApi(node, workers).routes(),
                new ContextApi(node).routes(),
                new RemoteApi(node).routes(),
                new ExplainApi(node).routes(),
                new ValidateApi(node, workers).routes(),
                new FieldCapsApi(node, workers).routes(),
                new AnalyzeApi(node, workers).routes(),
                new IndexApi(node, writing.templates()).routes(),
                new DescribeApi(node).routes(),
                new AliasApi(node).routes(),
                new MaintenanceApi(node).routes(),
                new StatsApi(node).routes(),
                new ClusterApi(node, version).routes(),
                new ClusterStatsApi(node).routes(),
                new VotingApi(node).routes(),
                new HealthApi(node).routes(),
                new StateApi(node).routes(),
                new NodesApi(node).routes(),
                new RerouteApi(node).routes(),
                new AllocationExplainApi(node).routes(),
                new CatHealthApi(node).routes(),
                new CatNodesApi(node).routes(),
                new CatPoolsApi(node).routes(),
                new CatShardsApi(node).routes(),
                new RecoveryApi(node).routes(),
                new CatIndicesApi(node).routes())
            .flatMap(List::stream)
            .map(route -> MasterGate.before(route, node))
            .toList();
    return Stream.concat(routes.stream(), Stream.of(CatMetadataApi.directory(routes))).toList();
  }

  /// Tells nodes about this one when they ask, as it does itself for its very first request.
  ///
  /// @param uri completes once the port for HTTP is open
  public static void describeToPeers(
      Node node,
      Settings given,
      CompletableFuture<URI> uri,
      long longestBodyBytes,
      Executor workers) {
    List<Path> data = NodeSettings.dataPaths(given);
    CompletableFuture<String> address = uri.thenApply(URI::getAuthority);
    Supplier<CompletableFuture<Vitals>> vitals =
        () ->
            address.thenCompose(
                http -> Futures.call(workers, () -> Vitals.measure(node, http, data)));
    Network network = node.network();
    network.answer(Vitals.Ask.class, (_, _) -> vitals.get());
    network.answer(
        NodeInfo.Ask.class,
        (_, ask) ->
            address.thenApplyAsync(
                http -> new NodeInfo(node, given, http, longestBodyBytes).answer(ask), workers));
    network.answer(
        NodeStats.Ask.class,
        (_, ask) ->
            vitals
                .get()
                .thenCompose(now ->
                    Futures.call(
                        workers, () -> new NodeStats(now, Folder.measure(data)).answer(ask))));
  }

  /// Reads the options of a look at the cluster state. [MasterGate] has acted on them.
  static void readStateOptions(Parameters url) {
    url.flag("local", false);
    url.time("master_timeout", USUAL_TIMEOUT);
  }

  /// Reads the options of a change to the cluster state, and returns how long it may wait for other
  /// nodes and copies.
  static Duration readChangeOptions(Parameters url) {
    url.time("master_timeout", USUAL_TIMEOUT);
    return timeout(url);
  }

  static Duration timeout(Parameters url) {
    return url.time("timeout", USUAL_TIMEOUT);
  }
}
