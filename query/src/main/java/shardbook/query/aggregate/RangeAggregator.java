package shardbook.query.aggregate;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import shardbook.query.Aggregate;
import shardbook.query.Aggregation;
import shardbook.query.Bucketing;
import shardbook.query.ValueFormat.Kind;
import shardbook.segment.NumberColumn;

/// A bucket for each range.
///
/// Ranges that do not overlap are [Steps] of one line, with unreported steps for the gaps between.
/// Those that do are dealt into layers within which they do not, and each layer is one pass.
final class RangeAggregator implements Aggregator {
  private static final int NO_KEY = -1;

  /// A range that holds the codes from `first` to `last`, and its place in the request.
  private record Stretch(long first, long last, int place) {}

  /// The keys of a layer are its steps, counted from `firstKey`.
  private record Layer(Steps steps, int firstKey) {}

  private final Workplace place;
  private final Numbers column;
  private final Values values;
  private final Tally tally;
  private final List<Aggregate.Span> spans = new ArrayList<>();
  private final List<Layer> layers = new ArrayList<>();
  private final BitSet reported = new BitSet();
  private final long[] keyOfSpan;
  private long[] keys = {};

  RangeAggregator(
      Workplace place, Bucketing.Ranges by, Map<String, Aggregation> children, int owners) {
    this.place = place;
    column = Column.numbers(place, by.source(), Kind.FRACTION);
    values = new Values(place, column);
    keyOfSpan = new long[by.ranges().size()];
    var stretches = new ArrayList<Stretch>();
    for (Bucketing.Range range : by.ranges()) {
      double from = end(range.from(), Double.NEGATIVE_INFINITY);
      double to = end(range.to(), Double.POSITIVE_INFINITY);
      Long first = firstAtOrAbove(from);
      Long beyond = firstAtOrAbove(to);
      if (first != null && (beyond == null || first < beyond)) {
        stretches.add(new Stretch(first, beyond == null ? column.max : beyond - 1, spans.size()));
      }
      keyOfSpan[spans.size()] = NO_KEY;
      spans.add(new Aggregate.Span(range.name(), from, to));
      place.tick();
    }
    stretches.sort(Comparator.comparingLong(Stretch::first));
    int keyCount = 0;
    for (List<Stretch> left = stretches; !left.isEmpty(); place.deadline.check()) {
      left = addLayer(left, keyCount);
      keyCount += layers.getLast().steps().size();
    }
    tally = new Tally(place, children, owners, 0, keyCount - 1L);
  }

  private double end(@Nullable Object given, double otherwise) {
    return given == null ? otherwise : column.parse(given).doubleValue();
  }

  private @Nullable Long firstAtOrAbove(double end) {
    double limit = column.narrow(end);
    return column.firstFrom(column.min, code -> column.decode(code) >= limit);
  }

  /// Makes a layer of as many stretches as fit, from the left, and returns the rest.
  private List<Stretch> addLayer(List<Stretch> stretches, int firstKey) {
    var rest = new ArrayList<Stretch>();
    LongStream.Builder edges = LongStream.builder();
    int key = firstKey;
    Stretch previous = null;
    for (Stretch stretch : stretches) {
      if (previous != null && stretch.first <= previous.last) {
        rest.add(stretch);
        continue;
      }
      if (stretch.first > (previous == null ? column.min : previous.last + 1)) {
        edges.add(stretch.first);
        key++;
      }
      keyOfSpan[stretch.place] = key;
      reported.set(key++);
      if (stretch.last < column.max) {
        edges.add(stretch.last + 1);
      }
      previous = stretch;
    }
    layers.add(new Layer(place.steps(edges.build().toArray()), firstKey));
    return rest;
  }

  @Override
  public void enter(int segment) {
    values.enter(segment);
    tally.enter(segment);
  }

  @Override
  public void collect(Batch batch) {
    values.read(batch, this::add);
  }

  private void add(Batch pairs, long[] codes) {
    keys = place.memory.grow(keys, pairs.size);
    for (Layer layer : layers) {
      layer.steps.find(codes, pairs.size, layer.firstKey, keys);
      if (values.areMany() || tally.hasChildren()) {
        tally.addSome(pairs, keys, key -> reported.get((int) key));
      } else {
        tally.add(pairs, keys);
      }
      place.tick();
    }
  }

  @Override
  public boolean collectAll() {
    NumberColumn ordered = column.ordered(values.segment());
    if (ordered == null || tally.hasChildren()) {
      return false;
    }
    layers.forEach(layer -> layer.steps.countAll(ordered, layer.firstKey, tally));
    return true;
  }

  @Override
  public Aggregate answer(int owner) {
    var buckets = new ArrayList<Aggregate.Bucket>(spans.size());
    for (int i = 0; i < spans.size(); i++) {
      int bucket =
          keyOfSpan[i] == NO_KEY ? Numbering.NONE : tally.numbering.find(owner, keyOfSpan[i]);
      buckets.add(tally.answer(spans.get(i), bucket));
    }
    return new Aggregate.Buckets(buckets, List.of(column.format));
  }
}
