package shardbook.query.phase;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.roaringbitmap.BitSetUtil;
import shardbook.index.mapping.FieldType;
import shardbook.index.mapping.MappedField;
import shardbook.index.mapping.MetadataFields;
import shardbook.query.QueryException;
import shardbook.query.Slice;
import shardbook.query.plan.QueryContext;
import shardbook.segment.InvertedField;
import shardbook.segment.LiveSegment;
import shardbook.segment.NumberColumn;
import shardbook.segment.Segment;
import shardbook.segment.TermCursor;

/// Narrows segments to a [Slice], as [Narrowing] does for other options.
///
/// That takes a pass over the whole segment, and an export asks for the same slice page after page.
/// So the views are kept while their segment is in use and the heap has room.
final class Slices {
  private static final int CHECK_EVERY = 4096;
  private static final Cache<LiveSegment, Map<Slice, LiveSegment>> VIEWS =
      Caffeine.newBuilder().weakKeys().softValues().executor(Runnable::run).build();

  private final Slice slice;
  private final QueryContext context;
  private final Segment segment;
  private final long[] outside;

  private Slices(Slice slice, QueryContext context, Segment segment) {
    this.slice = slice;
    this.context = context;
    this.segment = segment;
    this.outside = new long[Math.ceilDiv(segment.docCount(), Long.SIZE)];
  }

  static List<LiveSegment> narrow(List<LiveSegment> segments, Slice slice, QueryContext context) {
    MappedField field = context.schema().field(slice.field());
    if (field == null) {
      throw new QueryException("field " + slice.field() + " not found");
    }
    boolean byId = field.path().equals(MetadataFields.ID);
    if (!byId && !(field.type() instanceof FieldType.Numeric && field.docValues())) {
      throw new QueryException("cannot load numeric doc values on " + slice.field());
    }
    var resolved = new Slice(field.path(), slice.id(), slice.max());
    return segments.stream().map(segment -> view(segment, resolved, context)).toList();
  }

  private static LiveSegment view(LiveSegment live, Slice slice, QueryContext context) {
    Map<Slice, LiveSegment> views = VIEWS.get(live, _ -> new ConcurrentHashMap<>());
    LiveSegment view = views.get(slice);
    if (view == null) {
      var outside = BitSetUtil.bitmapOf(new Slices(slice, context, live.segment()).findOutside());
      view = new LiveSegment(live.segment(), live.deletions().with(outside));
      views.put(slice, view);
    }
    return view;
  }

  private long[] findOutside() {
    InvertedField ids = segment.inverted(MetadataFields.ID);
    if (ids != null && slice.field().equals(MetadataFields.ID)) {
      dealById(ids.terms());
    } else {
      NumberColumn column = segment.numbers(slice.field());
      for (int doc = 0; doc < segment.docCount(); doc++) {
        deal(doc, column == null ? 0 : firstValue(column, doc));
      }
    }
    return outside;
  }

  private static long firstValue(NumberColumn column, int doc) {
    int start = column.start(doc);
    return start < column.end(doc) ? column.value(start) : 0;
  }

  private void dealById(TermCursor ids) {
    int[] doc = new int[1];
    while (ids.next()) {
      int hash = Arrays.hashCode(ids.term());
      var postings = ids.postings();
      for (int rank = 0; postings.list(rank, doc) > 0; rank++) {
        deal(doc[0], hash);
      }
    }
  }

  private void deal(int doc, long value) {
    // Multiplying spreads values that are all multiples of something, such as dates.
    long hash = (value * 0x9E3779B97F4A7C15L) >>> Integer.SIZE;
    if ((hash * slice.max()) >>> Integer.SIZE != slice.id()) {
      outside[doc >>> 6] |= 1L << doc;
    }
    if (doc % CHECK_EVERY == 0) {
      context.deadline().check();
    }
  }
}
