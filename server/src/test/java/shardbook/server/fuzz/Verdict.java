package shardbook.server.fuzz;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import shardbook.server.fuzz.Line.Reply;

/// What must hold of the answer to any request at all.
final class Verdict {
  private static final JsonMapper STRICT =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  /// Requests that may rightly wait for something that never comes, or be told that it did not.
  private static final Pattern WAITS =
      Pattern.compile(
          "wait_for|consistency|per_second|voting|allocation|reroute|timeout=0|timeout=1n");

  /// Words of the JDK or of Jackson, which tell a user nothing about the request.
  private static final Pattern INTERNALS =
      Pattern.compile(
          "java\\.(lang|util|time)|shardbook\\.|Cannot invoke|out of bounds|No enum constant|Illegal Capacity"
              + "|StreamRead|REDACTED|^null$|^$|: null$|^-?\\d+( > -?\\d+)?$");

  /// For answers, where a format can give two buckets the same key, as it does in Elasticsearch.
  private static final JsonMapper LENIENT = new JsonMapper();

  private Verdict() {}

  static boolean mayWait(Sample sample) {
    return WAITS.matcher(sample.toString()).find();
  }

  /// The fault, in words that are the same for every request that brings it out.
  static Optional<String> on(Sample sample, Reply reply) {
    JsonNode answer = reply.isJson() ? read(reply.text()) : STRICT.createObjectNode();
    if (answer == null) {
      return Optional.of("the answer is not JSON");
    }
    for (JsonNode error : answer.findParents("reason")) {
      String reason = error.get("reason").asText();
      boolean isError = error.path("type").asText().matches(".*(exception|error)");
      if (isError && (reason.isEmpty() || INTERNALS.matcher(reason).find())) {
        return Optional.of("unclear: " + reason);
      }
    }
    if (answer.findValuesAsText("type").contains("internal_server_error")
        || isOurFault(sample, reply)) {
      return Optional.of("status " + reply.status() + ": " + answer.at("/error/root_cause"));
    }
    if (reply.status() >= 400
        && reply.status() != 404
        && reply.status() != 408
        && reply.isJson()
        && !answer.has("error")
        && !answer.has("failures")) {
      return Optional.of("a refusal with no reason");
    }
    if (reply.status() < 300
        && isMalformed(sample)
        && !reply.text().contains("error")
        && !sample.url().contains("_validate")) {
      return Optional.of("malformed JSON was taken");
    }
    return Optional.empty();
  }

  private static boolean isOurFault(Sample sample, Reply reply) {
    // A pipeline's `fail` is a 500 in Elasticsearch too.
    boolean asked = reply.text().contains("fail_processor") || reply.status() == 504;
    return reply.status() >= 500 && !asked && !(reply.status() == 503 && mayWait(sample));
  }

  private static boolean isMalformed(Sample sample) {
    return sample.hasLines()
        ? Pattern.compile("\n")
            .splitAsStream(sample.text())
            .anyMatch(line -> read(line, STRICT) == null)
        : read(sample.text(), STRICT) == null;
  }

  static JsonNode read(String json) {
    return read(json, LENIENT);
  }

  private static JsonNode read(String json, JsonMapper reader) {
    try {
      return reader.readTree(json);
    } catch (IOException _) {
      return null;
    }
  }
}
