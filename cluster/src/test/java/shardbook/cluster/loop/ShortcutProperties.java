package shardbook.cluster.loop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ShortcutProperties {
  private static final long SLOW = Shortcut.SLOW.toNanos();

  @Property
  void everyJobRunsOnceAndSlowOnesTakeATenthOfTheCallersTime(
      @ForAll List<@IntRange(max = 3_000_000) Integer> costs,
      @ForAll @IntRange(max = 8_000_000) int pause,
      @ForAll int origin) {
    var now = new AtomicLong(origin);
    var queued = new ArrayList<Runnable>();
    var ran = new ArrayList<Integer>();
    Executor shortcut = new Shortcut(now::get).around(queued::add);
    long heldUp = 0;
    for (int i = 0; i < costs.size(); i++) {
      int job = i;
      long before = now.addAndGet(pause);
      shortcut.execute(() -> {
        ran.add(job);
        now.addAndGet(costs.get(job));
      });
      if (now.get() - before > SLOW) {
        assertThat(10 * heldUp).isLessThanOrEqualTo(before - origin);
        heldUp += now.get() - before;
      }
    }
    queued.forEach(Runnable::run);
    assertThat(ran)
        .containsExactlyInAnyOrderElementsOf(IntStream.range(0, costs.size()).boxed().toList());
  }

  @Example
  void itOpensAgainAfterItsRest() {
    var now = new AtomicLong();
    var queued = new ArrayList<Runnable>();
    Executor shortcut = new Shortcut(now::get).around(queued::add);
    shortcut.execute(() -> now.addAndGet(SLOW));
    shortcut.execute(() -> now.addAndGet(2 * SLOW));
    assertThat(queued).isEmpty();
    shortcut.execute(() -> {});
    assertThat(queued).hasSize(1);
    now.addAndGet(18 * SLOW);
    shortcut.execute(() -> {});
    assertThat(queued).hasSize(1);
  }
}
