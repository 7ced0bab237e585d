package shardbook.index.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.BooleanNode;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import shardbook.index.analysis.Analyzer;
import shardbook.index.analysis.Analyzers;
import shardbook.index.mapping.Node.Dynamic;
import shardbook.index.mapping.Node.MappedObject;
import shardbook.index.memory.JsonWeight;
import shardbook.index.settings.IndexSettings;
import shardbook.index.settings.Names;
import shardbook.index.settings.Settings;

/// A [Mapping] made ready for use, together with the settings and analyzers of its index.
///
/// Whatever can be worked out once is worked out here, so that a document's name costs the parser
/// one hash lookup. A schema is immutable; a change of mapping builds another, in time that grows
/// with the number of fields.
public final class Schema {
  private static final Map<String, MappedField> METADATA =
      Map.of(
          MetadataFields.ID, metadata(MetadataFields.ID, "keyword", Parameter.DOC_VALUES),
          MetadataFields.ROUTING, metadata(MetadataFields.ROUTING, "keyword", Parameter.DOC_VALUES),
          MetadataFields.IGNORED, metadata(MetadataFields.IGNORED, "keyword", Parameter.STORE),
          MetadataFields.SEQ_NO, metadata(MetadataFields.SEQ_NO, "long", Parameter.INDEX),
          MetadataFields.VERSION, metadata(MetadataFields.VERSION, "long", Parameter.INDEX),
          MetadataFields.PRIMARY_TERM,
              metadata(MetadataFields.PRIMARY_TERM, "long", Parameter.INDEX));

  private final Settings settings;
  private final Analyzers analyzers;
  private final Mapping mapping;
  private final Map<String, MappedField> fields = new HashMap<>();

  /// The name of each field and alias, and the path of the field that it stands for.
  private final SortedMap<String, String> names = new TreeMap<>();

  private @Nullable JoinField join;

  /// Zero until it is asked for.
  private volatile long bytes;

  final MappedObject root;
  final DynamicRules dynamicRules;
  final boolean keepsSource;

  private Schema(Settings settings, Analyzers analyzers, Mapping mapping) {
    this.settings = settings;
    this.analyzers = analyzers;
    this.mapping = mapping;
    this.root = (MappedObject) compile(FieldPaths.ROOT, Dynamic.TRUE);
    this.dynamicRules = DynamicRules.of(mapping.root());
    this.keepsSource = mapping.sourceEnabled();
  }

  /// The schema of an index that exists. A new one starts from [Mapping#EMPTY] and calls [#merge].
  public static Schema of(Settings indexSettings, Mapping mapping) {
    return new Schema(indexSettings, Analyzers.of(indexSettings), mapping);
  }

  /// The same index under a mapping that was checked when it was made.
  public Schema with(Mapping other) {
    return other.equals(mapping) ? this : new Schema(settings, analyzers, other);
  }

  /// The same index after its dynamic settings changed.
  public Schema with(Settings other) {
    return new Schema(other, analyzers, mapping);
  }

  /// The same index with more under `index.analysis`.
  public Schema defining(Settings analysis) {
    analysis.keys().stream()
        .filter(key -> !analysis.get(key, "").equals(settings.get(key)))
        .forEach(analyzers::checkUnused);
    return analysis.isEmpty() ? this : of(settings.updatedBy(analysis), mapping);
  }

  /// Adds what a user declared. It returns this very schema if that changes nothing.
  ///
  /// @throws IllegalArgumentException for a conflict, or a limit passed
  public Schema merge(Mapping update) {
    Schema merged = checked(mapping.merge(update));
    Set<DynamicTemplate> known = new HashSet<>(dynamicRules.templates());
    for (DynamicTemplate template : merged.dynamicRules.templates()) {
      if (!known.contains(template)) {
        template.check((path, declared) -> {
          checkLimits(path, declared);
          compileField(path, declared, List.of());
        });
      }
    }
    return merged;
  }

  /// Adds the fields of a [Parsed.NeedsMapping], but for those that were mapped in the meantime.
  ///
  /// @throws IllegalArgumentException for a limit passed
  public Schema grow(Mapping dynamicFields) {
    return checked(mapping.grow(dynamicFields));
  }

  private Schema checked(Mapping changed) {
    if (changed.equals(mapping)) {
      return this;
    }
    checkFieldCount(changed.paths().size() - 1);
    for (String path : changed.paths()) {
      if (changed.declaration(path).isObject()) {
        checkDepth(path);
      }
      checkLimits(path, changed.declaration(path));
      Pointers.check(changed, path);
    }
    return with(changed);
  }

  private void checkLimits(String path, Declaration declared) {
    try {
      declared.checkLimits(
          mapping.has(path) ? mapping.declaration(path) : Declaration.of(declared.type()));
    } catch (IllegalArgumentException e) {
      String where = path.isEmpty() ? "" : "field [" + path + "]: ";
      throw new InvalidMappingException(where + e.getMessage(), e);
    }
  }

  void checkFieldCount(int count) {
    int limit = settings.get(IndexSettings.TOTAL_FIELDS_LIMIT);
    if (count > limit) {
      throw new IllegalArgumentException("Limit of total fields [" + limit + "] has been exceeded");
    }
  }

  void checkDepth(String objectPath) {
    int limit = settings.get(IndexSettings.DEPTH_LIMIT);
    if (FieldPaths.depth(objectPath) >= limit) {
      throw new IllegalArgumentException(
          "Limit of mapping depth [%d] has been exceeded due to object field [%s]"
              .formatted(limit, objectPath));
    }
  }

  /// Builds the node for a path, and all those below it.
  private Node compile(String path, Dynamic inherited) {
    Declaration declared = mapping.declaration(path);
    if (declared.isAlias()) {
      names.put(path, declared.get(Parameter.PATH).asText());
      return new Node.Alias(path);
    }
    if (declared.isJoin()) {
      return compileJoin(JoinField.of(path, declared));
    }
    Dynamic dynamic = Dynamic.of(declared, inherited);
    Map<String, Node> children = new HashMap<>();
    for (String child : mapping.children(path)) {
      children.put(FieldPaths.name(child), compile(child, dynamic));
    }
    if (declared.isObject()) {
      return new MappedObject(path, declared.is(Parameter.ENABLED, true), dynamic, children);
    }
    return add(compileField(path, declared, children.values()));
  }

  private JoinField compileJoin(JoinField found) {
    if (join != null) {
      throw new IllegalArgumentException(
          "Only one [parent-join] field can be defined per index, got [%s, %s]"
              .formatted(join.path(), found.path()));
    }
    join = found;
    Declaration keyword = Declaration.of("keyword");
    add(compileField(found.path(), keyword, List.of()));
    for (String parent : Set.copyOf(found.parents().values())) {
      if (mapping.has(found.link(parent))) {
        throw new InvalidMappingException(
            "Field [" + found.link(parent) + "] is defined more than once");
      }
      add(compileField(found.link(parent), keyword, List.of()));
    }
    return found;
  }

  private MappedField add(MappedField field) {
    fields.put(field.path(), field);
    names.put(field.path(), field.path());
    return field;
  }

  private MappedField compileField(String path, Declaration declared, Collection<Node> below) {
    List<MappedField> multiFields = below.stream().map(MappedField.class::cast).toList();
    try {
      return new MappedField(path, declared, fields.size(), multiFields, settings, analyzers);
    } catch (IllegalArgumentException e) {
      throw new InvalidMappingException("field [" + path + "]: " + e.getMessage(), e);
    }
  }

  private static MappedField metadata(String name, String type, Parameter without) {
    var declared = new Declaration(type, Map.of(without, BooleanNode.FALSE));
    return new MappedField(name, declared, -1, List.of(), Settings.EMPTY, Analyzers.builtIn());
  }

  /// The field, multi-field or metadata field that a full name stands for. Null for an object. An
  /// alias gives its target.
  public @Nullable MappedField field(String name) {
    MappedField field = fields.get(name);
    if (field != null) {
      return field;
    }
    String target = names.get(name);
    return target != null ? fields.get(target) : METADATA.get(name);
  }

  /// The fields and aliases whose names fit a pattern with `*`, by those names.
  public SortedMap<String, MappedField> fieldsMatching(String pattern) {
    var found = new TreeMap<String, MappedField>();
    names.forEach((name, path) -> {
      if (Names.matches(pattern, name)) {
        found.put(name, Objects.requireNonNull(fields.get(path)));
      }
    });
    return found;
  }

  /// How a query's text is analyzed for a field, or null if it is taken as one value.
  ///
  /// @param analyzerName of one that the query wants in place of the field's own
  public @Nullable Analyzer searchAnalyzer(String fieldName, @Nullable String analyzerName) {
    Analyzer named = analyzerName == null ? null : analyzers.get(analyzerName);
    MappedField field = field(fieldName);
    if (field == null) {
      return null;
    }
    return named == null && field.type() instanceof FieldType.Text text
        ? text.searchAnalyzer()
        : named;
  }

  /// The one join field, if the index has it.
  public @Nullable JoinField join() {
    return join;
  }

  /// The mapped fields and multi-fields, in order of name.
  public Collection<MappedField> fields() {
    return new TreeMap<>(fields).values();
  }

  /// Roughly the heap that it takes.
  public long bytes() {
    if (bytes == 0) {
      bytes =
          JsonWeight.of(new String(mapping.toBytes(), UTF_8))
              + JsonWeight.of(new String(settings.toBytes(), UTF_8));
    }
    return bytes;
  }

  public Mapping mapping() {
    return mapping;
  }

  public Settings settings() {
    return settings;
  }

  public Analyzers analyzers() {
    return analyzers;
  }
}
