package shardbook.index.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import shardbook.index.analysis.Analyzer;
import shardbook.index.analysis.Analyzers;
import shardbook.index.settings.IndexSettings;
import shardbook.index.settings.Settings;

/// One field of a [Schema], with its parameters read and its analyzers found.
public final class MappedField implements Node {
  private final String path;
  private final String termsField;
  private final FieldType type;
  private final boolean indexed;
  private final boolean docValues;
  private final boolean stored;
  private final boolean positions;
  private final boolean offsets;

  /// Whether a term that a text repeats counts more than once.
  final boolean frequencies;

  /// Its number within the schema, to index scratch arrays by.
  final int ordinal;

  /// Whether a string may stand for a number, and a fraction be cut.
  final boolean coerce;

  final boolean ignoreMalformed;
  final @Nullable Value nullValue;
  final List<MappedField> multiFields;
  final List<String> copyTo;

  MappedField(
      String path,
      Declaration declared,
      int ordinal,
      List<MappedField> multiFields,
      Settings settings,
      Analyzers analyzers) {
    var known = Parameter.of(declared.type());
    this.path = path;
    this.type = typeOf(declared, analyzers);
    // A segment's field is of one kind, and a boolean's is its column. No path ends in a dot.
    this.termsField = type instanceof FieldType.Bool ? path + "." : path;
    this.indexed = known.contains(Parameter.INDEX) && declared.is(Parameter.INDEX, true);
    this.docValues =
        known.contains(Parameter.DOC_VALUES) && declared.is(Parameter.DOC_VALUES, true);
    this.stored = declared.is(Parameter.STORE, false);
    String detail = declared.get(Parameter.INDEX_OPTIONS).asText();
    this.frequencies = !detail.equals("docs");
    this.positions = type instanceof FieldType.Text && frequencies && !detail.equals("freqs");
    this.offsets =
        detail.equals("offsets")
            || declared.get(Parameter.TERM_VECTOR).asText().endsWith("offsets");
    this.ordinal = ordinal;
    this.coerce =
        !known.contains(Parameter.COERCE)
            || declared.is(Parameter.COERCE, settings.get(IndexSettings.COERCE));
    this.ignoreMalformed =
        declared.is(Parameter.IGNORE_MALFORMED, settings.get(IndexSettings.IGNORE_MALFORMED));
    JsonNode forNull = declared.get(Parameter.NULL_VALUE);
    this.nullValue =
        forNull.isNull()
            ? null
            : Value.of(forNull.isNumber() ? forNull.numberValue() : forNull.asText());
    this.multiFields = List.copyOf(multiFields);
    this.copyTo = declared.texts(Parameter.COPY_TO);
    if (nullValue != null && type instanceof FieldType.Numeric numeric) {
      var _ = numeric.encode(nullValue);
    }
  }

  private static FieldType typeOf(Declaration declared, Analyzers analyzers) {
    String constant = declared.type().toUpperCase(Locale.ROOT);
    return switch (declared.type()) {
      case "text" -> text(declared, analyzers);
      case "keyword" ->
          new FieldType.Keyword(
              declared.has(Parameter.NORMALIZER)
                  ? analyzers.normalizer(declared.get(Parameter.NORMALIZER).asText())
                  : null,
              declared.get(Parameter.IGNORE_ABOVE).asInt());
      case "boolean" -> new FieldType.Bool();
      case "binary" -> new FieldType.Binary();
      case "date" -> new DateField(DateFormat.ofAnyLength(declared.get(Parameter.FORMAT).asText()));
      case "scaled_float" -> {
        if (!declared.has(Parameter.SCALING_FACTOR)) {
          throw new IllegalArgumentException("Field [scaling_factor] is required");
        }
        yield new ScaledFloat(declared.get(Parameter.SCALING_FACTOR).asDouble());
      }
      case "half_float", "float", "double" ->
          new FloatingNumber(FloatingNumber.Precision.valueOf(constant));
      default -> new WholeNumber(WholeNumber.Width.valueOf(constant));
    };
  }

  private static FieldType text(Declaration declared, Analyzers analyzers) {
    String name = declared.get(Parameter.ANALYZER).asText();
    Analyzer indexing = analyzers.get(name);
    Analyzer searching = name.equals("default") ? analyzers.defaultSearch() : null;
    if (declared.has(Parameter.SEARCH_ANALYZER)) {
      searching = analyzers.get(declared.get(Parameter.SEARCH_ANALYZER).asText());
    }
    int gap = declared.get(Parameter.POSITION_INCREMENT_GAP).asInt(indexing.positionGap());
    return new FieldType.Text(indexing, searching == null ? indexing : searching, gap);
  }

  /// The value to index for one that a document gives, or null if there is none.
  @Nullable Value orNullValue(Value given) {
    // An empty cell of a table is no number, but neither is it a wrong one.
    boolean blank =
        given.isEmpty()
            && coerce
            && type instanceof FieldType.Numeric
            && !(type instanceof DateField || type instanceof FieldType.Bool);
    return given.isNull() || blank ? nullValue : given;
  }

  /// The long for a document's value, which is held to stricter rules than a query's.
  long encode(FieldType.Numeric numeric, Value value) {
    if (!coerce && value.isString()) {
      throw new IllegalArgumentException("a number is passed as a string, and [coerce] is false");
    }
    long encoded = numeric.encode(value);
    if (!coerce && numeric instanceof WholeNumber && value.hasFraction()) {
      throw new IllegalArgumentException(
          value.preview() + " cannot be converted to " + type.name() + " without data loss");
    }
    return encoded;
  }

  /// Its full name, which is also the name of its column in a segment.
  public String path() {
    return path;
  }

  /// The name under which a segment holds its terms.
  public String termsField() {
    return termsField;
  }

  public FieldType type() {
    return type;
  }

  /// Whether its values lead to documents.
  public boolean indexed() {
    return indexed;
  }

  /// Whether documents lead to its values, as sorting needs.
  public boolean docValues() {
    return docValues;
  }

  /// Whether phrases can be looked for in it.
  public boolean hasPositions() {
    return positions;
  }

  /// Whether its mapping asks for offsets, which is to say that texts of any length are to be
  /// highlighted. None are kept: the highlighter finds them by analyzing the text again.
  public boolean hasOffsets() {
    return offsets;
  }

  /// Whether its values are kept apart from the source too.
  public boolean stored() {
    return stored;
  }
}
