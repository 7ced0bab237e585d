package shardbook.tests.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import shardbook.server.embedded.Embedded;

class HttpBenchTest {
  private final StringWriter printed = new StringWriter();

  @Test
  @Tag("slow")
  void everyTaskGetsARowForEachCrowd(@TempDir Path folder) throws IOException {
    Path corpus = corpus(folder);
    try (var ours = Embedded.start();
        var theirs = Embedded.start()) {
      int status =
          run(
              ours.uri().toString(),
              theirs.uri().toString(),
              "--corpus=" + corpus,
              "--clients=1,3",
              "--warm-ups=0",
              "--rounds=2",
              "--turn=10");
      assertThat(status).as(printed.toString()).isZero();
    }
    assertThat(printed.toString().lines().filter(line -> line.contains("x**"))).hasSize(20 * 2 + 1);
    assertThat(printed.toString()).contains("| scroll | 3 |", "documents 1200");
  }

  @Test
  @Tag("slow")
  void itStartsThreeNodesAndOne(@TempDir Path folder) throws IOException {
    String options = "--start=three,one --shards=3 --only=^or --warm-ups=0 --rounds=1 --turn=100";
    Stream<String> all =
        Stream.concat(Stream.of(options.split(" ")), Stream.of("--corpus=" + corpus(folder)));
    assertThat(run(all.toArray(String[]::new))).as(printed.toString()).isZero();
    assertThat(printed.toString()).contains("| or | 16 |", "nodes 3", "nodes 1");
    assertThat(ProcessHandle.current().children())
        .noneMatch(child -> child.info().commandLine().orElse("").contains("shardbook-race-"));
  }

  private static Path corpus(Path folder) throws IOException {
    var random = new Random(1);
    Stream<String> texts =
        Stream.generate(
            () -> random.ints(6, 0, 4).mapToObj(i -> "w" + i).collect(Collectors.joining(" ")));
    Stream<String> lines = texts.limit(1200).map(text -> "{\"text\": \"" + text + "\"}");
    return Files.write(folder.resolve("corpus.jsonl"), lines.toList());
  }

  @Test
  void aUrlMustBeALoopbackOne() {
    assertThat(run("file:/nowhere")).isEqualTo(CommandLine.ExitCode.USAGE);
    assertThat(printed.toString()).contains("must be a loopback one");
  }

  private int run(String... arguments) {
    var out = new PrintWriter(printed, true);
    return HttpBench.commandLine().setOut(out).setErr(out).execute(arguments);
  }
}
