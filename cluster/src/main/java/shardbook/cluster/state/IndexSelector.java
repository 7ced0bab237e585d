package shardbook.cluster.state;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import shardbook.index.settings.IndexSettings;
import shardbook.index.settings.Names;

/// The indices that a request is about: names, aliases and wildcards, read from left to right.
/// After a wildcard, `-name` takes indices out again. No expression, or `_all`, means `*`.
///
/// @param ignoreUnavailable whether a name that does not exist is passed over
/// @param allowNoIndices whether a wildcard, or the whole list, may match nothing
/// @param withHidden whether a wildcard matches hidden indices and aliases too
public record IndexSelector(
    List<String> expressions,
    boolean ignoreUnavailable,
    boolean allowNoIndices,
    Expand expand,
    boolean withHidden) {
  /// Which indices a wildcard matches. `USUAL` is all that the request can use.
  public enum Expand {
    USUAL,
    OPEN,
    CLOSED,
    ALL,
    NONE;

    boolean covers(IndexMetadata index) {
      return switch (this) {
        case USUAL, ALL -> true;
        case OPEN -> !index.closed();
        case CLOSED -> index.closed();
        case NONE -> false;
      };
    }
  }

  public static final IndexSelector ALL = of();

  public IndexSelector {
    expressions =
        expressions.isEmpty()
            ? List.of("*")
            : expressions.stream().map(each -> each.equals("_all") ? "*" : each).toList();
  }

  public IndexSelector(
      List<String> expressions, boolean ignoreUnavailable, boolean allowNoIndices) {
    this(expressions, ignoreUnavailable, allowNoIndices, Expand.USUAL, true);
  }

  public static IndexSelector of(String... expressions) {
    return new IndexSelector(List.of(expressions), false, true);
  }

  /// Another name, which may be missing if these may. Its wildcards have the usual reach.
  public IndexSelector naming(String expression) {
    return new IndexSelector(List.of(expression), ignoreUnavailable, allowNoIndices);
  }

  /// Other expressions, under the same rules.
  public IndexSelector with(List<String> others) {
    return new IndexSelector(others, ignoreUnavailable, allowNoIndices, expand, withHidden);
  }

  /// Whether an expression is about another cluster, as `paris:books` is.
  public boolean namesCluster() {
    return expressions.stream().anyMatch(expression -> expression.contains(":"));
  }

  boolean hasWildcard() {
    return expressions.stream().anyMatch(IndexSelector::isWildcard);
  }

  List<IndexMetadata> resolveOpen(ClusterState state) {
    Expand open = expand == Expand.USUAL ? Expand.OPEN : expand;
    return new IndexSelector(expressions, ignoreUnavailable, allowNoIndices, open, withHidden)
        .resolve(state, true).stream()
            .filter(index -> !(index.closed() && ignoreUnavailable))
            .map(IndexMetadata::requireOpen)
            .toList();
  }

  List<IndexMetadata> resolve(ClusterState state, boolean throughAliases) {
    var chosen = new TreeMap<String, IndexMetadata>();
    boolean afterWildcard = false;
    for (String expression : expressions) {
      if (afterWildcard && expression.startsWith("-")) {
        matching(state, expression.substring(1), throughAliases)
            .forEach(index -> chosen.remove(index.name()));
        continue;
      }
      List<IndexMetadata> found = matching(state, expression, throughAliases);
      if (found.isEmpty()) {
        checkMayBeMissing(state, expression);
      }
      found.forEach(index -> chosen.put(index.name(), index));
      afterWildcard |= isWildcard(expression);
    }
    if (chosen.isEmpty() && !allowNoIndices) {
      throw ClusterException.noSuchIndex(String.join(",", expressions));
    }
    return List.copyOf(chosen.values());
  }

  /// The filters of the aliases through which a chosen index was reached, of which a document must
  /// match one. There are none if it was also reached without a filter.
  public List<String> filters(IndexMetadata index) {
    List<Alias> ways = waysTo(index);
    return ways.stream().anyMatch(alias -> alias.filter() == null)
        ? List.of()
        : ways.stream().map(alias -> Objects.requireNonNull(alias.filter())).toList();
  }

  /// The shards of a chosen index that a search with this routing asks. An alias with a routing of
  /// its own leads only to the values that both have.
  public IntStream shards(IndexMetadata index, List<String> routing) {
    List<Alias> ways = waysTo(index);
    if (ways.stream().anyMatch(alias -> alias.searchRouting().isEmpty())) {
      return index.router().shardsOf(routing);
    }
    List<String> values =
        ways.stream()
            .flatMap(alias -> alias.searchRouting().stream())
            .filter(value -> routing.isEmpty() || routing.contains(value))
            .toList();
    return values.isEmpty() ? IntStream.empty() : index.router().shardsOf(values);
  }

  private List<Alias> waysTo(IndexMetadata index) {
    var ways = new ArrayList<Alias>();
    boolean afterWildcard = false;
    for (String expression : expressions) {
      if (!afterWildcard || !expression.startsWith("-")) {
        ways.addAll(waysTo(index, expression, true));
      } else if (!waysTo(index, expression.substring(1), true).isEmpty()) {
        ways.clear();
      }
      afterWildcard |= isWildcard(expression);
    }
    return ways;
  }

  /// One alias for each of the index's names that an expression matches.
  private List<Alias> waysTo(IndexMetadata index, String expression, boolean throughAliases) {
    var ways = new ArrayList<Alias>();
    if (isWildcard(expression) && !expand.covers(index)) {
      return ways;
    }
    if (reaches(expression, index.name(), index.settings().get(IndexSettings.HIDDEN))) {
      ways.add(Alias.PLAIN);
    }
    if (throughAliases && isWildcard(expression)) {
      index
          .aliases()
          .forEach((name, alias) -> {
            if (reaches(expression, name, alias.hidden())) {
              ways.add(alias);
            }
          });
    } else if (throughAliases && index.aliases().get(expression) instanceof Alias alias) {
      ways.add(alias);
    }
    return ways;
  }

  /// Whether any expression matches this very name, of an index or an alias.
  public boolean names(String name, boolean hidden) {
    return expressions.stream().anyMatch(each -> reaches(each, name, hidden));
  }

  /// As in a shell, a pattern that begins with a dot asks for hidden names that do.
  private boolean reaches(String expression, String name, boolean hidden) {
    return Names.matches(expression, name)
        && (!hidden || withHidden || !isWildcard(expression) || expression.startsWith("."));
  }

  private List<IndexMetadata> matching(
      ClusterState state, String expression, boolean throughAliases) {
    if (!isWildcard(expression)) {
      return throughAliases || !state.isAlias(expression) ? state.named(expression) : List.of();
    }
    return state.indices().values().stream()
        .filter(index -> !waysTo(index, expression, throughAliases).isEmpty())
        .toList();
  }

  private void checkMayBeMissing(ClusterState state, String expression) {
    // Such a name is nearly always a misspelled endpoint, which "no such index" would hide.
    if (expression.startsWith("_")) {
      throw IndexNames.invalidIndex(expression, "must not start with '_'.");
    }
    if (isWildcard(expression) ? allowNoIndices : ignoreUnavailable) {
      return;
    }
    if (state.isAlias(expression)) {
      throw new IllegalArgumentException(
          "The provided expression ["
              + expression
              + "] matches an alias, specify the corresponding concrete indices instead.");
    }
    throw ClusterException.noSuchIndex(expression);
  }

  private static boolean isWildcard(String expression) {
    return expression.contains("*");
  }
}
