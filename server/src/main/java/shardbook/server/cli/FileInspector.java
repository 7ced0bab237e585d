package shardbook.server.cli;

import static shardbook.server.cli.Terminal.count;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import shardbook.index.shard.CommitPoint;
import shardbook.index.shard.LoggedWrite;
import shardbook.segment.Deletions;
import shardbook.segment.Part;
import shardbook.segment.Segment;
import shardbook.translog.Generation;
import shardbook.translog.Header;
import shardbook.translog.LogEntry;
import shardbook.translog.Replay;
import shardbook.translog.Survey;
import shardbook.translog.disk.Disk;

/// Verifies and explains the files of a shard, each by itself.
record FileInspector(Disk disk, Report report) {
  private static final int MOST_LISTED = 20;

  /// What is known of a segment once its file is closed.
  record SegmentSummary(int documents, long bytes, int checksum, List<Part> parts) {
    String describe() {
      return "%s, %s, checksum %08x"
          .formatted(count(documents, "document"), count(bytes, "byte"), checksum);
    }
  }

  Optional<SegmentSummary> readSegment(Path file) {
    return report.check(
        file.getFileName(),
        () -> {
          try (Disk.Mapped mapped = disk.map(file)) {
            Segment segment = Segment.open(mapped.bytes());
            return new SegmentSummary(
                segment.docCount(), segment.sizeInBytes(), segment.checksum(), segment.parts());
          }
        });
  }

  Optional<Deletions> readDeletions(Path file) {
    return report.check(file.getFileName(), () -> Deletions.fromBytes(disk.read(file)));
  }

  Optional<CommitPoint> readCommit(Path shard) {
    return report.check(CommitPoint.FILE, () -> CommitPoint.read(disk, shard));
  }

  void segment(Path file) {
    readSegment(file)
        .ifPresent(segment ->
            report.section(
                file.getFileName() + ": " + segment.describe(),
                () -> segment.parts.forEach(this::part)));
  }

  private void part(Part part) {
    report.line(
        String.format(Locale.ROOT, "%,13d bytes  %-12s %s", part.bytes(), part.kind(), part.field())
            .stripTrailing());
  }

  void deletions(Path file) {
    readDeletions(file)
        .ifPresent(deletions -> {
          String first =
              deletions.toBitmap().stream()
                  .limit(MOST_LISTED)
                  .mapToObj(Integer::toString)
                  .collect(
                      Collectors.joining(" ", "", deletions.count() > MOST_LISTED ? " ..." : ""));
          report.line(
              "%s: %s: %s"
                  .formatted(
                      file.getFileName(), count(deletions.count(), "deleted document"), first));
        });
  }

  void commit(Path shard) {
    readCommit(shard)
        .ifPresent(commit ->
            report.section(describe(commit), () -> commit.segments().forEach(this::entry)));
  }

  static String describe(CommitPoint commit) {
    return "commit: %s, up to operation %d of log %s"
        .formatted(count(commit.segments().size(), "segment"), commit.seqNo(), commit.logId());
  }

  private void entry(CommitPoint.Entry entry) {
    var named = new SegmentSummary(entry.docCount(), entry.bytes(), entry.checksum(), List.of());
    report.line(
        "%s: %s, %d deleted".formatted(entry.fileName(), named.describe(), entry.deletedCount()));
  }

  void translogFolder(Path folder) {
    report.check("translog", () -> Survey.ofDirectory(disk, folder)).ifPresent(this::survey);
  }

  void translogFile(Path file) {
    Optional<Survey> survey = report.check(file.getFileName(), () -> Survey.ofFile(disk, file));
    survey.ifPresent(this::survey);
    survey
        .flatMap(found -> report.check(file.getFileName(), () -> firstOperations(found)))
        .ifPresent(lines -> report.section("operations:", () -> lines.forEach(report::line)));
  }

  void survey(Survey survey) {
    report.section(
        "translog " + survey.newest().header().log(),
        () -> {
          survey.generations().forEach(this::generation);
          Survey.Tail tail = survey.tail();
          if (tail.intactBytes() > 0) {
            report.line(
                "past the synced mark: %s of intact records, up to operation %d"
                    .formatted(count(tail.intactBytes(), "byte"), tail.lastSeqNo()));
          }
          if (tail.tornBytes() > 0) {
            report.line(
                "torn tail: "
                    + count(tail.tornBytes(), "byte")
                    + " that a crash left, and a start drops");
          }
        });
  }

  private void generation(Generation generation) {
    Header header = generation.header();
    String records =
        generation.recordBytes() == 0
            ? "no synced records"
            : "synced operations %d to %d in %s"
                .formatted(
                    header.previousSeqNo() + 1,
                    generation.lastSeqNo(),
                    count(generation.recordBytes(), "byte"));
    report.line(
        "%s: term %d, %s".formatted(generation.file().getFileName(), header.term(), records));
  }

  private List<String> firstOperations(Survey survey) throws IOException {
    var lines = new ArrayList<String>();
    try (Replay replay = survey.replay(disk)) {
      for (LogEntry entry = replay.next(); entry != null; entry = replay.next()) {
        if (lines.size() == MOST_LISTED) {
          lines.add("...");
          break;
        }
        lines.add(
            "%d: %s, term %d"
                .formatted(entry.seqNo(), describe(LoggedWrite.decode(entry)), entry.term()));
      }
    }
    return lines;
  }

  /// The no-op that begins a primary's term is logged as the delete of no id.
  static String describe(LoggedWrite write) {
    String verb = write.source() == null ? "delete" : "index";
    return write.id().isEmpty()
        ? "no-op"
        : "%s [%s], version %d".formatted(verb, write.id(), write.version());
  }
}
