package shardbook.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The `shardbook` script in a checkout of its own, where `java` and `mvn` only say how they were
/// called.
class LauncherTest {
  @TempDir Path temporary;
  private Path folder;
  private Path checkout;
  private Path jar;

  @BeforeEach
  void layOut() throws IOException {
    folder = temporary.toRealPath();
    checkout = folder.resolve("my checkout");
    jar = checkout.resolve("server/target/shardbook.jar");
    write(checkout.resolve("shardbook"), Files.readString(Path.of("../shardbook")));
    write(checkout.resolve("query/src/main/Query.java"), "");
    write(checkout.resolve("book/SUMMARY.md"), "");
    Files.createSymbolicLink(folder.resolve("link"), Path.of("my checkout/shardbook"));
    for (String version : new String[] {"17", "25"}) {
      write(folder.resolve(version + "/release"), "JAVA_VERSION=\"" + version + ".0.1\"\n");
      write(folder.resolve(version + "/bin/javac"), "");
      script(
          version + "/bin/java",
          "[ \"$1\" = -cp ] && echo /corpus || printf '<%s>' " + version + " \"$@\"");
    }
    script(
        "25/bin/mvn",
        "cd '" + checkout + "' && mkdir -p server/target && touch server/target/shardbook.jar");
  }

  private void script(String name, String body) throws IOException {
    write(folder.resolve(name), "#!/bin/sh\n" + body + "\n");
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private Run launch(String... arguments) throws Exception {
    var command =
        new ProcessBuilder(Stream.concat(Stream.of("./link"), Stream.of(arguments)).toList());
    command.environment().put("JAVA_HOME", folder.resolve("17").toString());
    command.environment().put("PATH", folder.resolve("25/bin") + ":/usr/bin:/bin");
    command.environment().put("SHARDBOOK_JAVA_OPTS", "-Xmx1g *");
    Process process = command.directory(folder.toFile()).start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Run(process.waitFor(), out, err);
  }

  @Test
  void passesOverAnOldJdkAndHandsOnArgumentsUntouched() throws Exception {
    assertThat(launch("search", "two  words", "", "*").out())
        .isEqualTo("<25><-Xmx1g><*><-jar><" + jar + "><search><two  words><><*>");
    assertThat(launch("demo", "--corpus", "english").out()).endsWith("<demo><--corpus></corpus>");
    assertThat(launch("bench", "--quick").out()).endsWith("/tests/target/bench.jar><--quick>");
  }

  @Test
  void aNodeGetsAGoalForPausesThatTheUserCanOverrule() throws Exception {
    assertThat(launch("serve").out()).containsSubsequence("<-XX:MaxGCPauseMillis=15>", "<-Xmx1g>");
  }

  @Test
  void buildsOnlyAMissingOrStaleJarAndRunsNoneAfterAFailure() throws Exception {
    assertThat(launch().err()).startsWith("Building");
    assertThat(launch().err()).isEmpty();
    Files.setLastModifiedTime(jar, FileTime.from(Instant.EPOCH));
    script("25/bin/mvn", "exit 1");
    Run failed = launch();
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.out()).isEmpty();
    assertThat(failed.err()).startsWith("Building").contains("the build failed");
    assertThat(jar).doesNotExist();
  }

  @Test
  void launchersThatStartTogetherBuildOnceAndOutliveADeadOnesLock() throws Exception {
    Files.createDirectories(checkout.resolve("target"));
    Files.createSymbolicLink(checkout.resolve("target/build.lock"), Path.of("99999999"));
    assertThat(launch().err()).startsWith("Building");

    Files.delete(jar);
    script("25/bin/mvn", "sleep 1; touch '" + jar + "'");
    try (var threads = Executors.newFixedThreadPool(2)) {
      var runs = threads.invokeAll(List.<Callable<Run>>of(this::launch, this::launch));
      assertThat(runs).allMatch(run -> run.resultNow().out().contains("<-jar>"));
      assertThat(runs).filteredOn(run -> run.resultNow().err().startsWith("Building")).hasSize(1);
    }
  }

  @Test
  void usesOnlyACacheThatIsNewerThanTheJar() throws Exception {
    launch();
    Path cache = jar.resolveSibling("shardbook.aot");
    write(cache, "");
    Files.setLastModifiedTime(cache, FileTime.from(Instant.now().plusSeconds(60)));
    assertThat(launch().out()).contains("<-XX:AOTCache=" + cache + ">");
    Files.setLastModifiedTime(cache, FileTime.from(Instant.EPOCH));
    assertThat(launch().out()).contains("<-jar>").doesNotContain("AOT");
  }

  @Test
  void itsUnlintedClassesDoNotPassForUpToDate() throws Exception {
    Path sources =
        checkout.resolve(
            "query/target/maven-status/maven-compiler-plugin/compile/default-compile/inputFiles.lst");
    write(sources, "");
    launch();
    assertThat(sources).doesNotExist();
  }
}
