package shardbook.server.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.Node;
import shardbook.cluster.allocation.Step;
import shardbook.cluster.state.Change.Reroute;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ClusterState;
import shardbook.cluster.state.Command;
import shardbook.server.dialect.Selectors;
import shardbook.server.dialect.StateJson;
import shardbook.server.json.Out;
import shardbook.server.rest.ApiException;
import shardbook.server.rest.Fields;
import shardbook.server.rest.Fields.Fault;
import shardbook.server.rest.Parameters;
import shardbook.server.rest.Request;
import shardbook.server.rest.Response;
import shardbook.server.rest.Route;
import shardbook.server.rest.Route.Action;

/// `_cluster/reroute`: an operator's commands about single shards.
///
/// The allocator is a pure function, so `dry_run` and `explain` run it here, on the latest state.
record RerouteApi(Node node) {
  private static final String USUAL_METRICS =
      "version,master_node,blocks,nodes,routing_table,routing_nodes";

  private record Order(String name, ObjectNode parameters, Command command) {}

  /// @param refusal null if the command can be carried out
  private record Verdict(Order order, @Nullable String refusal) {}

  private record Outcome(ClusterState state, List<Verdict> verdicts) {}

  private record Wish(List<Order> orders, boolean retryFailed, boolean explain, boolean dryRun) {}

  List<Route> routes() {
    return List.of(new Route("POST", "/_cluster/reroute", this::reroute));
  }

  private Action<?> reroute(Request request) {
    Parameters url = request.parameters();
    Look look = Look.read(url);
    Api.timeout(url);
    String asked = url.text("metric", USUAL_METRICS);
    List<String> metrics =
        asked.equals("none") ? List.of() : Selectors.metrics(request, asked, StateJson.METRICS);
    var body = new Fields("cluster_reroute", Fault.X_CONTENT_PARSE, request.optionalJson());
    var wish =
        new Wish(
            body.nodes("commands").stream().map(RerouteApi::parse).toList(),
            url.flag("retry_failed", false),
            url.flag("explain", false),
            url.flag("dry_run", body.flag("dry_run", false)));
    body.finish();
    return new Action<>(
        () -> look.at(node).thenCompose(latest -> carryOut(latest.state(), wish)),
        outcome -> Response.ok(out -> write(out, outcome, metrics, wish.explain())));
  }

  /// With `explain`, a command that is refused is reported and passed over.
  private CompletableFuture<Outcome> carryOut(ClusterState latest, Wish wish) {
    var step = new Step(System.currentTimeMillis(), ThreadLocalRandom.current());
    ClusterState state = step.apply(latest, new Reroute(List.of(), wish.retryFailed()));
    var verdicts = new ArrayList<Verdict>();
    var accepted = new ArrayList<Command>();
    for (Order order : wish.orders()) {
      try {
        state = step.apply(state, new Reroute(List.of(order.command()), false));
        accepted.add(order.command());
        verdicts.add(new Verdict(order, null));
      } catch (IllegalArgumentException | ClusterException e) {
        if (!wish.explain()) {
          throw e;
        }
        verdicts.add(new Verdict(order, e.getMessage()));
      }
    }
    CompletableFuture<ClusterState> next =
        wish.dryRun()
            ? CompletableFuture.completedFuture(step.allocate(state))
            : node.metadata().change(new Reroute(accepted, wish.retryFailed()));
    return next.thenApply(result -> new Outcome(result, verdicts));
  }

  private static Order parse(JsonNode json) {
    var wrapper = new Fields("commands", Fault.X_CONTENT_PARSE, json);
    if (wrapper.members().size() != 1) {
      throw wrapper.error("each must be an object with one key, which names the command");
    }
    String name = wrapper.members().getFirst().getKey();
    Fields given = wrapper.object(name);
    Command command = parse(name, given);
    given.finish();
    ObjectNode parameters = given.json().deepCopy();
    if (command instanceof Command.Cancel cancel) {
      parameters.put("allow_primary", cancel.allowPrimary());
    }
    return new Order(name, parameters, command);
  }

  private static Command parse(String name, Fields given) {
    String index = text(given, "index");
    given.required("shard", given.number("shard"));
    int shard = given.integer("shard", 0);
    return switch (name) {
      case "move" ->
          new Command.Move(index, shard, text(given, "from_node"), text(given, "to_node"));
      case "cancel" ->
          new Command.Cancel(index, shard, text(given, "node"), given.flag("allow_primary", false));
      case "allocate_replica" -> new Command.AllocateReplica(index, shard, text(given, "node"));
      case "allocate_stale_primary", "allocate_empty_primary" -> {
        if (!given.flag("accept_data_loss", false)) {
          throw ApiException.illegalArgument(
              "[" + name + "] can lose acknowledged writes; confirm with [accept_data_loss]");
        }
        yield new Command.ForcePrimary(index, shard, text(given, "node"), name.contains("empty"));
      }
      default -> throw ApiException.illegalArgument("unknown reroute command [" + name + "]");
    };
  }

  private static String text(Fields given, String name) {
    return given.required(name, given.text(name));
  }

  private static void write(Out out, Outcome outcome, List<String> metrics, boolean explain) {
    out.field("acknowledged", true);
    if (!metrics.isEmpty()) {
      var indices = List.copyOf(outcome.state().indices().values());
      out.object("state", () -> new StateJson(outcome.state(), indices, false, out).write(metrics));
    }
    if (explain) {
      out.objects("explanations", outcome.verdicts(), verdict -> write(out, verdict));
    }
  }

  private static void write(Out out, Verdict verdict) {
    String refusal = verdict.refusal();
    out.field("command", verdict.order().name());
    out.field("parameters", verdict.order().parameters());
    out.objects(
        "decisions",
        1,
        _ -> {
          out.field("decider", verdict.order().name() + "_allocation_command");
          out.field("decision", refusal == null ? "YES" : "NO");
          out.field("explanation", refusal == null ? "nothing stands in the way" : refusal);
        });
  }
}
