package shardbook.server.api;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import shardbook.cluster.Node;
import shardbook.cluster.admin.Maintenance.Answer;
import shardbook.cluster.admin.Maintenance.Answers;
import shardbook.cluster.read.SearchStats;
import shardbook.cluster.state.IndexMetadata;
import shardbook.cluster.state.IndexSelector;
import shardbook.cluster.state.ShardCopy;
import shardbook.cluster.state.ShardId;
import shardbook.index.shard.SegmentInfo;
import shardbook.index.shard.ShardStats;
import shardbook.server.dialect.Seat;
import shardbook.server.dialect.Selectors;
import shardbook.server.dialect.Shapes;
import shardbook.server.dialect.Stats;
import shardbook.server.json.Out;
import shardbook.server.rest.Parameters;
import shardbook.server.rest.Request;
import shardbook.server.rest.Response;
import shardbook.server.rest.Route;
import shardbook.server.rest.Route.Action;

/// What shards report of themselves: `_stats` and `_segments`.
record StatsApi(Node node) {
  List<Route> routes() {
    return List.of(
        new Route("GET", "[/{index}]/_stats[/{metric}]", this::stats),
        new Route("GET", "[/{index}]/_segments", this::segments));
  }

  private Action<?> stats(Request request) {
    IndexSelector indices = Selectors.indices(request);
    Level level = request.parameters().choice("level", Level.class).orElse(Level.INDICES);
    List<String> metrics =
        Selectors.metrics(request, request.optionalPath("metric"), Stats.METRICS);
    Parameters url = request.parameters();
    // These break down sections that are empty here, and every segment is loaded.
    List.of("fields", "fielddata_fields", "completion_fields").forEach(url::list);
    url.flag("include_unloaded_segments", false);
    url.only("forbid_closed_indices", "false");
    return new Action<>(
        () -> ofCopies(node, indices),
        answers ->
            Response.ok(out -> {
              Shapes.writeShards(out, answers.shards());
              out.object("_all", () -> writeSums(out, metrics, answers.copies()));
              if (level != Level.CLUSTER) {
                writeIndices(
                    out, answers, index -> writeIndex(out, index, answers, metrics, level));
              }
            }));
  }

  static CompletableFuture<Answers<Stats.Copy>> ofCopies(Node node, IndexSelector indices) {
    return node.maintenance().stats(indices).thenCompose(answers -> withSearches(node, answers));
  }

  private static CompletableFuture<Answers<Stats.Copy>> withSearches(
      Node node, Answers<ShardStats> answers) {
    Map<ShardId, Long> filling =
        Seat.of(answers.indices()).stream()
            .filter(seat ->
                seat.copy() instanceof ShardCopy copy && copy.stage() == ShardCopy.Stage.RECOVERING)
            .collect(groupingBy(seat -> seat.index().shard(seat.number()), counting()));
    return node.searches()
        .admin()
        .stats(answers.copies().stream().map(Answer::shard).distinct().toList())
        .thenApply(searches -> {
          var copies = new ArrayList<Answer<Stats.Copy>>();
          for (Answer<ShardStats> each : answers.copies()) {
            SearchStats search =
                searches.getOrDefault(each.copy().node(), Map.of()).get(each.shard());
            if (search != null) {
              long sent = each.copy().primary() ? filling.getOrDefault(each.shard(), 0L) : 0;
              copies.add(
                  new Answer<>(
                      each.shard(), each.copy(), new Stats.Copy(each.value(), search, sent)));
            }
          }
          return new Answers<>(answers.indices(), answers.shards(), copies);
        });
  }

  private static void writeIndex(
      Out out,
      IndexMetadata index,
      Answers<Stats.Copy> answers,
      List<String> metrics,
      Level level) {
    List<Answer<Stats.Copy>> shards = answers.of(index);
    out.field("uuid", index.uuid());
    out.field("status", Shapes.status(index));
    writeSums(out, metrics, shards);
    if (level == Level.SHARDS) {
      writeCopies(out, shards, stats -> writeShard(out, metrics, stats));
    }
  }

  private static void writeShard(Out out, List<String> metrics, Stats.Copy copy) {
    Stats.write(out, metrics, List.of(copy));
    ShardStats stats = copy.shard();
    out.object(
        "commit",
        () -> {
          out.field("id", stats.lastCommit().id());
          out.field("num_docs", stats.lastCommit().docs());
        });
    out.object(
        "seq_no",
        () -> {
          out.field("max_seq_no", stats.maxSeqNo());
          out.field("local_checkpoint", stats.persistedSeqNo());
          out.field("global_checkpoint", stats.checkpoint());
        });
  }

  private static void writeSums(Out out, List<String> metrics, List<Answer<Stats.Copy>> copies) {
    var primaries =
        copies.stream().filter(each -> each.copy().primary()).map(Answer::value).toList();
    out.object("primaries", () -> Stats.write(out, metrics, primaries));
    out.object(
        "total", () -> Stats.write(out, metrics, copies.stream().map(Answer::value).toList()));
  }

  private Action<?> segments(Request request) {
    IndexSelector indices = Selectors.indices(request);
    return new Action<>(
        () -> node.maintenance().segments(indices),
        answers ->
            Response.ok(out -> {
              Shapes.writeShards(out, answers.shards());
              writeIndices(
                  out,
                  answers,
                  index -> writeCopies(out, answers.of(index), s -> writeSegments(out, s)));
            }));
  }

  private static void writeSegments(Out out, List<SegmentInfo> segments) {
    out.field("num_committed_segments", segments.stream().filter(SegmentInfo::committed).count());
    out.field("num_search_segments", segments.stream().filter(SegmentInfo::searchable).count());
    out.object(
        "segments", () -> segments.forEach(s -> out.object(s.name(), () -> writeSegment(out, s))));
  }

  private static void writeSegment(Out out, SegmentInfo segment) {
    out.field("generation", segment.generation());
    out.field("num_docs", segment.docs());
    out.field("deleted_docs", segment.deletedDocs());
    out.size("size", segment.bytes());
    out.field("committed", segment.committed());
    out.field("search", segment.searchable());
    // Lucene's word for a segment that is one file.
    out.field("compound", true);
  }

  private static void writeIndices(Out out, Answers<?> answers, Consumer<IndexMetadata> members) {
    out.object(
        "indices",
        () ->
            answers
                .indices()
                .forEach(index -> out.object(index.name(), () -> members.accept(index))));
  }

  /// Writes `shards`: for each number, a list of its copies.
  private static <T> void writeCopies(Out out, List<Answer<T>> copies, Consumer<T> members) {
    Consumer<Answer<T>> copy =
        answer -> {
          out.object("routing", () -> writeRouting(out, answer.copy()));
          members.accept(answer.value());
        };
    var byShard =
        copies.stream().collect(groupingBy(each -> each.shard().number(), TreeMap::new, toList()));
    out.object("shards", () -> byShard.forEach((n, some) -> out.objects(n.toString(), some, copy)));
  }

  private static void writeRouting(Out out, ShardCopy copy) {
    out.field("state", copy.stage() == ShardCopy.Stage.LEAVING ? "RELOCATING" : "STARTED");
    out.field("primary", copy.primary());
    out.field("node", copy.node().diskId());
  }
}
