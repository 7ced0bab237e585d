package shardbook.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.BeforeContainer;
import shardbook.cluster.codec.Codec;
import shardbook.cluster.election.Message.Publish;
import shardbook.cluster.shard.Message;
import shardbook.cluster.state.Change;
import shardbook.cluster.write.Forward;
import shardbook.query.Aggregates;
import shardbook.query.Aggregation;
import shardbook.query.Query;
import shardbook.query.SearchRequest;
import shardbook.query.Sort;
import shardbook.translog.disk.SimulatedDisk;

/// Every message that a node takes, and every reply: those of elections, writes, recovery and
/// reads. A running node names them, so a new one is tested without being listed here.
class MessageProperties {
  private static final Codec CODEC = Adapters.codec();

  /// These lie so deep in a message that they would seldom get far from their leaves.
  private static final List<Type> TREES = List.of(Query.class, Aggregation.class, Aggregates.class);

  private static List<Type> types;

  @BeforeContainer
  static void askANode() throws IOException {
    try (Client client = Client.start(new SimulatedDisk(0))) {
      types =
          Stream.concat(client.node().network().types().stream(), TREES.stream())
              .distinct()
              .toList();
    }
  }

  @Property(tries = 150)
  void everyMessageArrivesAsItWasSent(@ForAll long seed) {
    var maker = new MessageMaker(new Random(seed), new HashSet<>());
    for (Type type : types) {
      Object sent = maker.make(type);
      assertSame(CODEC.decodeOrNull(type, CODEC.encode(type, sent)), sent);
    }
  }

  /// A frame's checksum keeps such bytes out. This is the second line of defence.
  @Property(tries = 100)
  void aMutatedMessageIsRefusedOrReadAtLittleCost(@ForAll long seed) {
    var random = new Random(seed);
    for (Type type : types) {
      byte[] sound = CODEC.encode(type, new MessageMaker(random, new HashSet<>()).make(type));
      for (int i = 0; i < 2 * Mutation.EFFORT; i++) {
        byte[] mutated = Mutation.of(sound, random);
        long before = Mutation.allocated();
        Throwable error = catchThrowable(() -> CODEC.decodeOrNull(type, mutated));
        // The constant is for the classes and formats that a first use loads.
        assertThat(Mutation.allocated() - before).isLessThan((16 << 20) + 500L * mutated.length);
        if (error != null) {
          assertThat(error).isInstanceOf(IllegalArgumentException.class);
        }
      }
    }
  }

  @Example
  void everyKindOfEveryFamilyIsMade() {
    var maker = new MessageMaker(new Random(1), new HashSet<>());
    for (int i = 0; i < 200; i++) {
      types.forEach(maker::make);
    }
    assertThat(maker.met())
        .contains(Forward.class, Message.Install.class, Publish.class, Change.class, Sort.class)
        .allSatisfy(type -> assertThat(maker.met()).containsAll(Codec.kindsOf(type)));
  }

  @Example
  void theDeepestQueryThatIsAllowedArrives() {
    Query query = Query.matchAll();
    for (int depth = 1; depth < Query.MAX_DEPTH; depth++) {
      query = Query.and(query);
    }
    SearchRequest sent = SearchRequest.of(query);
    assertThat(CODEC.decode(SearchRequest.class, CODEC.encode(SearchRequest.class, sent)))
        .isEqualTo(sent);
  }

  /// Unlike `equals`, it looks into arrays and minds the order of maps.
  private static void assertSame(Object got, Object sent) {
    switch (sent) {
      case Record _ -> {
        assertThat(got).isExactlyInstanceOf(sent.getClass());
        assertSame(components(got), components(sent));
      }
      case Set<?> set when set.stream().allMatch(Enum.class::isInstance) ->
          assertThat(got).isEqualTo(set);
      case Collection<?> items -> {
        Iterator<?> others = ((Collection<?>) got).iterator();
        items.forEach(item -> assertSame(others.next(), item));
        assertThat(others.hasNext()).isFalse();
      }
      case Map<?, ?> map -> {
        assertSame(((Map<?, ?>) got).keySet(), map.keySet());
        assertSame(((Map<?, ?>) got).values(), map.values());
      }
      case Optional<?> value -> assertSame(((Optional<?>) got).orElse(null), value.orElse(null));
      case Throwable error -> assertThat(got).hasToString(error.toString());
      case null, default -> assertThat(got).isEqualTo(sent);
    }
  }

  private static List<Object> components(Object data) {
    var values = new ArrayList<Object>();
    for (var component : data.getClass().getRecordComponents()) {
      try {
        component.getAccessor().setAccessible(true);
        values.add(component.getAccessor().invoke(data));
      } catch (ReflectiveOperationException e) {
        throw new LinkageError(e.getMessage(), e);
      }
    }
    return values;
  }
}
