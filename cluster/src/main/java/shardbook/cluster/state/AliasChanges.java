package shardbook.cluster.state;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import shardbook.index.settings.Names;

/// Applies the steps of a change to aliases. Each index's aliases are copied once, however many
/// steps edit them.
final class AliasChanges {
  private final Map<String, SortedMap<String, Alias>> edited = new LinkedHashMap<>();
  private ClusterState state;

  private AliasChanges(ClusterState state) {
    this.state = state;
  }

  static ClusterState apply(ClusterState state, List<AliasAction> actions) {
    var changes = new AliasChanges(state);
    actions.forEach(changes::take);
    ClusterState next = changes.result();
    // Checked at the end, because moving the write index passes through having two.
    for (AliasAction action : actions) {
      if (action instanceof AliasAction.Add add) {
        Rules.checkAlias(next, add.alias());
      }
    }
    // Adding what is there is fine, but only removing what is not is probably a misspelling.
    if (next.equals(state) && actions.stream().allMatch(AliasAction.Remove.class::isInstance)) {
      throw missing(
          actions.stream().map(each -> ((AliasAction.Remove) each).aliasPattern()).toList());
    }
    return next;
  }

  private void take(AliasAction action) {
    List<IndexMetadata> indices = Access.ALTER.to(action.indices().resolve(state, false));
    if (indices.isEmpty()) {
      throw ClusterException.noSuchIndex(String.join(",", action.indices().expressions()));
    }
    switch (action) {
      case AliasAction.Add add ->
          indices.forEach(index -> aliasesOf(index).put(add.alias(), add.definition()));
      case AliasAction.Remove remove -> remove(indices, remove);
      case AliasAction.RemoveIndex remove -> state = Changes.deleteIndices(state, remove.indices());
    }
  }

  private void remove(List<IndexMetadata> indices, AliasAction.Remove remove) {
    String pattern = remove.aliasPattern();
    boolean found = false;
    for (IndexMetadata index : indices) {
      found |= Names.removeMatching(pattern, aliasesOf(index).keySet());
    }
    if (remove.mustExist() && !found) {
      throw missing(List.of(pattern));
    }
  }

  private SortedMap<String, Alias> aliasesOf(IndexMetadata index) {
    return edited.computeIfAbsent(index.name(), _ -> new TreeMap<>(index.aliases()));
  }

  private ClusterState result() {
    return state.with(
        state.indices().values().stream()
            .filter(index -> edited.containsKey(index.name()))
            .map(index -> index.with(aliasesOf(index)))
            .toList());
  }

  private static ClusterException missing(List<String> aliases) {
    return new ClusterException(
        ClusterException.Kind.ALIAS_NOT_FOUND, "aliases " + aliases + " missing");
  }
}
