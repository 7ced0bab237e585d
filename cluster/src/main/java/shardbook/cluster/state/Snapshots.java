package shardbook.cluster.state;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;
import shardbook.index.mapping.Mapping;
import shardbook.index.mapping.Schema;
import shardbook.index.settings.Settings;
import shardbook.index.settings.StoredJson;

/// Turns cluster states into JSON and back, for one node.
///
/// Mappings are most of a large state, are slow to parse, and seldom change. So each schema is
/// packed on its own, and remembered together with its bytes. One that has not changed since the
/// last state costs a copy of those, and comes back as the very same object.
public final class Snapshots {
  // These records, and those in them, are the format. To rename a component is to change the file.
  record StoredState(
      String clusterUuid,
      long version,
      Members members,
      List<StoredIndex> indices,
      List<String> graveyard,
      Settings persistent,
      Settings untilRestart,
      SortedMap<String, SortedMap<String, String>> attachments) {}

  record StoredIndex(
      String name,
      String uuid,
      long createdMillis,
      StoredSchema schema,
      SortedMap<String, Alias> aliases,
      List<ShardRouting> routing,
      boolean closed) {}

  /// Both are JSON, and the mapping is deflated.
  @SuppressWarnings("ArrayRecordComponent") // Compared with Arrays.equals.
  record StoredSchema(byte[] settings, byte[] mapping) {}

  private record Known(Schema schema, StoredSchema stored) {}

  /// The schemas of the last state, by the uuid of their index.
  private Map<String, Known> known = new TreeMap<>();

  public Snapshot encode(ClusterState state) {
    try {
      var schemas = new TreeMap<String, Known>();
      var indices = new ArrayList<StoredIndex>();
      for (IndexMetadata index : state.indices().values()) {
        Known schema = pack(index.uuid(), index.schema());
        schemas.put(index.uuid(), schema);
        indices.add(stored(index, schema.stored()));
      }
      known = schemas;
      return new Snapshot(state.stamp(), StoredJson.write(stored(state, indices)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// The state, without any node's own first settings.
  public ClusterState decode(Snapshot snapshot) {
    try {
      StoredState stored = StoredJson.read(snapshot.bytes(), StoredState.class);
      var schemas = new TreeMap<String, Known>();
      var indices = new TreeMap<String, IndexMetadata>();
      for (StoredIndex index : stored.indices()) {
        Schema schema = unpack(index.uuid(), index.schema());
        schemas.put(index.uuid(), new Known(schema, index.schema()));
        indices.put(index.name(), restored(index, schema));
      }
      known = schemas;
      return restored(stored, indices);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @SuppressWarnings("ReferenceEquality") // To compare by value would cost what this is to save.
  private Known pack(String uuid, Schema schema) throws IOException {
    Known old = known.get(uuid);
    if (old != null && old.schema() == schema) {
      return old;
    }
    try (var packed =
        new DeflaterInputStream(new ByteArrayInputStream(schema.mapping().toBytes()))) {
      return new Known(
          schema, new StoredSchema(schema.settings().toBytes(), packed.readAllBytes()));
    }
  }

  private Schema unpack(String uuid, StoredSchema stored) throws IOException {
    Known old = known.get(uuid);
    if (old == null || !Arrays.equals(old.stored().settings(), stored.settings())) {
      return Schema.of(Settings.fromBytes(stored.settings()), mappingOf(stored));
    }
    return Arrays.equals(old.stored().mapping(), stored.mapping())
        ? old.schema()
        : old.schema().with(mappingOf(stored));
  }

  private static Mapping mappingOf(StoredSchema stored) throws IOException {
    try (var unpacked = new InflaterInputStream(new ByteArrayInputStream(stored.mapping()))) {
      return Mapping.fromBytes(unpacked.readAllBytes());
    }
  }

  private static StoredState stored(ClusterState state, List<StoredIndex> indices) {
    return new StoredState(
        state.clusterUuid(),
        state.version(),
        state.members(),
        indices,
        state.graveyard(),
        state.persistentSettings(),
        state.transientSettings(),
        state.attachments());
  }

  private static ClusterState restored(
      StoredState state, SortedMap<String, IndexMetadata> indices) {
    return new ClusterState(
        state.clusterUuid(),
        state.version(),
        state.members(),
        indices,
        state.graveyard(),
        new ClusterSettings(Settings.EMPTY, state.persistent(), state.untilRestart()),
        state.attachments());
  }

  private static StoredIndex stored(IndexMetadata index, StoredSchema schema) {
    return new StoredIndex(
        index.name(),
        index.uuid(),
        index.createdMillis(),
        schema,
        index.aliases(),
        index.routing(),
        index.closed());
  }

  private static IndexMetadata restored(StoredIndex index, Schema schema) {
    return new IndexMetadata(
        index.name(),
        index.uuid(),
        index.createdMillis(),
        schema,
        index.aliases(),
        index.routing(),
        index.closed());
  }
}
