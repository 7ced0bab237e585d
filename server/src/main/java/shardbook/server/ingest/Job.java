package shardbook.server.ingest;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import shardbook.cluster.net.Refusable;
import shardbook.cluster.net.Request;
import shardbook.index.shard.Condition;
import shardbook.server.dialect.Change;
import shardbook.server.dialect.Conditions;
import shardbook.server.dialect.IndexNameMath;
import shardbook.server.json.Out;
import shardbook.server.rest.Fields;
import shardbook.server.rest.Fields.Fault;
import shardbook.server.rest.Parameters;

/// A document on its way into pipelines or out of them, as it passes between nodes.
///
/// @param id null if none was given: a pipeline may give one
/// @param external the version that another system gave it, if any
/// @param pipeline the one that its request named, if any
record Job(
    String index,
    @Nullable String id,
    @Nullable String routing,
    Condition.@Nullable External external,
    byte[] source,
    @Nullable String pipeline) {
  /// Asks an ingest node to run pipelines. It writes nothing, so it may safely be asked twice.
  record Batch(List<Job> jobs) implements Request<List<Outcome>>, Refusable {}

  sealed interface Outcome {
    record Kept(Job job) implements Outcome {}

    record Dropped() implements Outcome {}

    record Failed(int status, String type, @Nullable String reason) implements Outcome {}
  }

  ObjectNode metadata() {
    ObjectNode metadata = JsonNodeFactory.instance.objectNode().put("_index", index);
    metadata.put("_id", id).put("_routing", routing);
    if (external != null) {
      metadata.put("_version", external.version());
      metadata.put("_version_type", external.orEqual() ? "external_gte" : "external");
    }
    return metadata.removeNulls();
  }

  /// The document as pipelines left it.
  static Job of(IngestDocument document) {
    var metadata = new Fields("metadata", Fault.ILLEGAL_ARGUMENT, document.metadata());
    Condition condition =
        Conditions.parse(Parameters.none().with(versionOf(metadata)), Change.Kind.INDEX);
    String routing = metadata.text("_routing", "");
    return new Job(
        indexOf(document),
        metadata.text("_id"),
        routing.isEmpty() ? null : routing,
        condition instanceof Condition.External external ? external : null,
        Out.write(false, out -> out.value(document.source())),
        null);
  }

  static String indexOf(IngestDocument document) {
    return IndexNameMath.resolve(FieldTemplate.textOf(document.get("_index")));
  }

  private static Map<String, String> versionOf(Fields metadata) {
    String version = metadata.text("_version");
    return version == null
        ? Map.of()
        : Map.of("version", version, "version_type", metadata.text("_version_type", "internal"));
  }
}
