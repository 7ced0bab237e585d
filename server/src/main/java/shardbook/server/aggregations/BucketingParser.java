package shardbook.server.aggregations;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import shardbook.query.Aggregation.Source;
import shardbook.query.Bucketing;
import shardbook.query.Bucketing.Absent;
import shardbook.query.Bucketing.Order;
import shardbook.query.Bucketing.Range;
import shardbook.query.Bucketing.Selection;
import shardbook.query.Interval;
import shardbook.query.Query;
import shardbook.server.aggregations.AggregationParser.Parsed;
import shardbook.server.aggregations.Asked.Layout;
import shardbook.server.rest.ApiException;
import shardbook.server.rest.Fields;
import shardbook.server.rest.Fields.Fault;

/// Reads the aggregations that make many buckets.
final class BucketingParser {
  private enum Direction {
    ASC,
    DESC
  }

  private enum MissingOrder {
    DEFAULT,
    FIRST,
    LAST
  }

  private BucketingParser() {}

  static Parsed terms(Fields body) {
    // Hints say how to get the answer, not what it is.
    var _ = body.text("execution_hint");
    var _ = body.text("collect_mode");
    body.only("shard_min_doc_count", "0");
    if (body.integer("shard_size", 1) < 1) {
      throw body.error("[shard_size] must be greater than 0");
    }
    boolean partitioned = body.json().path("include").isObject();
    Fields share = partitioned ? body.object("include") : null;
    var terms =
        new Bucketing.Terms(
            Sources.of(body),
            body.integer("size", 10),
            body.integer("shard_size", Bucketing.Terms.EXACT),
            minCount(body, 1),
            order(body),
            partitioned ? null : selection(body, "include"),
            selection(body, "exclude"),
            share == null ? 0 : share.integer("partition", -1),
            share == null ? 1 : share.integer("num_partitions", 0));
    if (share != null) {
      share.finish();
    }
    return new Parsed(terms, new Layout.Terms(body.flag("show_term_doc_count_error", false)));
  }

  private static long minCount(Fields body, long otherwise) {
    Long given = body.number("min_doc_count");
    return given == null ? otherwise : given;
  }

  private static @Nullable Selection selection(Fields body, String name) {
    JsonNode given = body.node(name);
    if (given == null) {
      return null;
    }
    return given.isArray()
        ? new Selection.Listed(given.valueStream().map(value -> body.scalar(name, value)).toList())
        : new Selection.Matching(body.scalar(name, given).toString());
  }

  private static List<Order> order(Fields body) {
    var order = new ArrayList<Order>();
    for (JsonNode key : body.nodes("order")) {
      var fields = new Fields("order", Fault.X_CONTENT_PARSE, key);
      for (Map.Entry<String, JsonNode> member : fields.members()) {
        order.add(new Order(member.getKey(), isDescending(fields, member.getKey())));
      }
    }
    return order;
  }

  private static boolean isDescending(Fields body, String name) {
    return body.choice(name, Direction.class).orElse(Direction.ASC) == Direction.DESC;
  }

  static Parsed histogram(String type, Fields body) {
    boolean dates = type.equals("date_histogram");
    Source source = dates ? Sources.ofDates(body) : Sources.of(body);
    var histogram =
        new Bucketing.Histogram(
            source,
            dates ? Sources.time(body, source.zone()) : Sources.width(body),
            minCount(body, 0),
            order(body),
            bounds(body.object("extended_bounds")),
            bounds(body.object("hard_bounds")));
    return new Parsed(histogram, new Layout.Keyed(body.flag("keyed", false)));
  }

  private static Range bounds(Fields bounds) {
    var range = new Range(null, bounds.scalar("min"), bounds.scalar("max"));
    bounds.finish();
    return range;
  }

  static Parsed ranges(String type, Fields body) {
    boolean dates = type.equals("date_range");
    var ranges = new ArrayList<Range>();
    for (JsonNode json : body.nodes("ranges")) {
      var range = new Fields("ranges", Fault.X_CONTENT_PARSE, json);
      ranges.add(new Range(range.text("key"), end(range, "from", dates), end(range, "to", dates)));
      range.finish();
    }
    var layout = new Layout.Keyed(body.flag("keyed", false));
    Source source = dates ? Sources.ofDates(body) : Sources.of(body);
    return new Parsed(new Bucketing.Ranges(source, ranges), layout);
  }

  /// In a `date_range` even a number is read by the format, so 1000 may mean seconds.
  private static @Nullable Object end(Fields range, String name, boolean dates) {
    Object end = range.scalar(name);
    return dates && end instanceof Number number ? Long.toString(number.longValue()) : end;
  }

  static Parsed filters(Fields body, SearchDialect dialect) {
    JsonNode given = body.node("filters");
    String otherKey = body.text("other_bucket_key");
    boolean other = body.flag("other_bucket", otherKey != null);
    boolean keyed = body.flag("keyed", true);
    if (given == null || given.isEmpty()) {
      throw ApiException.illegalArgument("[filters] cannot be empty.");
    }
    var filters = new ArrayList<Query.Named>();
    if (given.isArray()) {
      given.forEach(query -> filters.add(new Query.Named(dialect.query().apply(query), "")));
    } else {
      given.forEachEntry(
          (name, query) -> filters.add(new Query.Named(dialect.query().apply(query), name)));
      filters.sort(Comparator.comparing(Query.Named::name));
    }
    String otherName = otherKey == null ? "_other_" : otherKey;
    return new Parsed(
        new Bucketing.Filters(filters, other ? otherName : null),
        given.isArray() ? new Layout.Anonymous() : new Layout.Keyed(keyed));
  }

  static Parsed composite(Fields body) {
    if (!body.has("sources")) {
      throw ApiException.illegalArgument("Required [sources]");
    }
    var names = new ArrayList<String>();
    var parts = new ArrayList<Bucketing.Part>();
    for (JsonNode source : body.nodes("sources")) {
      Map.Entry<String, JsonNode> named = only("sources", source);
      names.add(named.getKey());
      parts.add(part(only(named.getKey(), named.getValue())));
    }
    // Made first, because it limits the number of parts, which what follows takes to be small.
    var composite = new Bucketing.Composite(parts, body.integer("size", 10), List.of());
    Fields position = body.object("after");
    var after = new ArrayList<@Nullable Object>();
    for (String name : body.has("after") ? names : List.<String>of()) {
      if (!position.json().has(name)) {
        throw ApiException.illegalArgument("Missing value for [after." + name + "]");
      }
      after.add(position.scalar(name));
    }
    position.finish();
    List<String> twice =
        names.stream().filter(n -> names.indexOf(n) < names.lastIndexOf(n)).distinct().toList();
    if (!twice.isEmpty()) {
      throw body.error("Composite source names must be unique, found duplicates: " + twice);
    }
    List<Boolean> formatted = parts.stream().map(part -> part.source().format() != null).toList();
    return new Parsed(composite.startingAfter(after), new Layout.Composite(names, formatted));
  }

  private static Map.Entry<String, JsonNode> only(String owner, JsonNode json) {
    var object = new Fields(owner, Fault.X_CONTENT_PARSE, json);
    if (object.members().size() != 1) {
      throw object.error("needs objects with exactly one member");
    }
    return object.members().getFirst();
  }

  private static Bucketing.Part part(Map.Entry<String, JsonNode> typed) {
    var body = new Fields(typed.getKey(), Fault.X_CONTENT_PARSE, typed.getValue());
    Source source =
        typed.getKey().equals("date_histogram") ? Sources.ofDates(body) : Sources.of(body);
    Interval interval =
        switch (typed.getKey()) {
          case "terms" -> null;
          case "histogram" -> Sources.width(body);
          case "date_histogram" -> Sources.time(body, source.zone());
          default -> throw body.error("is not supported as a source of [composite]");
        };
    boolean descending = isDescending(body, "order");
    var where = body.choice("missing_order", MissingOrder.class).orElse(MissingOrder.DEFAULT);
    boolean last = where == MissingOrder.DEFAULT ? descending : where == MissingOrder.LAST;
    Absent absent = last ? Absent.LAST : Absent.FIRST;
    if (!body.flag("missing_bucket", false)) {
      if (where != MissingOrder.DEFAULT) {
        throw body.error("[missing_order] can only be set if [missing_bucket] is true");
      }
      absent = Absent.SKIPPED;
    }
    body.finish();
    return new Bucketing.Part(source, interval, descending, absent);
  }
}
