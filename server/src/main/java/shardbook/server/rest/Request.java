package shardbook.server.rest;

import com.fasterxml.jackson.databind.JsonNode;
import io.netty.buffer.ByteBufUtil;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import shardbook.server.http.Body;
import shardbook.server.http.Client;
import shardbook.server.json.Json;
import shardbook.server.json.Out;

/// A request that has found its route.
public final class Request {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final Map<String, String> pathValues;
  private final Parameters parameters;
  private final Body body;
  private final Client client;
  private final Format format;
  private boolean bodyWasRead;
  private boolean repeatable = true;

  Request(
      Map<String, String> pathValues,
      Parameters parameters,
      Body body,
      Client client,
      Format format) {
    this.pathValues = pathValues;
    this.parameters = parameters;
    this.body = body;
    this.client = client;
    this.format = format;
  }

  /// The part of the path that the route calls `{name}`.
  public String path(String name) {
    return Objects.requireNonNull(pathValues.get(name), name);
  }

  public @Nullable String optionalPath(String name) {
    return pathValues.get(name);
  }

  public Parameters parameters() {
    return parameters;
  }

  public Client client() {
    return client;
  }

  /// Whether the caller asked for JSON or YAML, from an endpoint that would otherwise send text.
  public boolean wantsStructure() {
    return format.type().syntax() != MediaType.Syntax.TEXT;
  }

  /// The body, which must be there.
  public byte[] body() {
    byte[] bytes = optionalBody();
    if (bytes.length == 0) {
      throw Fields.Fault.PARSE.of("request body is required");
    }
    return bytes;
  }

  /// The body as a tree, which must be there.
  public JsonNode json() {
    return tree(body());
  }

  /// The same for a body that holds ids, where a number keeps its digits.
  public JsonNode exactJson() {
    reserve(Json.treeBytes(body().length));
    return Json.readExact(body());
  }

  /// The body as a tree, or the missing node.
  public JsonNode optionalJson() {
    return tree(optionalBody());
  }

  private JsonNode tree(byte[] bytes) {
    reserve(Json.treeBytes(bytes.length));
    return Json.read(bytes);
  }

  /// Charges this request for memory that it is about to take, or throws a refusal.
  public void reserve(long bytes) {
    body.reserve(bytes);
  }

  /// Charges it for a part of its answer, such as a stored document: as read, and twice as written.
  /// Any thread may call this.
  public void reserveForAnswer(long storedBytes) {
    reserve(3 * storedBytes);
  }

  /// Writes a part of its answer ahead of the rest, as this caller wants it, and charges for that.
  public byte[] writePart(Consumer<Out> value) {
    byte[] part = ByteBufUtil.getBytes(Out.write(format.human(), format.typed(), _ -> {}, value));
    reserve(part.length);
    return part;
  }

  /// Says that this request changes something, so it must not be told to try again once it has run.
  public void cannotBeRepeated() {
    repeatable = false;
  }

  void reserveWritten(long bytes) {
    body.reserveWritten(bytes, repeatable);
  }

  boolean hasUnreadBody() {
    return !bodyWasRead && !body.isAtMost(0);
  }

  private byte[] optionalBody() {
    bodyWasRead = true;
    byte[] bytes = body.bytes();
    int mark = BYTE_ORDER_MARK.length;
    if (bytes.length >= mark && Arrays.equals(bytes, 0, mark, BYTE_ORDER_MARK, 0, mark)) {
      reserve(bytes.length);
      return Arrays.copyOfRange(bytes, mark, bytes.length);
    }
    return bytes;
  }
}
