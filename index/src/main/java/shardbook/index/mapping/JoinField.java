package shardbook.index.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// The field that makes some documents the children of others.
///
/// It is indexed as keywords. `family` holds the document's kind, say `sow` or `piglet`. A *link*,
/// `family#sow`, holds the sow's id in the sow and in each of her piglets, so a join is only a
/// matter of finding equal terms. A family must lie in one shard, which is why a child needs a
/// routing value.
///
/// @param parents for each kind of child, the kind of its parent
public record JoinField(String path, Map<String, String> parents) implements Node {
  static final String TYPE = "join";

  /// Each parent is a field that no other limit counts, and the checks here compare every pair.
  private static final int MAX_RELATIONS = 1000;

  /// Reads `relations`, in which each parent names one child or a list of them.
  static JoinField of(String path, Declaration declared) {
    var parents = new HashMap<String, String>();
    declared
        .get(Parameter.RELATIONS)
        .forEachEntry((parent, children) -> {
          for (JsonNode child : children.isArray() ? children : Set.of(children)) {
            if (parents.put(child.asText(), parent) != null) {
              throw new IllegalArgumentException(
                  "[" + child.asText() + "] cannot have multiple parents");
            }
          }
        });
    var join = new JoinField(path, Map.copyOf(parents));
    parents.keySet().forEach(join::checkAncestry);
    return join;
  }

  static void checkSize(JsonNode relations) {
    // An only child is a name, which has no size.
    if (relations.valueStream().mapToInt(children -> Math.max(1, children.size())).sum()
        > MAX_RELATIONS) {
      throw new IllegalArgumentException(
          "[relations] is over the limit of " + MAX_RELATIONS + " kinds of child");
    }
  }

  private void checkAncestry(String child) {
    int generations = 0;
    for (String kind = child; kind != null; kind = parents.get(kind)) {
      if (generations++ > parents.size()) {
        throw new IllegalArgumentException("the ancestors of [" + child + "] form a cycle");
      }
    }
  }

  /// Documents already indexed hold the links of their day, so a kind may gain neither a parent nor
  /// its first child, and may lose nothing.
  void checkGrowsInto(JoinField next) {
    for (String kind : kinds()) {
      if (!Objects.equals(parentOf(kind), next.parentOf(kind))
          || isParent(kind) != next.isParent(kind)) {
        throw new IllegalArgumentException(
            "Mapper for [%s] conflicts with existing mapper: cannot change the place of [%s] in [relations]"
                .formatted(path, kind));
      }
    }
  }

  private Set<String> kinds() {
    var kinds = new TreeSet<>(parents.keySet());
    kinds.addAll(parents.values());
    return kinds;
  }

  public @Nullable String parentOf(String kind) {
    return parents.get(kind);
  }

  public boolean isParent(String kind) {
    return parents.containsValue(kind);
  }

  public List<String> childrenOf(String kind) {
    return kinds().stream().filter(child -> kind.equals(parentOf(child))).toList();
  }

  /// The name of the keyword field that a parent of this kind shares with its children.
  public String link(String parentKind) {
    return path + "#" + parentKind;
  }

  /// The keywords of one document, by field.
  Map<String, String> keywords(
      @Nullable String kind, @Nullable String parentId, String id, @Nullable String routing) {
    if (kind == null || (!parents.containsKey(kind) && !isParent(kind))) {
      throw new IllegalArgumentException(
          "unknown join name [" + kind + "] for field [" + path + "]");
    }
    var keywords = new HashMap<>(Map.of(path, kind));
    String parentKind = parentOf(kind);
    if (parentKind != null) {
      if (parentId == null || routing == null) {
        throw new IllegalArgumentException(
            "[%s] is missing for join field [%s]"
                .formatted(parentId == null ? "parent" : "routing", path));
      }
      keywords.put(link(parentKind), parentId);
    }
    if (isParent(kind)) {
      keywords.put(link(kind), id);
    }
    return keywords;
  }
}
