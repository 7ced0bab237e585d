package shardbook.tests.crash;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import shardbook.tests.processes.NodeProcess;

/// What a node holds that it could leak. It is read from Linux's `/proc` where possible, so that
/// the node is not its own witness.
enum Footprint {
  HEAP("Heap after a full collection, MB", 1),
  RESIDENT("Resident memory, MB", 16),
  CODE("Compiled code, MB", 2),
  METASPACE("Classes and their metadata, MB", 2),
  MALLOC_USED("Taken by malloc and in use, MB", 4),
  MALLOC_FREE("Freed, but kept by malloc, MB", 16),
  MAPPED("Mapped segments, MB", 2),
  FILES("Open files and sockets", 8),
  THREADS("Threads", 4),
  DISK("Disk, MB", 4);

  /// The heap is resident from the start, so that a rise is outside it, and no collection leaves
  /// garbage in place.
  static final List<String> JVM =
      Stream.concat(
              NodeProcess.SMALL_JVM.stream(),
              Stream.of(
                  "-Xms256m",
                  "-XX:+AlwaysPreTouch",
                  "-XX:MarkSweepAlwaysCompactCount=1",
                  "-XX:NativeMemoryTracking=summary"))
          .toList();

  private static final double MB = 1 << 20;

  final String title;

  /// How much it may rise by the luck of the moment: a merge just done, or one not yet due.
  final double slack;

  Footprint(String title, double slack) {
    this.title = title;
    this.slack = slack;
  }

  static Map<Footprint, Double> of(NodeProcess node, Path data)
      throws IOException, InterruptedException {
    Path process = Path.of("/proc/" + node.pid());
    var all = new EnumMap<Footprint, Double>(Footprint.class);
    all.put(HEAP, liveHeap(node) / MB);
    all.put(RESIDENT, status(process, "VmRSS:") * 1024 / MB);
    String tracked = jcmd(node, "VM.native_memory", "scale=KB");
    all.put(CODE, last(tracked, "Code \\(reserved=\\d+KB, committed=") * 1024 / MB);
    all.put(METASPACE, last(tracked, "Metaspace \\(reserved=\\d+KB, committed=") * 1024 / MB);
    // Netty's buffers may escape the JVM's tracking, but not glibc's, whose totals come last.
    String malloc = jcmd(node, "System.native_heap_info");
    long free = total(malloc, "fast") + total(malloc, "rest");
    long taken = last(malloc, "<system type=\"current\" size=\"") + total(malloc, "mmap");
    all.put(MALLOC_USED, (taken - free) / MB);
    all.put(MALLOC_FREE, free / MB);
    Files.writeString(data.resolveSibling("memory.log"), tracked, CREATE, APPEND);
    all.put(MAPPED, mapped(process, data) / MB);
    all.put(FILES, (double) process.resolve("fd").toFile().list().length);
    all.put(THREADS, (double) status(process, "Threads:"));
    all.put(DISK, size(data.toFile()) / MB);
    return all;
  }

  private static long liveHeap(NodeProcess node) throws IOException, InterruptedException {
    // The caches take hours to reach their limits, and until then would pass for a leak.
    node.call("POST", "/_cache/clear", "");
    jcmd(node, "GC.run");
    var stats = node.call("GET", "/_nodes/_local/stats/jvm", "");
    return stats.findValue("heap_used_in_bytes").asLong();
  }

  private static String jcmd(NodeProcess node, String... arguments)
      throws IOException, InterruptedException {
    var command = new ArrayList<>(List.of(arguments));
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    command.addAll(0, List.of(jcmd.toString(), Long.toString(node.pid())));
    Process process = new ProcessBuilder(command).start();
    String report = process.inputReader().readAllAsString();
    assertThat(process.waitFor()).as(report).isZero();
    return report;
  }

  private static long total(String malloc, String type) {
    return last(malloc, "<total type=\"" + type + "\" count=\"\\d+\" size=\"");
  }

  /// The number that follows the last match of a pattern.
  private static long last(String report, String before) {
    var matches = Pattern.compile(before + "(\\d+)").matcher(report).results().toList();
    return Long.parseLong(matches.getLast().group(1));
  }

  private static long status(Path process, String key) throws IOException {
    return Files.readAllLines(process.resolve("status")).stream()
        .filter(line -> line.startsWith(key))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .findFirst()
        .orElseThrow();
  }

  /// A file that is deleted but still mapped counts too.
  private static long mapped(Path process, Path data) throws IOException {
    return Files.readAllLines(process.resolve("maps")).stream()
        .filter(line -> line.contains(data.toString()))
        .map(line -> line.split("[- ]", 3))
        .mapToLong(range -> Long.parseLong(range[1], 16) - Long.parseLong(range[0], 16))
        .sum();
  }

  /// [File] takes one that a merge deletes meanwhile for empty, where [Files] would throw.
  private static long size(File file) {
    File[] children = file.listFiles();
    return children == null
        ? file.length()
        : Arrays.stream(children).mapToLong(Footprint::size).sum();
  }
}
