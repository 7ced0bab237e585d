package shardbook.tests.load;

import java.util.Arrays;
import java.util.List;

/// What one server did while it had the machine.
///
/// @param latencies the nanoseconds that each request took
/// @param busyNanos the processor time that the server's processes used meanwhile
/// @param processorNanos the same, until they were quiet again
record Turn(long[] latencies, long elapsedNanos, long busyNanos, long processorNanos) {
  static Turn sum(List<Turn> turns) {
    return new Turn(
        turns.stream().flatMapToLong(turn -> Arrays.stream(turn.latencies)).toArray(),
        turns.stream().mapToLong(Turn::elapsedNanos).sum(),
        turns.stream().mapToLong(Turn::busyNanos).sum(),
        turns.stream().mapToLong(Turn::processorNanos).sum());
  }

  double perSecond() {
    return latencies.length * 1e9 / elapsedNanos;
  }

  /// The least time within which this share of the requests was answered.
  double millis(double share) {
    long[] sorted = Arrays.stream(latencies).sorted().toArray();
    return sorted[(int) Math.ceil(share * sorted.length) - 1] / 1e6;
  }

  double coresBusy() {
    return (double) busyNanos / elapsedNanos;
  }

  double processorMillis() {
    return processorNanos / 1e6 / latencies.length;
  }
}
