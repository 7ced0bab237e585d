package shardbook.cluster.loop;

import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;
import shardbook.translog.disk.Disk;

/// Everything that a node takes from the world outside it. Each kind of slow work has threads of
/// its own, so that a flood of one kind cannot starve another.
///
/// @param state storing the term and the cluster state, which an election waits for
/// @param writes analysis, fsync and indexing
/// @param reads searches and gets
/// @param overdue answers for searches whose time is up, while every read thread may be busy
/// @param maintenance opening and closing shards, and a refresh or flush that a user asked for
/// @param background what shards start by themselves, merges apart
/// @param shortcut what [#briefly] does: in a real node, a [Shortcut]
public record Environment(
    Disk disk,
    Wire wire,
    Clock clock,
    RandomGenerator random,
    int cores,
    Executor state,
    Executor writes,
    Executor reads,
    Executor overdue,
    Executor maintenance,
    Executor background,
    Executor merges,
    UnaryOperator<Executor> shortcut) {

  /// For a job so small that it may as well run on the caller's thread, which it then often does.
  public Executor briefly(Executor workers) {
    return shortcut.apply(workers);
  }
}
