package shardbook.server.dialect;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.read.SearchScope;
import shardbook.cluster.routing.Preference;
import shardbook.cluster.state.IndexSelector;
import shardbook.index.settings.Names;
import shardbook.server.rest.ApiException;
import shardbook.server.rest.Options;
import shardbook.server.rest.Parameters;
import shardbook.server.rest.Request;

/// Reads where a request is to go: which indices and shards, and which names and metrics.
public final class Selectors {
  private enum Expand {
    OPEN,
    CLOSED,
    HIDDEN,
    ALL,
    NONE
  }

  private Selectors() {}

  /// The indices in the path, or all of them.
  public static IndexSelector indices(Request request) {
    return indices(request.optionalPath("index"), request.parameters(), true);
  }

  /// The same, but a pattern that matches nothing is an error unless the caller allows it.
  public static IndexSelector someIndices(Request request) {
    return indices(request.optionalPath("index"), request.parameters(), false);
  }

  /// The same as [#indices(Request)], but hidden ones count unless the caller says otherwise.
  public static IndexSelector withHidden(Request request) {
    return withHidden(request.optionalPath("index"), request.parameters());
  }

  public static IndexSelector withHidden(@Nullable String path, Parameters url) {
    return indices(
        path,
        url.has("expand_wildcards") ? url : url.with(Map.of("expand_wildcards", "all")),
        true);
  }

  public static IndexSelector indices(
      @Nullable String path, Parameters url, boolean usuallyAllowsNone) {
    return requireLocal(anywhere(path, url, usuallyAllowsNone));
  }

  /// Only a search can reach another cluster. A wildcard there would otherwise match nothing, and
  /// look like an answer.
  public static IndexSelector requireLocal(IndexSelector indices) {
    if (indices.namesCluster()) {
      throw ApiException.illegalArgument(
          "Cross-cluster calls are not supported in this context but remote indices were requested: "
              + indices.expressions());
    }
    return indices;
  }

  private static IndexSelector anywhere(
      @Nullable String path, Parameters url, boolean usuallyAllowsNone) {
    long now = System.currentTimeMillis();
    List<String> expressions =
        Parameters.split(path).stream().map(each -> IndexNameMath.resolve(each, now)).toList();
    if (path != null && expressions.isEmpty()) {
      // An empty list would mean every index.
      throw ApiException.illegalArgument("[" + path + "] names no index");
    }
    List<Expand> asked = url.choices("expand_wildcards", Expand.class);
    return new IndexSelector(
        expressions,
        url.flag("ignore_unavailable", false),
        url.flag("allow_no_indices", usuallyAllowsNone),
        expand(asked),
        asked.contains(Expand.HIDDEN) || asked.contains(Expand.ALL));
  }

  private static IndexSelector.Expand expand(List<Expand> asked) {
    boolean open = asked.contains(Expand.OPEN) || asked.contains(Expand.ALL);
    boolean closed = asked.contains(Expand.CLOSED) || asked.contains(Expand.ALL);
    if (open) {
      return closed ? IndexSelector.Expand.ALL : IndexSelector.Expand.OPEN;
    }
    if (closed) {
      return IndexSelector.Expand.CLOSED;
    }
    return asked.isEmpty() ? IndexSelector.Expand.USUAL : IndexSelector.Expand.NONE;
  }

  public static SearchScope scope(Request request) {
    return scope(request.optionalPath("index"), request.parameters());
  }

  static SearchScope scope(@Nullable String indices, Parameters url) {
    // It passes over frozen indices, and there are none.
    url.flag("ignore_throttled", true);
    return new SearchScope(
        anywhere(indices, url, true), url.list("routing"), preference(url), Aliases::readFilter);
  }

  /// Reads a list of names and wildcards, in which a later `-name` takes back what came before. No
  /// list, or `_all`, accepts every name.
  public static Predicate<String> names(@Nullable String list) {
    List<String> patterns = Parameters.split(list);
    return name -> {
      boolean chosen = patterns.isEmpty();
      boolean afterWildcard = false;
      for (String written : patterns) {
        String pattern = written.equals("_all") ? "*" : written;
        boolean excludes = afterWildcard && pattern.startsWith("-");
        if (Names.matches(excludes ? pattern.substring(1) : pattern, name)) {
          chosen = !excludes;
        }
        afterWildcard |= pattern.contains("*");
      }
      return chosen;
    };
  }

  /// Reads a list of the parts of an answer. No list, or `_all`, means all that are `known`.
  public static List<String> metrics(Request request, @Nullable String list, List<String> known) {
    List<String> asked = Parameters.split(list);
    for (String metric : asked) {
      if (!known.contains(metric) && !metric.equals("_all")) {
        String hint =
            Names.nearest(metric, known)
                .map(near -> " -> did you mean [" + near + "]?")
                .orElse("; there are " + known);
        throw ApiException.illegalArgument(
            "request [%s] contains unrecognized metric: [%s]%s"
                .formatted(request.parameters().path(), metric, hint));
      }
    }
    return asked.isEmpty() || asked.contains("_all") ? known : asked;
  }

  static Preference preference(Parameters url) {
    String text = url.text("preference", "");
    return text.isEmpty() ? Preference.ANY : Preference.parse(text);
  }

  /// The routing of one document. An empty one is none.
  static @Nullable String routing(Options options) {
    String routing = options.text("routing", "");
    return routing.isEmpty() ? null : routing;
  }
}
