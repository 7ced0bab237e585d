package shardbook.query.aggregate;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import shardbook.index.mapping.DateField;
import shardbook.index.mapping.DateFormat;
import shardbook.index.mapping.FieldType;
import shardbook.index.mapping.FloatingNumber;
import shardbook.index.mapping.FloatingNumber.Precision;
import shardbook.index.mapping.MappedField;
import shardbook.index.mapping.ScaledFloat;
import shardbook.index.mapping.WholeNumber;
import shardbook.query.Aggregation.Source;
import shardbook.query.QueryException;
import shardbook.query.ValueFormat;
import shardbook.query.ValueFormat.Kind;
import shardbook.query.plan.QueryContext;
import shardbook.segment.NumberColumn;

/// A field of numbers, dates or booleans. The longs that its segments hold are codes already,
/// unless the stand-in for missing values is one that its type cannot hold, such as 0.5 among
/// integers. Then all are recoded as doubles.
final class Numbers extends Column {
  static final FloatingNumber DOUBLES = new FloatingNumber(Precision.DOUBLE);

  private static final DateField DATES = new DateField(DateFormat.of(DateFormat.DEFAULT));

  private final QueryContext context;
  private final FieldType.Numeric stored;
  private final FieldType.Numeric coded;

  private Numbers(
      @Nullable NumberColumn[] segments,
      ValueFormat format,
      QueryContext context,
      FieldType.Numeric stored,
      FieldType.Numeric coded) {
    super(segments, format);
    this.context = context;
    this.stored = stored;
    this.coded = coded;
    for (NumberColumn column : segments) {
      if (column != null && column.valueCount() > 0) {
        cover(recode(column.min()));
        cover(recode(column.max()));
      }
    }
  }

  static Numbers of(Workplace place, Source source, @Nullable MappedField field) {
    @Nullable NumberColumn[] segments = new NumberColumn[place.segments.size()];
    for (int i = 0; i < segments.length && field != null; i++) {
      segments[i] = place.segments.get(i).segment().numbers(field.path());
    }
    var type = field == null ? assumed(source.unmapped()) : (FieldType.Numeric) field.type();
    var numbers = new Numbers(segments, format(source, type), place.context, type, type);
    if (source.missing() == null) {
      return numbers;
    }
    Object given = type instanceof DateField ? source.missing().toString() : source.missing();
    Number standIn = numbers.parse(given);
    if (standIn instanceof Double) {
      numbers = new Numbers(segments, format(source, DOUBLES), place.context, type, DOUBLES);
    }
    long code = standIn instanceof Long whole ? whole : DOUBLES.encode(standIn);
    numbers.missing = code;
    numbers.cover(code);
    return numbers;
  }

  private static FieldType.Numeric assumed(@Nullable Kind kind) {
    return switch (kind) {
      case BOOLEAN -> new FieldType.Bool();
      case WHOLE -> new WholeNumber(WholeNumber.Width.LONG);
      case DATE -> DATES;
      case null, default -> DOUBLES;
    };
  }

  private static ValueFormat format(Source source, FieldType.Numeric type) {
    Kind kind =
        switch (type) {
          case FieldType.Bool _ -> Kind.BOOLEAN;
          case WholeNumber _ -> Kind.WHOLE;
          case DateField _ -> Kind.DATE;
          case FloatingNumber _, ScaledFloat _ -> Kind.FRACTION;
        };
    String pattern = source.format();
    if (pattern != null) {
      // A bad pattern is refused here, and not while the answer is being written.
      if (kind == Kind.DATE) {
        DateFormat.checkLength(pattern);
      }
      var _ = new ValueFormat(kind, pattern, source.zone()).printer().apply(0);
    } else if (type instanceof DateField date) {
      pattern = date.format().toString();
    }
    return new ValueFormat(kind, pattern, source.zone());
  }

  /// Whether each code is the number itself.
  boolean isWhole() {
    return format.kind() != Kind.FRACTION;
  }

  double decode(long code) {
    return coded.decode(code);
  }

  /// A segment's column, if it can count the documents in a range for the price of a binary search.
  @Nullable NumberColumn ordered(int segment) {
    NumberColumn column = asStored(segment);
    return column != null && column.isOrdered() && column.isSingleValued() ? column : null;
  }

  @Override
  void recode(int segment, long[] values, int n) {
    for (int i = 0; missing != null && i < n; i++) {
      values[i] = recode(values[i]);
    }
  }

  private long recode(long value) {
    return coded.equals(stored) ? value : DOUBLES.sortable(stored.decode(value));
  }

  @Override
  Number value(long code) {
    return isWhole() ? (Number) code : (Number) decode(code);
  }

  /// A fraction stays one even among whole numbers, and so is equal to none of them.
  @Override
  Number parse(Object given) {
    if (coded instanceof DateField date) {
      String pattern = given instanceof Number ? null : format.pattern();
      return date.millis(given, context.dates(pattern, format.zone().getId()), false);
    }
    if (coded instanceof FieldType.Bool && !(given instanceof Number)) {
      return coded.encode(given);
    }
    double number =
        DOUBLES.decode(DOUBLES.span(given, context.dates(null, null)).first().longValue());
    if (!isWhole() || number % 1 != 0 || Math.abs(number) > 0x1p63) {
      return number;
    }
    // A double has too few bits for the largest longs.
    return Math.abs(number) < 0x1p53 ? (long) number : exactly(given);
  }

  private static long exactly(Object given) {
    try {
      return new BigDecimal(given.toString()).longValueExact();
    } catch (ArithmeticException e) {
      throw new QueryException(QueryException.Kind.BAD_ARGUMENT, given + " is not a long", e);
    }
  }

  /// A number at the precision of the field, so that a range from 1.1 holds the float 1.1.
  double narrow(double number) {
    return stored instanceof FloatingNumber type ? type.decode(type.sortable(number)) : number;
  }

  @Override
  long hash(long code) {
    if (isWhole()) {
      return mix(code);
    }
    // 3 in one index and 3.0 in another are one value.
    double value = decode(code);
    return mix(value == (long) value ? (long) value : Double.doubleToLongBits(value));
  }
}
