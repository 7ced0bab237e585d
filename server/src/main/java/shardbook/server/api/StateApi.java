package shardbook.server.api;

import static shardbook.server.dialect.Table.Type.TEXT;
import static shardbook.server.dialect.Table.Type.TIME;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import shardbook.cluster.Node;
import shardbook.cluster.election.Master.Pending;
import shardbook.cluster.state.IndexMetadata;
import shardbook.cluster.state.IndexSelector;
import shardbook.index.settings.Units;
import shardbook.server.dialect.Selectors;
import shardbook.server.dialect.StateJson;
import shardbook.server.dialect.Table;
import shardbook.server.dialect.Table.Column;
import shardbook.server.json.Out;
import shardbook.server.rest.Parameters;
import shardbook.server.rest.Request;
import shardbook.server.rest.Response;
import shardbook.server.rest.Route;
import shardbook.server.rest.Route.Action;

/// Shows the cluster state, and the changes that wait to get into it.
record StateApi(Node node) {
  /// The master has one queue, and nothing overtakes.
  private static final String PRIORITY = "NORMAL";

  private record Task(int place, Pending change) {
    static List<Task> numbered(List<Pending> queue) {
      return IntStream.range(0, queue.size()).mapToObj(i -> new Task(i, queue.get(i))).toList();
    }
  }

  List<Route> routes() {
    return List.of(
        new Route("GET", "/_cluster/state[/{metric}]", this::state),
        new Route("GET", "/_cluster/state/{metric}/{index}", this::state),
        new Route("GET", "/_cluster/pending_tasks", this::pending),
        new Route("GET", "/_cat/pending_tasks", this::pendingTable));
  }

  private Action<?> state(Request request) {
    Parameters url = request.parameters();
    Look look = Look.read(url);
    boolean flat = url.flag("flat_settings", false);
    List<String> metrics =
        Selectors.metrics(request, request.optionalPath("metric"), StateJson.METRICS);
    // An index that is missing from a picture of the state is an answer, not an error.
    Parameters lenient =
        url.has("ignore_unavailable") ? url : url.with(Map.of("ignore_unavailable", "true"));
    IndexSelector selector = Selectors.withHidden(request.optionalPath("index"), lenient);
    return new Action<>(
        () -> look.at(node),
        latest -> {
          List<IndexMetadata> indices = latest.state().select(selector);
          return Response.ok(out -> {
            out.field("cluster_name", node.clusterName());
            new StateJson(latest.state(), indices, flat, out).write(metrics);
          });
        });
  }

  private Action<?> pending(Request request) {
    Look look = Look.read(request.parameters());
    return new Action<>(
        () -> look.at(node),
        latest ->
            Response.ok(
                out -> out.objects("tasks", Task.numbered(latest.pending()), t -> write(out, t))));
  }

  private static void write(Out out, Task numbered) {
    Pending task = numbered.change();
    out.field("insert_order", numbered.place());
    out.field("priority", PRIORITY);
    out.field("source", task.source());
    out.field("executing", task.executing());
    out.field("time_in_queue_millis", task.waitedMillis());
    out.field("time_in_queue", Units.formatTime(Duration.ofMillis(task.waitedMillis())));
  }

  private Action<?> pendingTable(Request request) {
    Look look = Look.read(request.parameters());
    List<Column<Task>> columns =
        List.of(
            new Column<>("insertOrder,o", true, Table.Type.NUMBER, "its turn", Task::place),
            new Column<>(
                "timeInQueue,t",
                true,
                TIME,
                "how long it has waited",
                t -> t.change().waitedMillis()),
            new Column<>("priority,p", true, TEXT, "the same for all", _ -> PRIORITY),
            new Column<>("source,s", true, TEXT, "the kind of change", t -> t.change().source()));
    var table = new Table<>(columns, request);
    return new Action<>(
        () -> look.at(node), latest -> table.render(Task.numbered(latest.pending())));
  }
}
