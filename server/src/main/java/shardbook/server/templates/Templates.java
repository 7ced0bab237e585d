package shardbook.server.templates;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import shardbook.cluster.Node;
import shardbook.cluster.state.Changes;
import shardbook.cluster.state.ClusterState;
import shardbook.index.settings.IndexSettings;
import shardbook.index.settings.Settings;
import shardbook.server.dialect.Shapes;
import shardbook.server.rest.ApiException;
import shardbook.server.templates.Template.Kind;

/// The templates of a cluster, and what they add up to for one index.
///
/// Invariants: each index template can be composed into a valid index, and no name matches two of
/// the same priority. So what a new index gets never depends on the order in which they were put.
public final class Templates {
  private final Map<Kind, Attached<Template>> kinds = new EnumMap<>(Kind.class);

  public Templates(Node node) {
    for (Kind kind : Kind.values()) {
      kinds.put(
          kind,
          new Attached<>(
              node, Shapes.spell(kind), (name, json) -> Template.parse(kind, name, json)));
    }
  }

  public Attached<Template> of(Kind kind) {
    return requireNonNull(kinds.get(kind));
  }

  /// What an index of this name gets, with what its request gave on top.
  public Definition forIndex(ClusterState state, String index, Definition own) {
    List<Template> legacy =
        matching(state, Kind.TEMPLATE, index)
            .sorted(Comparator.comparingLong(Template::rank))
            .toList();
    return winner(state, index)
        .map(template -> compose(state, template))
        .orElseGet(() -> merge(legacy.stream()))
        .overriddenBy(own);
  }

  public Optional<Template> winner(ClusterState state, String index) {
    return matching(state, Kind.INDEX_TEMPLATE, index)
        .max(Comparator.comparingLong(Template::rank));
  }

  /// An index template on top of its components.
  public Definition compose(ClusterState state, Template template) {
    Attached<Template> components = of(Kind.COMPONENT_TEMPLATE);
    var parts =
        template.components().stream()
            .flatMap(name -> Stream.ofNullable(components.get(state, name)));
    return merge(Stream.concat(parts, Stream.of(template)));
  }

  /// The other templates, legacy ones too, that share a name of an index with this one.
  public List<Template> overlapping(ClusterState state, Template template) {
    return Stream.of(Kind.INDEX_TEMPLATE, Kind.TEMPLATE)
        .flatMap(kind -> of(kind).all(state).stream())
        .filter(other -> other.kind() != template.kind() || !other.name().equals(template.name()))
        .filter(template::overlaps)
        .toList();
  }

  /// The state as it would be with a template, which is refused if it breaks an invariant.
  public ClusterState trying(ClusterState state, Kind kind, String name, JsonNode json) {
    ClusterState next = of(kind).trying(state, name, json);
    Template template = requireNonNull(of(kind).get(next, name));
    IndexSettings.CATALOG.validate(template.definition().settings());
    switch (kind) {
      case TEMPLATE -> checkCreates(next, template.definition());
      case INDEX_TEMPLATE -> check(next, template);
      case COMPONENT_TEMPLATE -> usersOf(next, name).forEach(user -> check(next, user));
    }
    return next;
  }

  public CompletableFuture<ClusterState> put(
      Kind kind, String name, JsonNode json, boolean onlyNew) {
    return of(kind)
        .put(
            name,
            json,
            state -> {
              if (onlyNew && of(kind).get(state, name) != null) {
                throw ApiException.illegalArgument(
                    Shapes.spell(kind) + " [" + name + "] already exists");
              }
              var _ = trying(state, kind, name, json);
            });
  }

  public CompletableFuture<ClusterState> remove(Kind kind, String names) {
    return of(kind)
        .remove(
            names,
            (state, name) -> {
              if (kind == Kind.COMPONENT_TEMPLATE) {
                checkUnneeded(state, name);
              }
            });
  }

  /// Even a component that may be missing can hold what its users need, such as an analyzer.
  private void checkUnneeded(ClusterState state, String component) {
    List<Template> users = usersOf(state, component).toList();
    List<String> needing =
        users.stream().filter(user -> !user.mayLack(component)).map(Template::name).toList();
    if (!needing.isEmpty()) {
      throw ApiException.illegalArgument(
          "component templates [%s] cannot be removed as they are still in use by index templates %s"
              .formatted(component, needing));
    }
    ClusterState next = of(Kind.COMPONENT_TEMPLATE).trying(state, component, null);
    users.forEach(user -> checkCreates(next, compose(next, user)));
  }

  private void check(ClusterState state, Template template) {
    for (String component : template.components()) {
      if (of(Kind.COMPONENT_TEMPLATE).get(state, component) == null
          && !template.mayLack(component)) {
        throw new ApiException(
            400,
            "invalid_index_template_exception",
            "index template [%s] specifies component templates [%s] that do not exist"
                .formatted(template.name(), component));
      }
    }
    for (Template other : overlapping(state, template)) {
      if (other.kind() == Kind.INDEX_TEMPLATE && other.rank() == template.rank()) {
        throw ApiException.illegalArgument(
            "index template [%s] has index patterns %s matching patterns from existing templates [%s] with patterns %s that have the same priority [%d]; please use a different priority"
                .formatted(
                    template.name(),
                    template.patterns(),
                    other.name(),
                    other.patterns(),
                    other.rank()));
      }
    }
    checkCreates(state, compose(state, template));
  }

  /// Creates an index in an empty cluster of the same settings, and throws that cluster away.
  private static void checkCreates(ClusterState state, Definition definition) {
    var empty =
        ClusterState.founding(state.clusterUuid(), Settings.EMPTY)
            .with(state.settings())
            .with(state.members());
    var _ = Changes.createIndex(empty, definition.creating("from-a-template"), "_na_", 0);
  }

  /// The index templates that build on a component.
  public Stream<Template> usersOf(ClusterState state, String component) {
    return of(Kind.INDEX_TEMPLATE).all(state).stream()
        .filter(each -> each.components().contains(component));
  }

  private Stream<Template> matching(ClusterState state, Kind kind, String index) {
    return of(kind).all(state).stream().filter(template -> template.matches(index));
  }

  private static Definition merge(Stream<Template> rising) {
    return rising.map(Template::definition).reduce(Definition.EMPTY, Definition::overriddenBy);
  }
}
