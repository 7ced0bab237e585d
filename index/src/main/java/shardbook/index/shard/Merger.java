package shardbook.index.shard;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import shardbook.index.merge.Merge;
import shardbook.segment.CorruptSegmentException;
import shardbook.segment.DocMap;
import shardbook.segment.SegmentMerger;
import shardbook.translog.disk.CorruptFileException;
import shardbook.translog.disk.Disk;

/// Carries out one merge. Writes and searches go on meanwhile, against the old segments.
record Merger(SegmentList segments, SegmentStore store) {
  void merge(Merge merge) throws IOException {
    try (SegmentSet sources = pinSources(merge)) {
      if (sources.members().isEmpty()) {
        return;
      }
      var docMap = new AtomicReference<DocMap>();
      Disk.Content content = out -> docMap.set(SegmentMerger.merge(sources.segments(), out));
      try (SegmentFile merged = store.writeMerged(content, (long) merge.liveBytes())) {
        segments.replace(sources.members(), merged, requireNonNull(docMap.get()));
      } catch (CorruptSegmentException e) {
        throw new CorruptFileException(
            store.directory(), "in one of segments " + merge.generations() + ", " + e.getMessage());
      }
    }
  }

  /// Pins the sources alone, so that a long merge keeps no other file on disk. Some may have lost
  /// their last document since they were chosen, and be gone.
  private SegmentSet pinSources(Merge merge) {
    List<Long> chosen = merge.generations();
    try (SegmentSet all = segments.pinWritten()) {
      var sources = all.members().stream().filter(m -> chosen.contains(m.generation())).toList();
      return all.with(sources, all.seqNo(), all.mapping());
    }
  }
}
