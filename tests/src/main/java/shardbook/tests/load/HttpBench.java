package shardbook.tests.load;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import shardbook.tests.bench.Inputs;
import shardbook.tests.bench.queries.QuerySet;
import shardbook.tests.remote.RemoteIndex;

/// The command line of `shardbook bench-http`.
@Command(
    name = "shardbook bench-http",
    description = "Times two servers over HTTP, after checking that they answer alike.",
    sortOptions = false)
public final class HttpBench implements Callable<Integer> {
  @Parameters(
      arity = "0..2",
      paramLabel = "URL",
      description = "Shardbook, then its peer, both on loopback. One alone is only timed.")
  List<URI> servers = List.of();

  @Option(
      names = "--start",
      paramLabel = "one|three",
      split = ",",
      description = "Start Shardbook with so many nodes, in place of a URL: --start three,one.")
  List<OwnServers.Size> started = List.of();

  @Mixin Inputs inputs = new Inputs();

  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description = "Run the tasks with a match in their name, such as 'bulk|agg'.")
  Pattern only = Pattern.compile("");

  @Option(names = "--clients", paramLabel = "N", split = ",", description = "Default: 1,16.")
  List<Integer> crowds = List.of(1, 16);

  @Option(names = "--shards", paramLabel = "N", description = "Default: 1.")
  int shards = 1;

  @Option(
      names = "--segments",
      paramLabel = "N",
      description = "Merge each shard down to so many. Default: as loading leaves it.")
  int segments;

  @Option(names = "--warm-ups", paramLabel = "N", description = "Untimed rounds. Default: 2.")
  int warmUps = 2;

  @Option(names = "--rounds", paramLabel = "N", description = "Timed rounds. Default: 3.")
  int rounds = 3;

  @Option(
      names = "--turn",
      paramLabel = "MILLIS",
      description = "How long a server works at one row in one round. Default: 700.")
  int turnMillis = 700;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @SuppressWarnings("NullAway.Init")
  @Spec
  CommandSpec command;

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    return new CommandLine(new HttpBench()).setCaseInsensitiveEnumValuesAllowed(true);
  }

  @Override
  public Integer call() throws InterruptedException {
    checkOptions();
    try (var own = new OwnServers()) {
      QuerySet given = inputs.queries();
      Material material = Material.read(inputs.corpus(), given);
      var all = new ArrayList<URI>();
      for (OwnServers.Size size : started) {
        all.add(own.start(size));
      }
      all.addAll(servers);
      command.commandLine().getOut().println(new Contest(plan(all), material).run().markdown());
      return CommandLine.ExitCode.OK;
    } catch (IOException e) {
      command.commandLine().getErr().println(e.getMessage());
      return CommandLine.ExitCode.SOFTWARE;
    }
  }

  private void checkOptions() {
    int count = started.size() + servers.size();
    require(count == 1 || count == 2, "Name one server or two, by URL or with --start");
    require(
        servers.stream().allMatch(s -> RemoteIndex.isLoopback(s) && "http".equals(s.getScheme())),
        "A URL must be a loopback one, such as http://127.0.0.1:9200");
    require(Set.copyOf(servers).size() == servers.size(), "The two URLs are the same");
    require(
        shards > 0 && rounds > 0 && turnMillis > 0 && crowds.stream().allMatch(n -> n > 0),
        "--clients, --shards, --rounds and --turn must be at least 1");
    require(segments >= 0 && warmUps >= 0, "--segments and --warm-ups cannot be negative");
  }

  private Plan plan(List<URI> all) {
    Duration turn = Duration.ofMillis(turnMillis);
    return new Plan(
        all, only, crowds.stream().distinct().toList(), shards, segments, warmUps, rounds, turn);
  }

  private void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new ParameterException(command.commandLine(), otherwise);
    }
  }
}
