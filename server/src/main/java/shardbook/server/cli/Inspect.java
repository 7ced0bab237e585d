package shardbook.server.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import shardbook.cluster.shard.Annexes;
import shardbook.cluster.shard.DataDirectory;
import shardbook.cluster.state.StateStore;
import shardbook.index.shard.CommitPoint;
import shardbook.translog.Generation;
import shardbook.translog.disk.Disk;
import shardbook.translog.disk.RealDisk;

@Command(name = "inspect", description = "Explains and verifies the files of a stopped node.")
final class Inspect extends Subcommand {
  @Parameters(
      paramLabel = "PATH",
      description = "A data, shard or translog folder, or any one file in them.")
  private Path path = Path.of("");

  @Override
  int run(Terminal terminal) throws IOException {
    var disk = new RealDisk();
    var report = new Report(terminal);
    if (!Files.exists(path)) {
      terminal.warn("shardbook: " + path + " does not exist");
      return 2;
    }
    boolean known = disk.isDirectory(path) ? folder(disk, report) : file(disk, report);
    if (!known) {
      terminal.warn(
          "shardbook: " + path + " is not a data, shard or translog folder, or a file of one");
      return 2;
    }
    return report.conclude() ? 0 : 1;
  }

  /// A folder is known by any of its usual entries, because the others may be what is missing.
  private boolean folder(Disk disk, Report report) throws IOException {
    var folders = new FolderInspector(disk, report);
    List<String> names = disk.list(path);
    if (names.contains(Annexes.ANNEX_FILE)) {
      folders.annex(path);
    } else if (names.contains(StateStore.FILE) || names.contains("node.lock")) {
      folders.dataDirectory(path);
    } else if (names.contains(CommitPoint.FILE) || names.contains("write.lock")) {
      folders.shard(path);
    } else if (names.stream().anyMatch(Generation::isFileName)) {
      new FileInspector(disk, report).translogFolder(path);
    } else {
      return false;
    }
    return true;
  }

  private boolean file(Disk disk, Report report) {
    var files = new FileInspector(disk, report);
    var folders = new FolderInspector(disk, report);
    switch (String.valueOf(path.getFileName())) {
      case CommitPoint.FILE -> files.commit(Disk.parentOf(path));
      case StateStore.FILE -> folders.state(Disk.parentOf(path));
      case StateStore.TERM_FILE -> folders.term(Disk.parentOf(path));
      case DataDirectory.NODE_FILE -> folders.nodeId(Disk.parentOf(path));
      case String name when name.endsWith(".seg") -> files.segment(path);
      case String name when name.endsWith(".del") -> files.deletions(path);
      case String name when name.endsWith(".log") -> files.translogFile(path);
      default -> {
        return false;
      }
    }
    return true;
  }
}
