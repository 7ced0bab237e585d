package shardbook.query.library;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import shardbook.index.mapping.Mapping;
import shardbook.index.mapping.Schema;
import shardbook.index.settings.IndexSettings;
import shardbook.index.settings.Settings;
import shardbook.index.settings.StoredJson;
import shardbook.index.shard.Formats;
import shardbook.index.shard.Shard;
import shardbook.translog.disk.Disk;
import shardbook.translog.disk.FileFormat;

/// The settings and mapping of a [SearchIndex], which a node would keep in its cluster state.
///
/// They are written before the shard is created, so a shard found without them has lost a file, and
/// is not opened under a guess.
final class SchemaFile implements Closeable {
  private static final FileFormat FORMAT = new FileFormat("library schema", "SBLS", 1);
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY);

  private record Contents(Settings settings, byte[] mapping) {}

  private final Disk disk;
  private final Path directory;
  private final Path file;
  private final Closeable lock;

  private SchemaFile(Disk disk, Path directory, Closeable lock) {
    this.disk = disk;
    this.directory = directory;
    this.file = directory.resolve("schema");
    this.lock = lock;
  }

  static SchemaFile lock(Disk disk, Path directory) throws IOException {
    disk.createDirectories(directory);
    return new SchemaFile(disk, directory, disk.lock(directory.resolve("schema.lock")));
  }

  /// Applies the options to the stored schema, or to an empty one, and stores the result.
  Schema load(SearchIndex.Options options) throws IOException {
    Formats.refuseNewer(disk, directory);
    Settings given = Settings.fromJson(parse("settings", options.settings())).prefixed("index.");
    Mapping mapping = Mapping.fromJson(parse("mapping", options.mapping()));
    boolean exists = disk.exists(file) || Shard.exists(disk, directory);
    Schema schema = (exists ? reopened(given) : created(given)).merge(mapping);
    Settings settings = schema.settings();
    if (settings.get(IndexSettings.NUMBER_OF_SHARDS) != 1
        || settings.get(IndexSettings.NUMBER_OF_REPLICAS) != 0
        || schema.mapping().routingRequired()) {
      throw new IllegalArgumentException(
          "an index without a node has one shard, no replicas and no routing");
    }
    save(schema);
    return schema;
  }

  private static Schema created(Settings given) {
    Settings alone = Settings.EMPTY.with(IndexSettings.NUMBER_OF_REPLICAS.key(), 0);
    return Schema.of(IndexSettings.forNewIndex(alone.updatedBy(given)), Mapping.EMPTY);
  }

  /// A setting that is fixed at creation may be given again, as long as it is the same.
  private Schema reopened(Settings given) throws IOException {
    Contents stored = StoredJson.read(FORMAT.read(disk, file).body(), Contents.class);
    Settings current = stored.settings();
    Settings changes = given.filter(key -> !Objects.equals(given.get(key), current.get(key)));
    return Schema.of(IndexSettings.update(current, changes), Mapping.fromBytes(stored.mapping()));
  }

  void save(Schema schema) throws IOException {
    var contents = new Contents(schema.settings(), schema.mapping().toBytes());
    FORMAT.write(disk, file, StoredJson.write(contents));
  }

  private static JsonNode parse(String what, String json) {
    try {
      return JSON.readTree(json);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("bad JSON in the " + what + ": " + e.getMessage(), e);
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
