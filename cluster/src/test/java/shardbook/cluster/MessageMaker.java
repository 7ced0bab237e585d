package shardbook.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.codec.Codec;
import shardbook.cluster.net.NetworkException;
import shardbook.cluster.read.SearchFailedException;
import shardbook.cluster.shard.ShardFailure;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ShardId;
import shardbook.index.mapping.Mapping;
import shardbook.index.settings.Settings;
import shardbook.query.Aggregate;
import shardbook.query.Query;
import shardbook.query.QueryException;

/// Makes up a value of any type that crosses the wire, from the shapes of its records.
///
/// @param met gains every record that is made, and every sealed interface that one is chosen from
record MessageMaker(Random random, Set<Class<?>> met) {
  private static final TypeFactory TYPES = TypeFactory.defaultInstance();
  private static final int DEEPEST = 7;
  private static final String MAPPING =
      "{'properties':{'title':{'type':'text'},'year':{'type':'date','format':'yyyy'}}}";

  Object make(Type type) {
    return make(TYPES.constructType(type), 0);
  }

  private Object make(JavaType type, int depth) {
    Class<?> raw = type.getRawClass();
    if (raw.isSealed() && raw.isInterface()) {
      met.add(raw);
      List<Class<?>> kinds = Codec.kindsOf(raw);
      return make(
          TYPES.constructType(
              depth > DEEPEST && raw == Query.class ? Query.MatchAll.class : oneOf(kinds)),
          depth);
    } else if (raw.isRecord()) {
      return record(raw, depth);
    } else if (raw.isEnum()) {
      return oneOf(List.of(raw.getEnumConstants()));
    } else if (type.isContainerType() || raw == Optional.class) {
      return container(type, depth + 1);
    }
    return scalar(raw);
  }

  /// A constructor may refuse what chance gives it, and is then tried again.
  private Object record(Class<?> raw, int depth) {
    var parts = raw.getRecordComponents();
    for (int tries = 0; ; tries++) {
      Object[] values = new Object[parts.length];
      for (int i = 0; i < parts.length; i++) {
        boolean absent =
            parts[i].getAnnotatedType().isAnnotationPresent(Nullable.class)
                && (depth > DEEPEST || random.nextBoolean());
        values[i] = absent ? null : make(TYPES.constructType(parts[i].getGenericType()), depth + 1);
      }
      try {
        var constructor =
            raw.getDeclaredConstructor(
                Arrays.stream(parts).map(part -> part.getType()).toArray(Class<?>[]::new));
        constructor.setAccessible(true);
        Object value = constructor.newInstance(values);
        met.add(raw);
        return value;
      } catch (ReflectiveOperationException e) {
        assertThat(tries).as("tries at %s: %s", raw, e.getCause()).isLessThan(2000);
        // It may want a list that is not empty.
        depth = tries > 20 ? Math.min(depth, DEEPEST - 2) : depth;
      }
    }
  }

  private Object container(JavaType type, int depth) {
    var items = new ArrayList<Object>();
    JavaType content = type.isContainerType() ? type.getContentType() : type.containedType(0);
    for (int size = depth > DEEPEST ? 0 : random.nextInt(3); items.size() < size; ) {
      items.add(make(content, depth));
    }
    if (type.isArrayType()) {
      Object array = Array.newInstance(content.getRawClass(), items.size());
      IntStream.range(0, items.size()).forEach(i -> Array.set(array, i, items.get(i)));
      return array;
    } else if (type.isMapLikeType()) {
      Map<Object, Object> map =
          type.hasRawClass(SortedMap.class) ? new TreeMap<>() : new LinkedHashMap<>();
      items.forEach(item -> map.put(make(type.getKeyType(), depth), item));
      return map;
    } else if (type.hasRawClass(Optional.class)) {
      return items.stream().findFirst();
    }
    if (type.hasRawClass(SortedSet.class)) {
      return new TreeSet<>(items);
    }
    return type.hasRawClass(Set.class) ? new LinkedHashSet<>(items) : items;
  }

  private Object scalar(Class<?> raw) {
    Class<?> boxed = MethodType.methodType(raw).wrap().returnType();
    List<Object> all =
        List.of(
            "",
            "whale",
            "yyyy",
            "2",
            "鲸\ud83d",
            true,
            false,
            (byte) 7,
            0,
            1,
            2,
            3,
            0L,
            1L,
            Long.MIN_VALUE,
            0f,
            0.1f,
            1f,
            Float.NaN,
            0.1,
            1.0,
            50.0,
            Double.NEGATIVE_INFINITY,
            BigInteger.TWO.pow(70),
            new BigDecimal("1.10"),
            Arrays.asList(1L, null),
            Map.of("a", List.of(0.5f)),
            new Aggregate.Span(null, 1, Double.POSITIVE_INFINITY));
    if (raw == Duration.class) {
      return Duration.ofNanos(random.nextInt());
    } else if (raw == ZoneId.class) {
      return ZoneId.of(oneOf(List.of("Z", "+08:00", "Europe/Paris")));
    } else if (raw == Locale.class) {
      return oneOf(List.of(Locale.ROOT, Locale.CANADA_FRENCH));
    } else if (raw == Settings.class) {
      return Fixtures.settings(oneOf(List.of("{}", "{'index.number_of_shards':2,'a':['b']}")));
    } else if (raw == Mapping.class) {
      return Fixtures.mapping(oneOf(List.of("{}", MAPPING)));
    } else if (raw == Throwable.class || raw == RuntimeException.class || raw == Exception.class) {
      var failure = new ShardFailure(new ShardId("books", "uuid", 1), new QueryException("bad"));
      return oneOf(
          List.of(
              failure.cause(),
              new NetworkException(NetworkException.Kind.DISCONNECTED, "gone"),
              new ClusterException(ClusterException.Kind.CANCELLED, "cancelled"),
              new SearchFailedException("query", random.nextBoolean(), List.of(failure))));
    }
    List<Object> fitting = all.stream().filter(boxed::isInstance).toList();
    assertThat(fitting).as("values of %s", raw).isNotEmpty();
    return oneOf(fitting);
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
