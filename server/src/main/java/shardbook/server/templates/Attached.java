package shardbook.server.templates;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.Node;
import shardbook.cluster.loop.Futures;
import shardbook.cluster.state.Change;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ClusterState;
import shardbook.server.dialect.Selectors;
import shardbook.server.json.Json;
import shardbook.server.rest.ApiException;
import shardbook.server.rest.Parameters;

/// One kind of the JSON texts in the cluster state, such as pipelines. Each is parsed on first use,
/// and again only when it changes or memory ran short.
public final class Attached<T> {
  /// Every node holds them, and every publication carries them.
  private static final int MAX_CHARS = 16 << 20;

  private record Parsed<T>(String json, SoftReference<T> value) {}

  private final Node node;
  private final String kind;
  private final BiFunction<String, JsonNode, T> parser;
  private final Map<String, Parsed<T>> parsed = new ConcurrentHashMap<>();

  public Attached(Node node, String kind, BiFunction<String, JsonNode, T> parser) {
    this.node = node;
    this.kind = kind;
    this.parser = parser;
  }

  public @Nullable T get(ClusterState state, String name) {
    String json = state.attached(kind).get(name);
    return json == null ? null : parse(state, name, json);
  }

  /// In order of name.
  public List<T> all(ClusterState state) {
    return texts(state).entrySet().stream()
        .map(each -> parse(state, each.getKey(), each.getValue()))
        .toList();
  }

  public SortedMap<String, String> texts(ClusterState state) {
    return state.attached(kind);
  }

  private T parse(ClusterState state, String name, String json) {
    Parsed<T> known = parsed.get(name);
    T value = known != null && known.json().equals(json) ? known.value().get() : null;
    if (value == null) {
      value = parser.apply(name, Json.readExact(json.getBytes(UTF_8)));
      parsed.put(name, new Parsed<>(json, new SoftReference<>(value)));
      if (parsed.size() > texts(state).size()) {
        parsed.keySet().retainAll(texts(state).keySet());
      }
    }
    return value;
  }

  /// The state as it would be with this text, or with null, without one.
  public ClusterState trying(ClusterState state, String name, @Nullable JsonNode json) {
    return state.attaching(kind, name, json == null ? null : json.toString());
  }

  /// Stores a text, or with null removes one.
  ///
  /// @param check is given the state before the change, and may throw. If another text changes
  ///   before the master gets to this one, it is asked again, so no two changes pass each other
  public CompletableFuture<ClusterState> put(
      String name, @Nullable JsonNode json, Consumer<ClusterState> check) {
    ClusterState state = node.state();
    check.accept(state);
    String text = json == null ? null : json.toString();
    if (texts(trying(state, name, json)).values().stream().mapToLong(String::length).sum()
        > MAX_CHARS) {
      throw ApiException.illegalArgument("all of the kind [" + kind + "] may take 16 MB together");
    }
    return node.master()
        .submit(new Change.Attach(kind, name, text, state.attachments().hashCode()))
        .exceptionallyCompose(failure ->
            ClusterException.Kind.OVERTAKEN.describes(Futures.cause(failure))
                ? put(name, json, check)
                : CompletableFuture.failedFuture(failure));
  }

  /// Removes all that a list of names and wildcards matches. If the check refuses one, none goes.
  ///
  /// @param check is given a state and a name
  public CompletableFuture<ClusterState> remove(
      String names, BiConsumer<ClusterState, String> check) {
    ClusterState state = node.state();
    List<String> found = texts(state).keySet().stream().filter(Selectors.names(names)).toList();
    if (Parameters.split(names).isEmpty() || (found.isEmpty() && !names.equals("*"))) {
      throw missing(names);
    }
    found.forEach(name -> check.accept(state, name));
    CompletableFuture<ClusterState> done = completedFuture(state);
    for (String name : found) {
      done = done.thenCompose(_ -> put(name, null, now -> check.accept(now, name)));
    }
    return done;
  }

  public ApiException missing(String names) {
    if (kind.equals("template")) {
      return new ApiException(
          404, "index_template_missing_exception", "index_template [" + names + "] missing");
    }
    return new ApiException(
        404,
        "resource_not_found_exception",
        kind.replace('_', ' ') + " matching [" + names + "] not found");
  }
}
