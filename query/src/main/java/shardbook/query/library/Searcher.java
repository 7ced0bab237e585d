package shardbook.query.library;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import shardbook.index.settings.IndexSettings;
import shardbook.index.shard.FoundDocument;
import shardbook.index.shard.Snapshot;
import shardbook.query.Aggregates;
import shardbook.query.Collapse;
import shardbook.query.Deadline;
import shardbook.query.Fetched;
import shardbook.query.Hit;
import shardbook.query.Page;
import shardbook.query.Query;
import shardbook.query.QueryException;
import shardbook.query.RelativeHits;
import shardbook.query.SearchRequest;
import shardbook.query.ShardHits;
import shardbook.query.Suggestion;
import shardbook.query.aggregate.HitLoader;
import shardbook.query.aggregate.Merger;
import shardbook.query.fetch.FetchPhase;
import shardbook.query.phase.Paging;
import shardbook.query.phase.QueryPhase;
import shardbook.query.plan.FilterCache;
import shardbook.query.plan.QueryContext;
import shardbook.query.suggest.Suggester;
import shardbook.segment.LiveSegment;

/// An index as it stood at one refresh. Any thread may use it.
///
/// Later writes and merges do not show, so the numbers of its documents keep their meaning. Until
/// it is closed it keeps the files of its segments on the disk.
public final class Searcher implements AutoCloseable {
  private final String indexName;
  private final Snapshot snapshot;
  private final int maxResultWindow;
  private final FilterCache.@Nullable Shard filters;
  private volatile long intactAtMillis;

  Searcher(
      String indexName,
      Snapshot snapshot,
      int maxResultWindow,
      FilterCache.@Nullable Shard filters) {
    this.indexName = indexName;
    this.snapshot = snapshot;
    this.maxResultWindow = maxResultWindow;
    this.filters = filters;
  }

  /// Finds a page of hits and loads their documents.
  public Results search(SearchRequest request) {
    return search(request, Deadline.none());
  }

  /// The same, but when the deadline comes it stops searching and returns what it has found.
  public Results search(SearchRequest request, Deadline deadline) {
    QueryContext context = context(deadline);
    ShardHits found = top(request, context);
    Page page = Paging.page(request, List.of(found));
    List<Hit> hits = page.entries().stream().map(Page.Entry::hit).toList();
    List<Fetched> fetched = FetchPhase.run(request, context, snapshot.segments(), hits);
    boolean timedOut = page.timedOut() || deadline.isExpired();
    var results = new ArrayList<Results.Result>();
    for (Fetched details : fetched) {
      Hit hit = hits.get(results.size()).shownFor(request.sort());
      Map<String, Results> inner = innerHits(request, hit, details, deadline);
      timedOut |= inner.values().stream().anyMatch(Results::timedOut);
      results.add(new Results.Result(details, hit.score(), hit.sortValues(), hit.group(), inner));
    }
    Aggregates aggregates = aggregates(request, found, context);
    Map<String, List<Suggestion>> suggestions = suggestions(request, context);
    timedOut |= deadline.isExpired();
    snapshot.ensureIntact();
    return new Results(
        page.total(),
        results,
        timedOut,
        page.terminatedEarly(),
        page.totalGroups(),
        aggregates,
        suggestions);
  }

  private Map<String, List<Suggestion>> suggestions(SearchRequest request, QueryContext context) {
    var byName = new LinkedHashMap<String, List<Suggestion>>();
    request
        .suggestions()
        .forEach((name, suggest) -> {
          Suggester.Answer answer = Suggester.run(suggest, context, snapshot.segments());
          byName.put(name, Suggester.merge(suggest, List.of(answer)));
        });
    return byName;
  }

  /// One shard's terms are exact at once, so there is never a second round.
  private Aggregates aggregates(SearchRequest request, ShardHits found, QueryContext context) {
    if (request.aggregations().isEmpty()) {
      return Aggregates.NONE;
    }
    Merger.Merged merged =
        Merger.merge(request.aggregations(), List.of(found.aggregations()), context.deadline());
    var loader = new HitLoader(merged.aggregates(), context.deadline());
    for (HitLoader.Order order : loader.orders()) {
      SearchRequest fetch = request.forTopHits(order.options());
      loader.deliver(order, FetchPhase.run(fetch, context, snapshot.segments(), order.hits()));
    }
    return loader.finish();
  }

  private Map<String, Results> innerHits(
      SearchRequest request, Hit hit, Fetched details, Deadline deadline) {
    var pages = new LinkedHashMap<String, Results>();
    Collapse collapse = request.collapse();
    if (collapse != null) {
      for (Collapse.InnerHits inner : collapse.innerHits()) {
        SearchRequest group = collapse.expand(request, hit.group(), inner.page());
        pages.put(inner.name(), search(group.seeingOnly(request.visible()), deadline));
      }
    }
    for (RelativeHits inner : request.relatives()) {
      SearchRequest family = inner.of(details.document().document().id());
      pages.put(inner.name(), search(family.seeingOnly(request.visible()), deadline));
    }
    return pages;
  }

  /// The numbers and scores of the best `from + size` hits, with no document loaded.
  public ShardHits top(SearchRequest request) {
    return top(request, context(Deadline.none()));
  }

  private ShardHits top(SearchRequest request, QueryContext context) {
    if (request.depth() > maxResultWindow) {
      throw new QueryException(
          "from + size is %d, which is over the %d that [%s] allows"
              .formatted(request.depth(), maxResultWindow, IndexSettings.MAX_RESULT_WINDOW.key()));
    }
    return QueryPhase.run(context.withFilters(filters), snapshot, 0, request);
  }

  private QueryContext context(Deadline deadline) {
    long nowMillis = System.currentTimeMillis();
    // The snapshot would read its own clock, and the quickest searches would feel a second reading.
    if (nowMillis != intactAtMillis) {
      snapshot.ensureIntact();
      intactAtMillis = nowMillis;
    }
    return new QueryContext(indexName, snapshot.schema(), nowMillis, deadline);
  }

  /// Loads the document that a hit from [#top] names.
  public FoundDocument fetch(int doc) {
    snapshot.ensureIntact();
    return FetchPhase.load(snapshot.segments(), new int[] {doc}, Deadline.none()).getFirst();
  }

  public long count(Query query) {
    return top(SearchRequest.count(query)).total().value();
  }

  /// The segments behind this view, oldest first. They can be read until it is closed.
  public List<LiveSegment> segments() {
    return snapshot.segments();
  }

  @Override
  public void close() {
    snapshot.close();
  }
}
