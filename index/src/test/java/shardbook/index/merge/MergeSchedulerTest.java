package shardbook.index.merge;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import shardbook.index.settings.Settings;

class MergeSchedulerTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void segmentsMayVanishBetweenAnyTwoLooks(int looksBefore) {
    var backlog = LongStream.range(0, 100).mapToObj(n -> new SegmentSize(n, 100, 1, 0)).toList();
    var looks = new AtomicInteger();
    var started = new ArrayList<Runnable>();
    var scheduler =
        new MergeScheduler(
            () -> looks.getAndIncrement() < looksBefore ? backlog : List.of(),
            _ -> {},
            started::add,
            () -> 0,
            TieredPolicy.of(Settings.EMPTY),
            1);
    scheduler.schedule();
    assertThat(started).hasSize(scheduler.stats().running());
  }
}
