package shardbook.index.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static shardbook.index.shard.Rig.index;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import shardbook.index.merge.Throttle;
import shardbook.translog.disk.RealDisk;

/// An open shard of two segments. The files are real, as only then does a mapping show a change.
abstract class OnRealFiles {
  @TempDir Path directory;

  final Rig rig = new Rig();
  final ShardServices services =
      new ShardServices(
          new RealDisk(),
          rig.nanos::get,
          new Random(1),
          rig.background::add,
          rig.merges::add,
          new IndexingMemory(1 << 26),
          new Throttle(rig.nanos::get));

  @BeforeEach
  void writeTwoSegments() {
    rig.shard = Shard.open(directory, rig.schema, services);
    for (String batch : new String[] {"a", "b"}) {
      rig.write(
          IntStream.range(0, 2000).mapToObj(n -> index(batch + n, "{'n':" + n + "}")).toList());
      rig.shard.refresh();
    }
  }

  @AfterEach
  void close() {
    rig.shard.close();
    assertThat(services.patrols()).hasValue(0);
  }

  /// A negative offset counts from the end.
  void flip(String name, long offset) throws IOException {
    try (var file = open(name)) {
      long at = Math.floorMod(offset, file.length());
      file.seek(at);
      int old = file.read();
      file.seek(at);
      file.write(~old);
    }
  }

  /// After this, the next read looks at the files' stamps again.
  void passAMillisecond() {
    rig.nanos.addAndGet(1_000_000);
  }

  RandomAccessFile open(String name) throws IOException {
    return new RandomAccessFile(directory.resolve(name).toFile(), "rw");
  }
}
