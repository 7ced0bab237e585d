package shardbook.cluster.loop;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/// What became of jobs that ran side by side, by their keys, in the order of starting.
public record Replies<K, R>(SequencedMap<K, R> answers, SequencedMap<K, Throwable> failures) {
  /// Starts a job for each key, and completes when all have ended. It never fails.
  public static <K, R> CompletableFuture<Replies<K, R>> gather(
      Collection<K> keys, Function<K, CompletableFuture<R>> start) {
    var jobs = new LinkedHashMap<K, CompletableFuture<R>>();
    keys.forEach(key -> jobs.put(key, Futures.attempt(() -> start.apply(key))));
    return Futures.all(List.copyOf(jobs.values()))
        .handle((_, _) -> {
          var replies = new Replies<K, R>(new LinkedHashMap<>(), new LinkedHashMap<>());
          jobs.forEach((key, job) -> {
            if (job.isCompletedExceptionally()) {
              replies.failures().put(key, Futures.cause(job.exceptionNow()));
            } else {
              replies.answers().put(key, job.resultNow());
            }
          });
          return replies;
        });
  }
}
