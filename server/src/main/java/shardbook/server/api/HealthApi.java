package shardbook.server.api;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import shardbook.cluster.Node;
import shardbook.cluster.admin.Health;
import shardbook.cluster.admin.Health.OfShard;
import shardbook.cluster.election.Master;
import shardbook.cluster.state.Change;
import shardbook.cluster.state.IndexSelector;
import shardbook.cluster.state.Members;
import shardbook.server.dialect.Selectors;
import shardbook.server.dialect.Shapes;
import shardbook.server.json.Out;
import shardbook.server.rest.ApiException;
import shardbook.server.rest.Parameters;
import shardbook.server.rest.Request;
import shardbook.server.rest.Response;
import shardbook.server.rest.Route;
import shardbook.server.rest.Route.Action;

/// `_cluster/health`: whether shards have their copies, now or once a condition holds.
record HealthApi(Node node) {
  /// A count of nodes: `3`, `>=3` or `ge(3)`.
  private static final Pattern NODES = Pattern.compile("([<>]=?|[gl][et]\\(|)(\\d{1,9})\\)?");

  private enum Priority {
    IMMEDIATE,
    URGENT,
    HIGH,
    NORMAL,
    LOW,
    LANGUID
  }

  record Report(Health health, List<Master.Pending> pending) {
    long longestWaitMillis() {
      return pending.stream().mapToLong(Master.Pending::waitedMillis).max().orElse(0);
    }
  }

  List<Route> routes() {
    return List.of(new Route("GET", "/_cluster/health[/{index}]", this::health));
  }

  private Action<?> health(Request request) {
    Parameters url = request.parameters();
    IndexSelector indices = Selectors.withHidden(request);
    Level level = url.choice("level", Level.class).orElse(Level.CLUSTER);
    Predicate<Health> wanted = condition(url);
    Duration timeout = Api.timeout(url);
    var look = new Look(url.flag("local", false), url.time("master_timeout", timeout));
    // The master takes changes in the order they came, so to follow any is to follow all.
    boolean afterPending = url.choice("wait_for_events", Priority.class).isPresent();
    return new Action<>(
        () ->
            afterPending
                ? settle(look).thenCompose(_ -> report(look, indices, wanted, timeout))
                : report(look, indices, wanted, timeout),
        report ->
            Response.object(
                report.health().timedOut() ? 408 : 200, out -> write(out, report, level)));
  }

  private CompletableFuture<?> settle(Look look) {
    return node.master().submit(Change.Reroute.NOTHING, look.patience());
  }

  CompletableFuture<Report> report(
      Look look, IndexSelector indices, Predicate<Health> wanted, Duration timeout) {
    long start = System.nanoTime();
    return look.at(node)
        .thenCompose(latest ->
            node.health()
                .await(indices, wanted, timeout.minusNanos(System.nanoTime() - start))
                .thenApply(health -> new Report(health, latest.pending())));
  }

  private static Predicate<Health> condition(Parameters url) {
    var status = url.choice("wait_for_status", Health.Status.class).orElse(Health.Status.RED);
    boolean still = url.flag("wait_for_no_relocating_shards", false);
    boolean settled = url.flag("wait_for_no_initializing_shards", false);
    boolean all = url.text("wait_for_active_shards", "").equals("all");
    int copies = all ? 0 : url.integer("wait_for_active_shards", 0);
    IntPredicate nodes = nodes(url.text("wait_for_nodes", ">=0"));
    return health ->
        health.status().isAtLeast(all ? Health.Status.GREEN : status)
            && (!still || health.sum(OfShard::relocating) == 0)
            && (!settled || health.sum(OfShard::initializing) == 0)
            && health.sum(OfShard::active) >= copies
            && nodes.test(health.nodes());
  }

  private static IntPredicate nodes(String condition) {
    Matcher parts = NODES.matcher(condition);
    if (!parts.matches()) {
      throw ApiException.illegalArgument("cannot read [wait_for_nodes] of [" + condition + "]");
    }
    int count = Integer.parseInt(parts.group(2));
    return switch (parts.group(1)) {
      case ">=", "ge(" -> nodes -> nodes >= count;
      case "<=", "le(" -> nodes -> nodes <= count;
      case ">", "gt(" -> nodes -> nodes > count;
      case "<", "lt(" -> nodes -> nodes < count;
      default -> nodes -> nodes == count;
    };
  }

  private void write(Out out, Report report, Level level) {
    Health health = report.health();
    out.field("cluster_name", node.clusterName());
    out.field("status", Shapes.spell(health.status()));
    out.field("timed_out", health.timedOut());
    out.field("number_of_nodes", health.nodes());
    out.field("number_of_data_nodes", health.members().dataNodes().size());
    out.field("active_primary_shards", health.activePrimaries());
    writeCopies(out, health);
    out.field("delayed_unassigned_shards", health.sum(OfShard::delayed));
    out.field("number_of_pending_tasks", report.pending().size());
    out.field("number_of_in_flight_fetch", 0);
    out.field("task_max_waiting_in_queue_millis", report.longestWaitMillis());
    out.field("active_shards_percent_as_number", Double.valueOf(health.activePercent()));
    if (level != Level.CLUSTER) {
      List<String> names = health.shards().stream().map(s -> s.id().index()).distinct().toList();
      out.object(
          "indices",
          () -> names.forEach(n -> out.object(n, () -> writeIndex(out, health.of(n), level))));
    }
  }

  private static void writeIndex(Out out, Health index, Level level) {
    out.field("status", Shapes.spell(index.status()));
    out.field("number_of_shards", index.shards().size());
    out.field("number_of_replicas", index.shards().getFirst().copies() - 1);
    out.field("active_primary_shards", index.activePrimaries());
    writeCopies(out, index);
    if (level == Level.SHARDS) {
      out.object("shards", () -> index.shards().forEach(shard -> writeShard(out, shard)));
    }
  }

  private static void writeShard(Out out, OfShard shard) {
    out.object(
        Integer.toString(shard.id().number()),
        () -> {
          out.field("status", Shapes.spell(shard.status()));
          out.field("primary_active", shard.active() > 0);
          writeCopies(out, new Health(shard.status(), false, Members.NONE, List.of(shard)));
          out.optional("failure", shard.failure());
        });
  }

  private static void writeCopies(Out out, Health health) {
    out.field("active_shards", health.sum(OfShard::active));
    out.field("relocating_shards", health.sum(OfShard::relocating));
    out.field("initializing_shards", health.sum(OfShard::initializing));
    out.field("unassigned_shards", health.sum(OfShard::unassigned));
    out.field("unassigned_primary_shards", health.unassignedPrimaries());
  }
}
