package shardbook.query.fetch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;
import shardbook.index.shard.DocumentReader;
import shardbook.index.shard.FoundDocument;
import shardbook.query.Deadline;
import shardbook.query.FetchOptions;
import shardbook.query.Fetched;
import shardbook.query.Hit;
import shardbook.query.SearchRequest;
import shardbook.query.plan.QueryContext;
import shardbook.segment.LiveSegment;

/// The second half of a search, on one shard: loads those of its hits that made the page.
///
/// It must be given the segments that the query phase searched. A merge renumbers documents, so in
/// any others the same numbers could name different ones.
///
/// Invariant: the answer is a prefix of the page. It is all of it unless the deadline has passed.
public final class FetchPhase {
  /// A search that runs out of time still shows what it found, so this many hits are loaded
  /// whatever the clock says. That takes a few milliseconds.
  public static final int ALWAYS_LOADED = 100;

  /// Memory is charged in steps, since all requests share the account.
  private static final int STEP_BYTES = 16 * 1024;

  /// The limit of [#ALWAYS_LOADED] for large hits, where reading and writing them would make the
  /// answer late.
  private static final int ALWAYS_LOADED_BYTES = 4 << 20;

  private FetchPhase() {}

  /// Refuses fields that do not fit the mapping. Every shard does so before it searches: were it
  /// left to those with hits on the page, a bad request would look like the failure of a few
  /// shards.
  public static void check(FetchOptions options, QueryContext context) {
    if (!options.docValues().isEmpty() || !options.fields().isEmpty()) {
      var _ = new ColumnFields(options.docValues(), context);
      var _ = new SourceFields(options.fields(), context);
    }
  }

  /// The hits in the same order. Those that the deadline overtakes come with their documents alone.
  public static List<Fetched> run(
      SearchRequest request, QueryContext context, List<LiveSegment> segments, List<Hit> hits) {
    if (hits.isEmpty()) {
      return List.of();
    }
    int[] docs = hits.stream().mapToInt(Hit::doc).toArray();
    List<FoundDocument> documents = load(segments, docs, context.deadline(), context.memory());
    var fetched = new ArrayList<Fetched>(documents.size());
    if (Details.areWanted(request)) {
      try {
        var details = new Details(request, context, segments);
        for (int i = 0; i < documents.size(); i++) {
          context.deadline().check();
          var at = Address.of(docs[i], segments);
          fetched.add(details.of(documents.get(i), at, hits.get(i).score()));
          context.memory().accept(fetched.getLast().extraBytes());
        }
      } catch (Deadline.Expired _) {
        // Whoever set the deadline can see that it has passed.
      }
    }
    for (FoundDocument document : documents.subList(fetched.size(), documents.size())) {
      fetched.add(Fetched.plain(document));
    }
    return fetched;
  }

  /// The documents alone. They are read in the order of the file and not of the page, so that
  /// neighbours share the work of decompressing their block.
  public static List<FoundDocument> load(
      List<LiveSegment> segments, int[] docs, Deadline deadline) {
    return load(segments, docs, deadline, _ -> {});
  }

  private static List<FoundDocument> load(
      List<LiveSegment> segments, int[] docs, Deadline deadline, LongConsumer memory) {
    long[] byDoc = new long[docs.length];
    Arrays.setAll(byDoc, rank -> (long) docs[rank] << 32 | rank);
    Arrays.sort(byDoc);
    var readers = new DocumentReader[segments.size()];
    var byRank = new FoundDocument[docs.length];
    long untoldBytes = 0;
    long loadedBytes = 0;
    for (long entry : byDoc) {
      int rank = (int) entry;
      boolean always = rank == 0 || (rank < ALWAYS_LOADED && loadedBytes < ALWAYS_LOADED_BYTES);
      if (always || !deadline.isExpired()) {
        var at = Address.of(docs[rank], segments);
        if (readers[at.segment()] == null) {
          readers[at.segment()] = new DocumentReader(segments.get(at.segment()).segment());
        }
        byRank[rank] = readers[at.segment()].read(at.doc());
        long bytes = Fetched.bytes(byRank[rank]);
        loadedBytes += bytes;
        untoldBytes += bytes;
        if (untoldBytes >= STEP_BYTES) {
          memory.accept(untoldBytes);
          untoldBytes = 0;
        }
      }
    }
    memory.accept(untoldBytes);
    return Arrays.stream(byRank).takeWhile(Objects::nonNull).toList();
  }
}
