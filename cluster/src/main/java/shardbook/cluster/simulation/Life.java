package shardbook.cluster.simulation;

import static java.util.Objects.requireNonNull;
import static java.util.function.UnaryOperator.identity;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.Node;
import shardbook.cluster.loop.Environment;
import shardbook.cluster.loop.Futures;
import shardbook.translog.disk.SimulatedDisk;

/// One process, from its start to its death. All of its code runs inside [#run], so killing it
/// takes no more than to run nothing of it again.
final class Life {
  final Machine machine;
  final SimulatedDisk disk;
  final DriftingClock clock;
  final Links.Socket socket;
  private final World world;
  private final List<Runnable> frozen = new ArrayList<>();
  private @Nullable Node node;
  private @Nullable Throwable gaveUp;
  private boolean paused;
  private boolean stalled;

  Life(World world, Machine machine) {
    this.world = world;
    this.machine = machine;
    disk = machine.disk();
    clock = new DriftingClock(world.timeline, this, world.random.nextLong() >> 4);
    socket = world.links.new Socket(this);
  }

  Environment environment() {
    var workers =
        new Futures.Distant() {
          @Override
          public void execute(Runnable job) {
            world.timeline.after(world.jobDelay(), () -> work(job));
          }

          @Override
          public Executor wayBack() {
            return outcome -> world.timeline.after(world.jobDelay(), () -> run(outcome));
          }
        };
    var random = world.random.split();
    return new Environment(
        disk,
        socket,
        clock,
        random,
        2,
        workers,
        workers,
        workers,
        workers,
        workers,
        workers,
        workers,
        identity());
  }

  void begin(Node started) {
    node = started;
    var _ = started.stopped().thenAccept(this::giveUp);
  }

  /// The process exits, as one does whose node cannot store its term or state.
  void giveUp(Throwable why) {
    gaveUp = why;
  }

  String name() {
    return machine.name;
  }

  Node node() {
    return requireNonNull(node);
  }

  /// After a crash inside a disk call the node's code runs on to the end of its event. But the
  /// process is dead, and nothing that it sends or answers may be heard.
  boolean isOver() {
    return !equals(machine.life()) || disk.hasCrashed();
  }

  void pause() {
    paused = true;
  }

  void stall() {
    stalled = true;
  }

  void resume() {
    paused = false;
    stalled = false;
    frozen.forEach(event -> world.timeline.after(world.jobDelay(), event));
    frozen.clear();
  }

  /// Calls the node as a client does. The outcome is an event of its own, outside the node.
  <T> void call(
      Function<Node, CompletableFuture<T>> request,
      BiConsumer<@Nullable T, @Nullable Throwable> outcome) {
    run(() -> {
      var _ =
          Futures.attempt(() -> request.apply(node()))
              .whenComplete((value, error) -> {
                if (!isOver()) {
                  Throwable cause = error == null ? null : Futures.cause(error);
                  world.timeline.after(0, () -> outcome.accept(value, cause));
                }
              });
    });
  }

  private void work(Runnable job) {
    if (stalled || paused) {
      frozen.add(() -> work(job));
    } else {
      run(job);
    }
  }

  /// Runs one event of this process, and lets the judges look.
  void run(Runnable event) {
    if (isOver()) {
      return;
    }
    if (paused) {
      frozen.add(() -> run(event));
      return;
    }
    try {
      event.run();
    } catch (Invariant.Broken e) {
      throw e;
    } catch (RuntimeException | AssertionError e) {
      world.bug = e;
    }
    if (disk.hasCrashed()) {
      world.bug = null;
      machine.crash();
    } else {
      judge();
    }
  }

  private void judge() {
    Throwable bug = world.bug;
    if (bug != null) {
      var top = Arrays.stream(bug.getStackTrace()).limit(8).toList();
      throw Invariant.NO_EVENT_THROWS.broken(name() + " threw " + bug + " at " + top);
    }
    if (node != null) {
      world.judges.forEach(judge -> judge.accept(this));
    }
    if (gaveUp != null) {
      Invariant.NO_EVENT_THROWS.require(
          World.isInjected(gaveUp), () -> name() + " stopped with a sound disk: " + gaveUp);
      machine.kill("stops: " + gaveUp.getMessage());
      if (world.calm) {
        // It was already on its way out when the others were started.
        world.timeline.after(0, machine::start);
      }
    }
  }
}
