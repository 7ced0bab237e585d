package shardbook.tests.load;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import shardbook.tests.bench.queries.Search;
import shardbook.tests.load.Heats.Lane;
import shardbook.tests.load.Heats.LaneMaker;

/// One whole run: load, check, and then time each task.
final class Contest {
  private static final String BULK = "bulk";
  private static final String WRITE = "write";
  private static final String MIXED = "search-while-indexing";
  private static final int BULK_DOCUMENTS = 1000;
  private static final double HEAP_TOLERANCE = 0.1;

  /// A turn beside indexing is longer, so as to meet a refresh or two.
  private static final int MIXED_TURNS = 2;

  /// Single writes are slow and share little code with bulks, so they need a longer warm-up: a JVM
  /// compiles a method fully only after some thousands of calls.
  private static final int WRITE_WARM_UP_TURNS = 10;

  private final Plan plan;
  private final Material material;
  private final Table table;

  Contest(Plan plan, Material material) {
    this.plan = plan;
    this.material = material;
    table = new Table(plan.servers());
  }

  Table run() throws IOException {
    try (var lineup = Lineup.open(plan.servers(), plan.shards())) {
      var readings = new Readings(material, lineup.indexName());
      List<Reading> chosen = choose(readings.all());
      requireEqualHeaps(lineup);
      load(lineup);
      check(lineup, chosen);
      if (plan.includes(BULK)) {
        raceBulks();
      }
      raceReadings(lineup, chosen);
      if (plan.includes(WRITE)) {
        raceWrites();
      }
      if (plan.includes(MIXED)) {
        raceBesideIndexing(lineup, readings.top(MIXED, Search.Kind.OR));
      }
    }
    return table;
  }

  private List<Reading> choose(List<Reading> all) throws IOException {
    var names = new ArrayList<>(List.of(BULK, WRITE, MIXED));
    all.forEach(reading -> names.add(reading.name()));
    if (names.stream().noneMatch(plan::includes)) {
      throw new IOException("--only matches none of " + names);
    }
    return all.stream().filter(r -> plan.includes(r.name()) && !r.isEmpty()).toList();
  }

  private static void requireEqualHeaps(Lineup lineup) throws IOException {
    long ours = lineup.all().getFirst().heapBytes();
    long theirs = lineup.all().getLast().heapBytes();
    if (Math.abs(ours - theirs) > HEAP_TOLERANCE * theirs) {
      throw new IOException(
          "Give both servers the same heap: they have %d and %d MB"
              .formatted(ours >> 20, theirs >> 20));
    }
  }

  /// Fills the index that is searched. This is the warm-up for bulks, too.
  private void load(Lineup lineup) throws IOException {
    List<Call> bulks = bulks(lineup, 0, material.documents().size());
    for (Contender server : lineup.all()) {
      System.err.println("Loading " + server.uri);
      send(server, bulks, 2);
      if (plan.segments() > 0) {
        server.index.require("POST", "_forcemerge?max_num_segments=" + plan.segments(), null);
      }
      server.index.require("POST", "_flush", null);
      server.awaitMerges();
      server.requireDocuments(material.documents().size());
      table.note(
          "%s: nodes %d, heap %d MB; documents %d, shards %d, segments %d."
              .formatted(
                  server.uri,
                  server.nodeCount(),
                  server.heapBytes() >> 20,
                  material.documents().size(),
                  plan.shards(),
                  server.statistic("segments", "/segments/count")));
    }
  }

  private static void check(Lineup lineup, List<Reading> readings) throws IOException {
    if (lineup.all().size() > 1) {
      for (Reading reading : readings) {
        System.err.println("Checking " + reading.name());
        reading.check(lineup.all().getFirst(), lineup.all().getLast());
      }
    }
  }

  /// The whole corpus into a new index, a part in each round.
  private void raceBulks() throws IOException {
    long documents = material.documents().size();
    int parts = (int) Math.min(plan.rounds(), documents);
    for (int clients : plan.crowds()) {
      System.err.println("Timing bulks, clients: " + clients);
      try (var lineup = Lineup.open(plan.servers(), plan.shards())) {
        for (int part = 0; part < parts; part++) {
          List<Call> bulks =
              bulks(
                  lineup, (int) (documents * part / parts), (int) (documents * (part + 1) / parts));
          for (Contender server : lineup.inOrderOf(part)) {
            table.add(BULK, clients, server.uri, server.time(() -> send(server, bulks, clients)));
            server.awaitMerges();
          }
        }
        for (Contender server : lineup.all()) {
          server.requireDocuments(documents);
        }
      }
    }
  }

  private List<Call> bulks(Lineup lineup, int first, int end) {
    return IntStream.iterate(first, id -> id < end, id -> id + BULK_DOCUMENTS)
        .mapToObj(id -> material.bulk(id, Math.min(end, id + BULK_DOCUMENTS)))
        .map(lines -> Call.bulk(lineup.indexName(), lines))
        .toList();
  }

  /// Ends with a refresh, so that no server gains by leaving its work for later.
  private static long[] send(Contender server, List<Call> bulks, int clients) throws IOException {
    List<Script> scripts = Collections.nCopies(clients, Script.of(bulks.iterator()));
    long[] latencies = server.clients.run(scripts, Clients.NO_LIMIT);
    server.index.refresh();
    return latencies;
  }

  private void raceWrites() throws IOException {
    try (var lineup = Lineup.open(plan.servers(), plan.shards())) {
      var writers = new HashMap<Contender, Writer>();
      for (Contender server : lineup.all()) {
        var writer = new Writer(lineup.indexName());
        writers.put(server, writer);
        Lane crowded = lane(server, Collections.nCopies(Collections.max(plan.crowds()), writer));
        for (int turn = 0; turn < WRITE_WARM_UP_TURNS * plan.warmUps(); turn++) {
          crowded.takeTurn();
        }
      }
      LaneMaker writing =
          (server, clients) ->
              lane(server, Collections.nCopies(clients, requireNonNull(writers.get(server))));
      new Heats(plan, lineup).add(WRITE, writing).race(table);
      for (var entry : writers.entrySet()) {
        entry.getKey().requireDocuments(entry.getValue().written);
      }
    }
  }

  private final class Writer implements Script {
    private final String path;
    private int written;

    Writer(String indexName) {
      path = "/" + indexName + "/_doc/";
    }

    @Override
    public Call next() {
      int id = written++;
      return Call.of("PUT", path + id, material.document(id), "\"result\":\"created\"");
    }
  }

  private void raceReadings(Lineup lineup, List<Reading> readings) throws IOException {
    var heats = new Heats(plan, lineup);
    var begun = new ArrayList<Script>();
    for (Reading reading : readings) {
      LaneMaker asking =
          (server, clients) -> {
            List<Script> scripts = reading.scripts(server, clients);
            begun.addAll(scripts);
            return lane(server, scripts);
          };
      heats.add(reading.name(), asking);
    }
    heats.race(table);
    for (Script script : begun) {
      script.end();
    }
  }

  /// Comes last, since it changes the index that the others read.
  private void raceBesideIndexing(Lineup lineup, Reading reading) throws IOException {
    if (reading.isEmpty()) {
      return;
    }
    var feeders = new HashMap<Contender, Feeder>();
    Duration length = plan.turn().multipliedBy(MIXED_TURNS);
    for (Contender server : lineup.all()) {
      server.refreshEverySecond();
    }
    LaneMaker mixing =
        (server, clients) -> {
          Feeder feeder =
              feeders.computeIfAbsent(
                  server, _ -> new Feeder(material, lineup.indexName(), server));
          List<Script> scripts = reading.scripts(server, clients);
          return () -> feeder.timeBeside(scripts, length);
        };
    new Heats(plan, lineup).add(MIXED, mixing).race(table);
    for (var entry : feeders.entrySet()) {
      entry.getKey().requireDocuments(entry.getValue().documents());
    }
  }

  private Lane lane(Contender server, List<Script> scripts) {
    return () -> server.time(() -> server.clients.run(scripts, plan.turn()));
  }
}
