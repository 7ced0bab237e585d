package shardbook.index.shard;

import shardbook.segment.Segment;

/// A segment mapped from its file. When the last pin goes it is unmapped and the file deleted.
record SegmentFile(long generation, Seal seal, Pins pins) implements AutoCloseable {
  Segment segment() {
    return seal.segment();
  }

  @Override
  public void close() {
    pins.unpin();
  }
}
