package shardbook.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static shardbook.cluster.Fixtures.put;
import static shardbook.cluster.Fixtures.upsert;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import shardbook.cluster.loop.Environment;
import shardbook.cluster.write.WriteOptions;
import shardbook.index.shard.Condition;
import shardbook.index.shard.Write;
import shardbook.index.shard.WriteResult;
import shardbook.translog.disk.SimulatedDisk;

class BriefJobsProperties {
  private static final List<String> IDS = List.of("a", "b", "c");

  /// Small and large writes that meet on a few ids, and bring new fields and bad values.
  @Provide
  Arbitrary<List<List<Write>>> bulks() {
    Arbitrary<String> sources =
        Arbitraries.of(
            "{}", "{'n':1}", "{'n':'x'}", "{'m':2}", "{'t':'" + "w ".repeat(5000) + "'}");
    Arbitrary<Write> writes =
        Combinators.combine(Arbitraries.of(IDS), sources, Arbitraries.integers().between(0, 3))
            .as((id, json, kind) ->
                switch (kind) {
                  case 0 -> put(id, json);
                  case 1 -> put(id, json, Condition.ABSENT);
                  case 2 -> upsert(id, json);
                  default -> new Write.Delete(id, Condition.NONE);
                });
    return writes.list().ofMinSize(1).ofMaxSize(3).list().ofMaxSize(12);
  }

  @Property(tries = 25)
  void theShortcutChangesNoAnswer(@ForAll("bulks") List<List<Write>> bulks) throws IOException {
    var taken = new AtomicInteger();
    Executor atOnce =
        job -> {
          taken.incrementAndGet();
          job.run();
        };
    assertThat(answers(bulks, _ -> atOnce)).isEqualTo(answers(bulks, workers -> workers));
    assertThat(taken).hasPositiveValue();
  }

  /// All the bulks are under way at once.
  private static List<Object> answers(List<List<Write>> bulks, UnaryOperator<Executor> shortcut)
      throws IOException {
    var settings = Fixtures.settings("{}").with("path.data", Client.DATA.toString());
    var answers = new ArrayList<Object>();
    try (var client =
        new Client(Node.start(settings, new SimulatedDisk(1), real -> with(shortcut, real)))) {
      client.create("books", "{}");
      var sent = bulks.stream().map(b -> client.send("books", b, WriteOptions.DEFAULT)).toList();
      sent.stream()
          .flatMap(replies -> Client.await(replies).stream())
          .map(Client::resultOf)
          .forEach(result -> answers.add(comparable(result)));
      for (String id : IDS) {
        answers.add(client.get("books", id).map(d -> List.of(d.version(), Fixtures.source(d))));
      }
    }
    return answers;
  }

  private static Object comparable(WriteResult result) {
    return switch (result) {
      case WriteResult.Done done -> List.of(done.outcome(), done.version());
      case WriteResult.Refused refused -> refused.cause().toString();
      default -> result;
    };
  }

  private static Environment with(UnaryOperator<Executor> shortcut, Environment real) {
    return new Environment(
        real.disk(),
        real.wire(),
        real.clock(),
        real.random(),
        real.cores(),
        real.state(),
        real.writes(),
        real.reads(),
        real.overdue(),
        real.maintenance(),
        real.background(),
        real.merges(),
        shortcut);
  }
}
