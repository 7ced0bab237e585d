package shardbook.cluster.shard;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.slf4j.Logger;
import shardbook.cluster.loop.Logs;
import shardbook.cluster.state.ShardCopy;
import shardbook.cluster.state.ShardId;
import shardbook.cluster.state.ShardRouting;
import shardbook.index.mapping.Schema;
import shardbook.index.shard.IncomingFiles;
import shardbook.index.shard.Shard;
import shardbook.index.shard.ShardFailedException;
import shardbook.index.shard.ShardServices;
import shardbook.translog.disk.CorruptFileException;

/// The directories of a node's shards, `indices/UUID/NUMBER`. Its methods block.
public final class Folders {
  private static final Logger LOG = Logs.of(Folders.class);

  private final List<Path> data;
  private final ShardServices services;

  /// Which of `data` each shard is in, from the first time that it is opened.
  private final Map<ShardId, Path> homes = new ConcurrentSkipListMap<>(ShardId.ORDER);

  Folders(List<Path> data, ShardServices services) {
    this.data = data;
    this.services = services;
  }

  /// The directory of a shard, under a node's data directory.
  public static Path of(Path data, ShardId id) {
    return ofIndex(data, id.uuid()).resolve(Integer.toString(id.number()));
  }

  private static Path ofIndex(Path data, String uuid) {
    return data.resolve(DataDirectory.INDICES).resolve(uuid);
  }

  Path of(ShardId id) {
    return of(homes.getOrDefault(id, data.getFirst()), id);
  }

  /// A shard stays where its files are. A new one goes where it gets the largest share of the room.
  private synchronized void place(ShardId id) throws IOException {
    Path best = data.getFirst();
    long mostRoom = -1;
    homes.remove(id);
    for (Path path : data) {
      new IncomingFiles(services, of(path, id)).discard();
      long room =
          services.disk().exists(of(path, id))
              ? Long.MAX_VALUE
              : services.disk().freeBytes(path) / (1 + Collections.frequency(homes.values(), path));
      best = room > mostRoom ? path : best;
      mostRoom = Math.max(room, mostRoom);
    }
    homes.put(id, best);
  }

  IncomingFiles incoming(ShardId id) {
    return new IncomingFiles(services, of(id));
  }

  /// What the files that are there are worth depends on what the cluster state says of the copy.
  Shard open(ShardId id, Schema schema, ShardRouting routing, ShardCopy copy) throws IOException {
    place(id);
    if (routing.isNew()) {
      return create(id, schema);
    }
    if (copy.isInSync()) {
      return reopen(id, schema);
    }
    try {
      return Shard.openCopy(of(id), schema, services);
    } catch (ShardFailedException e) {
      if (!e.isDamage()) {
        throw e;
      }
      LOG.warn("The damaged copy of {} is replaced from its primary: {}", id, e.getMessage());
      return create(id, schema);
    }
  }

  private Shard create(ShardId id, Schema schema) throws IOException {
    services.disk().deleteTree(of(id));
    return Shard.openCopy(of(id), schema, services);
  }

  Shard reopen(ShardId id, Schema schema) throws IOException {
    // To start afresh here would pass off lost documents as a healthy, empty shard.
    if (!Shard.exists(services.disk(), of(id))) {
      throw new CorruptFileException(of(id), "the shard that was here is missing");
    }
    return Shard.openCopy(of(id), schema, services);
  }

  void remove(ShardId id) throws IOException {
    for (Path path : data) {
      new IncomingFiles(services, of(path, id)).discard();
      services.disk().deleteTree(of(path, id));
    }
    homes.remove(id);
  }

  void removeIndex(String uuid) throws IOException {
    for (Path path : data) {
      services.disk().deleteTree(ofIndex(path, uuid));
    }
    homes.keySet().removeIf(id -> id.uuid().equals(uuid));
  }

  /// On the fullest disk.
  long freeBytes() throws IOException {
    long least = Long.MAX_VALUE;
    for (Path path : data) {
      least = Math.min(least, services.disk().freeBytes(path));
    }
    return least;
  }
}
