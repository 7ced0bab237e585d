package shardbook.cluster.state;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.net.Peer;
import shardbook.index.settings.Settings;

/// Everything that the nodes of a cluster must agree on, as one immutable value. A request reads it
/// once and so sees one consistent picture, however the cluster changes meanwhile.
///
/// @param version rises with every state that is stored
/// @param indices by name
/// @param graveyard uuids of the latest indices to be deleted, for nodes that were away. Only these
///   are ever removed: a directory that the state merely does not know may be someone's only copy
/// @param attachments JSON texts by kind and name, which the cluster keeps and does not read
public record ClusterState(
    String clusterUuid,
    long version,
    Members members,
    SortedMap<String, IndexMetadata> indices,
    List<String> graveyard,
    ClusterSettings settings,
    SortedMap<String, SortedMap<String, String>> attachments) {
  private static final int GRAVES_KEPT = 500;

  public ClusterState {
    indices = Collections.unmodifiableSortedMap(new TreeMap<>(indices));
    graveyard = List.copyOf(graveyard);
    attachments = Collections.unmodifiableSortedMap(new TreeMap<>(attachments));
  }

  public static ClusterState founding(String clusterUuid, Settings atStart) {
    var settings = new ClusterSettings(atStart, Settings.EMPTY, Settings.EMPTY);
    return new ClusterState(
        clusterUuid, 0, Members.NONE, new TreeMap<>(), List.of(), settings, new TreeMap<>());
  }

  public long term() {
    return members.term();
  }

  public Stamp stamp() {
    return new Stamp(term(), version);
  }

  public @Nullable Peer master() {
    return members.master();
  }

  public SortedMap<String, Peer> nodes() {
    return members.nodes();
  }

  public SortedMap<String, String> voters() {
    return members.voters();
  }

  /// The attachments of one kind, by name.
  public SortedMap<String, String> attached(String kind) {
    return Collections.unmodifiableSortedMap(attachments.getOrDefault(kind, new TreeMap<>()));
  }

  public Settings persistentSettings() {
    return settings.persistent();
  }

  public Settings transientSettings() {
    return settings.untilRestart();
  }

  /// The indices that the selector names, in order of name.
  public List<IndexMetadata> select(IndexSelector selector) {
    return selector.resolve(this, true);
  }

  /// The same, for a request that reads documents and so cannot use a closed index.
  public List<IndexMetadata> selectOpen(IndexSelector selector) {
    return selector.resolveOpen(this);
  }

  /// The index of this name, or else those that have it as an alias, or else none.
  public List<IndexMetadata> named(String name) {
    IndexMetadata index = indices.get(name);
    return index != null
        ? List.of(index)
        : indices.values().stream().filter(each -> each.aliases().containsKey(name)).toList();
  }

  public boolean isAlias(String name) {
    return !indices.containsKey(name) && !named(name).isEmpty();
  }

  /// The index of this shard, unless it has been deleted. Nor is there one if it has no such shard,
  /// as the id of a scroll or point in time may claim.
  public Optional<IndexMetadata> indexOf(ShardId shard) {
    return Optional.ofNullable(indices.get(shard.index()))
        .filter(index -> index.uuid().equals(shard.uuid()))
        .filter(index -> shard.number() < index.routing().size());
  }

  public Optional<ShardRouting> routing(ShardId shard) {
    return indexOf(shard).map(index -> index.routing(shard.number()));
  }

  /// The one index in which to look for a document.
  public IndexMetadata readTarget(String name) {
    List<IndexMetadata> candidates = existing(name);
    if (candidates.size() > 1) {
      throw new IllegalArgumentException(
          "alias [%s] has more than one index associated with it %s, can't execute a single index op"
              .formatted(name, candidates.stream().map(IndexMetadata::name).toList()));
    }
    return Access.READ.to(candidates.getFirst().requireOpen());
  }

  /// The one index in which to put a document.
  public IndexMetadata writeTarget(String name) {
    List<IndexMetadata> candidates = existing(name);
    for (IndexMetadata index : candidates) {
      Boolean chosen = index.alias(name).isWriteIndex();
      if (chosen == null ? candidates.size() == 1 : chosen) {
        return Access.WRITE.to(index.requireOpen());
      }
    }
    throw new IllegalArgumentException(
        "no write index is defined for alias ["
            + name
            + "]. The write index may be explicitly disabled using is_write_index=false or the"
            + " alias points to multiple indices without one being designated as a write index");
  }

  private List<IndexMetadata> existing(String name) {
    List<IndexMetadata> found = named(name);
    if (found.isEmpty()) {
      throw ClusterException.noSuchIndex(name);
    }
    return found;
  }

  public ClusterState with(List<IndexMetadata> changed) {
    var all = new TreeMap<>(indices);
    changed.forEach(index -> all.put(index.name(), index));
    return new ClusterState(clusterUuid, version, members, all, graveyard, settings, attachments);
  }

  public ClusterState with(ClusterSettings settings) {
    return new ClusterState(
        clusterUuid, version, members, indices, graveyard, settings, attachments);
  }

  public ClusterState with(Members members) {
    return new ClusterState(
        clusterUuid, version, members, indices, graveyard, settings, attachments);
  }

  /// The state with a text attached, or with null, without it.
  public ClusterState attaching(String kind, String name, @Nullable String json) {
    var ofKind = new TreeMap<>(attached(kind));
    ofKind.compute(name, (_, _) -> json);
    var all = new TreeMap<>(attachments);
    all.compute(kind, (_, _) -> ofKind.isEmpty() ? null : ofKind);
    return new ClusterState(clusterUuid, version, members, indices, graveyard, settings, all);
  }

  ClusterState burying(List<IndexMetadata> deleted) {
    var left = new TreeMap<>(indices);
    int forgotten = Math.max(0, graveyard.size() - GRAVES_KEPT);
    var graves = new ArrayList<>(graveyard.subList(forgotten, graveyard.size()));
    for (IndexMetadata index : deleted) {
      left.remove(index.name());
      graves.add(index.uuid());
    }
    return new ClusterState(clusterUuid, version, members, left, graves, settings, attachments);
  }

  /// The state as a node sees it that was started with these settings. They are never published.
  public ClusterState startedWith(Settings atStart) {
    return with(new ClusterSettings(atStart, settings.persistent(), settings.untilRestart()));
  }

  /// Transient settings live for as long as some node that knew them does.
  public ClusterState afterFullRestart() {
    return with(new ClusterSettings(settings.atStart(), settings.persistent(), Settings.EMPTY));
  }

  public ClusterState nextVersion() {
    return new ClusterState(
        clusterUuid, version + 1, members, indices, graveyard, settings, attachments);
  }
}
