package shardbook.server.api;

import static shardbook.server.dialect.Table.Type.NUMBER;
import static shardbook.server.dialect.Table.Type.TEXT;

import java.time.Duration;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import shardbook.cluster.Node;
import shardbook.cluster.admin.Health;
import shardbook.cluster.admin.Health.OfShard;
import shardbook.cluster.state.IndexSelector;
import shardbook.server.api.HealthApi.Report;
import shardbook.server.dialect.Shapes;
import shardbook.server.dialect.Table;
import shardbook.server.dialect.Table.Column;
import shardbook.server.rest.Parameters;
import shardbook.server.rest.Request;
import shardbook.server.rest.Route;
import shardbook.server.rest.Route.Action;

/// `_cat/health`: the cluster's health as a table of one line.
record CatHealthApi(Node node) {
  List<Route> routes() {
    return List.of(new Route("GET", "/_cat/health", this::table));
  }

  private Action<?> table(Request request) {
    Parameters url = request.parameters();
    Look look = Look.read(url);
    var columns =
        Stream.concat(Table.<Report>clock(url.flag("ts", true)).stream(), columns().stream());
    var table = new Table<>(columns.toList(), request);
    return new Action<>(
        () -> new HealthApi(node).report(look, IndexSelector.ALL, _ -> true, Duration.ZERO),
        report -> table.render(List.of(report)));
  }

  private List<Column<Report>> columns() {
    return List.of(
        new Column<>("cluster,cl", true, TEXT, "its name", _ -> node.clusterName()),
        new Column<>(
            "status,st",
            true,
            TEXT,
            "green, yellow or red",
            r -> Shapes.spell(r.health().status())),
        count("node.total,nt,nodeTotal", "nodes", Health::nodes),
        count("node.data,nd,nodeData", "nodes that hold data", h -> h.members().dataNodes().size()),
        count("shards,sh,shards.total,shardsTotal", "active copies", h -> h.sum(OfShard::active)),
        count("pri,p,shards.primary,shardsPrimary", "active primaries", Health::activePrimaries),
        count(
            "relo,r,shards.relocating,shardsRelocating",
            "moving copies",
            h -> h.sum(OfShard::relocating)),
        count(
            "init,i,shards.initializing,shardsInitializing",
            "copies that are starting",
            h -> h.sum(OfShard::initializing)),
        count(
            "unassign,u,shards.unassigned,shardsUnassigned",
            "copies with no node",
            h -> h.sum(OfShard::unassigned)),
        count(
            "unassign.pri,up,shards.unassigned.primary,shardsUnassignedPrimary",
            "primaries with no node",
            Health::unassignedPrimaries),
        new Column<>(
            "pending_tasks,pt,pendingTasks",
            true,
            NUMBER,
            "changes that wait",
            r -> r.pending().size()),
        new Column<>(
            "max_task_wait_time,mtwt,maxTaskWaitTime",
            true,
            TEXT,
            "how long the oldest has",
            r -> r.pending().isEmpty() ? "-" : r.longestWaitMillis() + "ms"),
        new Column<>(
            "active_shards_percent,asp,activeShardsPercent",
            true,
            TEXT,
            "the share of copies that are active",
            r -> Shapes.percent(r.health().activePercent())));
  }

  private static Column<Report> count(String names, String help, ToIntFunction<Health> figure) {
    return new Column<>(names, true, NUMBER, help, report -> figure.applyAsInt(report.health()));
  }
}
