package shardbook.server.dialect;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import shardbook.cluster.net.NetworkException;
import shardbook.cluster.read.SearchFailedException;
import shardbook.cluster.shard.ShardFailure;
import shardbook.cluster.state.ClusterException;
import shardbook.cluster.state.ShardId;
import shardbook.index.analysis.TooManyTokensException;
import shardbook.index.mapping.InvalidDocumentException;
import shardbook.index.mapping.InvalidMappingException;
import shardbook.index.mapping.StrictMappingException;
import shardbook.index.shard.ShardClosedException;
import shardbook.index.shard.ShardFailedException;
import shardbook.query.QueryException;
import shardbook.server.http.Refusal;
import shardbook.server.json.MalformedJsonException;
import shardbook.server.rest.ApiException;
import shardbook.server.rest.Fields.Fault;

/// The one table from the engine's failures to Elasticsearch's statuses and error types.
///
/// Whatever is not in the table is our own fault: a 500, and a line in the log.
public final class Errors {
  private static final Logger LOG = LoggerFactory.getLogger(Errors.class);

  private Errors() {}

  public static ApiException translate(Throwable failure) {
    return switch (failure) {
      case ApiException e -> e;
      case CompletionException e when e.getCause() != null -> translate(e.getCause());
      case Refusal e -> as(e.kind().status(), typeOf(e.kind()), e);
      case ClusterException e -> ofCluster(e);
      case SearchFailedException e -> ofSearch(e);
      case QueryException e -> withCause(as(400, typeOf(e.kind()), e), e);
      case StrictMappingException e -> as(400, "strict_dynamic_mapping", e);
      case InvalidDocumentException e -> withCause(as(400, "document_parsing", e), e);
      case InvalidMappingException e -> ofMapping(withCause(as(400, "mapper_parsing", e), e));
      case TooManyTokensException e -> tooManyTokens(e.limit());
      case NumberFormatException e -> as(400, "number_format", e);
      case IllegalArgumentException e -> as(400, "illegal_argument", e);
      case MalformedJsonException e -> Fault.X_CONTENT_PARSE.of(e.withPlace());
      case RejectedExecutionException e -> as(429, "es_rejected_execution", e);
      case NetworkException e -> as(503, "node_not_connected", e);
      case ShardClosedException e -> as(503, "no_shard_available_action", e);
      case ShardFailedException e -> as(503, "unavailable_shards", e);
      default -> {
        LOG.error("A request failed unexpectedly", failure);
        yield new ApiException(500, "internal_server_error", failure.toString());
      }
    };
  }

  private static String typeOf(Refusal.Kind kind) {
    return switch (kind) {
      case MALFORMED, UNKNOWN_ENCODING -> "illegal_argument";
      case STRANGER, FOREIGN -> "security";
      case TOO_LARGE -> "content_too_long";
      case BUSY -> "es_rejected_execution";
    };
  }

  private static String typeOf(QueryException.Kind kind) {
    return switch (kind) {
      case BAD_ARGUMENT -> "illegal_argument";
      case MAPPING_MISMATCH -> "query_shard";
      case TOO_MANY_BUCKETS -> "too_many_buckets";
      case TOO_MUCH_MEMORY -> "circuit_breaking";
      case TOO_MANY_CLAUSES -> "too_many_clauses";
    };
  }

  private static ApiException ofCluster(ClusterException e) {
    ApiException error =
        switch (e.kind()) {
          case INDEX_NOT_FOUND ->
              as(404, "index_not_found", e)
                  .with("resource.type", "index_or_alias")
                  .with("resource.id", e.index());
          case INDEX_EXISTS -> as(400, "resource_already_exists", e);
          case BLOCKED -> as(403, "cluster_block", e);
          case OVERTAKEN -> as(409, "version_conflict", e);
          case INDEX_CLOSED -> as(400, "index_closed", e);
          case INVALID_INDEX_NAME -> as(400, "invalid_index_name", e);
          case INVALID_ALIAS_NAME -> as(400, "invalid_alias_name", e);
          case ALIAS_NOT_FOUND -> as(404, "aliases_not_found", e);
          case TOO_MANY_SHARDS -> as(400, "validation", e);
          case ROUTING_MISSING -> as(400, "routing_missing", e);
          case TOO_FEW_COPIES -> as(503, "unavailable_shards", e);
          case SHARD_UNAVAILABLE -> as(503, "no_shard_available_action", e);
          case DISK_FULL -> as(429, "cluster_block", e);
          case CONTEXT_MISSING -> as(404, "search_context_missing", e);
          case TOO_MANY_CONTEXTS -> as(429, "too_many_scroll_contexts", e);
          case TIMED_OUT -> as(504, "search_timeout", e);
          case NO_SUCH_REMOTE -> as(404, "no_such_remote_cluster", e);
          case REMOTE_UNREACHABLE -> as(502, "connect_transport", e);
          case CANCELLED -> as(400, "task_cancelled", e);
          case STALE_PRIMARY -> as(503, "unavailable_shards", e);
          case NO_MASTER -> as(503, "master_not_discovered", e);
          case NODE_CLOSED -> as(503, "node_closed", e);
        };
    String index = e.index();
    return index == null ? error : at(error, index, e.uuid(), e.shard());
  }

  private static ApiException tooManyTokens(int limit) {
    return ApiException.illegalArgument(
        "The number of tokens produced by calling _analyze has exceeded the allowed maximum of ["
            + limit
            + "]. This limit can be set by changing the [index.analyze.max_token_count] index level"
            + " setting.");
  }

  private static ApiException ofMapping(ApiException cause) {
    String reason = "Failed to parse mapping: " + cause.getMessage();
    return new ApiException(400, "mapper_parsing_exception", reason)
        .causedBy(cause)
        .withRootCauses(List.of(cause));
  }

  /// A search is as much the caller's fault as the worst failure of its shards.
  private static ApiException ofSearch(SearchFailedException e) {
    List<ShardFailure> failures = distinct(e.failures());
    List<ApiException> causes = failures.stream().map(Errors::ofShard).toList();
    int status = causes.stream().mapToInt(ApiException::status).max().orElse(503);
    return as(status, "search_phase_execution", e)
        .with("phase", e.phase())
        .with("grouped", true)
        .with("failed_shards", describe(failures))
        .withRootCauses(causes);
  }

  /// The failures of shards, as `_shards.failures` lists them.
  static List<Map<String, @Nullable Object>> describe(List<ShardFailure> failures) {
    return distinct(failures).stream().map(Errors::describe).toList();
  }

  private static Map<String, @Nullable Object> describe(ShardFailure failure) {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    members.put("shard", failure.shard().number());
    members.put("index", failure.shard().index());
    members.put("reason", ofShard(failure).describe());
    return members;
  }

  /// The shards of an index mostly fail alike, and one of each kind says it all.
  private static List<ShardFailure> distinct(List<ShardFailure> failures) {
    Set<String> seen = new HashSet<>();
    return failures.stream().filter(f -> seen.add(f.shard().index() + " " + f.cause())).toList();
  }

  private static ApiException ofShard(ShardFailure failure) {
    ApiException error = translate(failure.cause());
    boolean aboutMapping =
        failure.cause() instanceof QueryException e
            && e.kind() == QueryException.Kind.MAPPING_MISMATCH;
    return aboutMapping ? at(error, failure.shard().index(), failure.shard().uuid(), -1) : error;
  }

  static ApiException conflict(ShardId shard, String id, String why) {
    String reason = "[" + id + "]: version conflict, " + why;
    return at(new ApiException(409, "version_conflict_engine_exception", reason), shard);
  }

  static ApiException missing(ShardId shard, String id) {
    String reason = "[" + id + "]: document missing";
    return at(new ApiException(404, "document_missing_exception", reason), shard);
  }

  private static ApiException as(int status, String type, Throwable failure) {
    return new ApiException(status, type + "_exception", failure.getMessage());
  }

  private static ApiException at(ApiException error, ShardId shard) {
    return at(error, shard.index(), shard.uuid(), shard.number());
  }

  private static ApiException at(
      ApiException error, String index, @Nullable String uuid, int shard) {
    return error
        .with("index_uuid", Objects.requireNonNullElse(uuid, "_na_"))
        .with("shard", shard < 0 ? null : Integer.toString(shard))
        .with("index", index);
  }

  private static ApiException withCause(ApiException error, Throwable failure) {
    return switch (failure.getCause()) {
      case IllegalArgumentException cause -> error.causedBy(translate(cause));
      case JsonProcessingException cause ->
          error.causedBy(translate(new MalformedJsonException(cause)));
      case null, default -> error;
    };
  }
}
