package shardbook.cluster.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import shardbook.cluster.state.ClusterException.Kind;

/// What an index or alias may be called. The two share one space of names, and a name must not read
/// as a list, a wildcard, an exclusion or an endpoint.
final class IndexNames {
  private static final int MAX_BYTES = 255;
  private static final List<String> FORBIDDEN =
      List.of(" ", "\"", "*", "\\", "<", "|", ",", ">", "/", "?");

  private IndexNames() {}

  static void checkNewIndex(ClusterState state, String name) {
    Optional<String> fault = faultOf(name);
    if (fault.isPresent()) {
      throw invalidIndex(name, fault.get());
    }
    if (!name.toLowerCase(Locale.ROOT).equals(name)) {
      throw invalidIndex(name, "must be lowercase");
    }
    if (state.isAlias(name)) {
      throw invalidIndex(name, "already exists as alias");
    }
    IndexMetadata taken = state.indices().get(name);
    if (taken != null) {
      String message = "index [" + name + "/" + taken.uuid() + "] already exists";
      throw new ClusterException(Kind.INDEX_EXISTS, message, name, taken.uuid(), -1);
    }
  }

  static void checkAlias(ClusterState state, String name) {
    Optional<String> fault =
        state.indices().containsKey(name)
            ? Optional.of("an index or data stream exists with the same name as the alias")
            : faultOf(name);
    if (fault.isPresent()) {
      throw new ClusterException(
          Kind.INVALID_ALIAS_NAME, "Invalid alias name [" + name + "]: " + fault.get());
    }
  }

  static ClusterException invalidIndex(String name, String fault) {
    return new ClusterException(
        Kind.INVALID_INDEX_NAME, "Invalid index name [" + name + "], " + fault, name);
  }

  private static Optional<String> faultOf(String name) {
    if (name.isEmpty()) {
      return Optional.of("must not be empty");
    }
    if (FORBIDDEN.stream().anyMatch(name::contains)) {
      return Optional.of("must not contain the following characters " + FORBIDDEN);
    }
    if (name.contains("#") || name.contains(":")) {
      return Optional.of("must not contain '" + (name.contains("#") ? '#' : ':') + "'");
    }
    if ("_-+".indexOf(name.charAt(0)) >= 0) {
      return Optional.of("must not start with '_', '-', or '+'");
    }
    if (name.equals(".") || name.equals("..")) {
      return Optional.of("must not be '.' or '..'");
    }
    // No URL could spell it, to search the index or to delete it.
    if (!UTF_8.newEncoder().canEncode(name)) {
      return Optional.of("must be valid Unicode");
    }
    int bytes = name.getBytes(UTF_8).length;
    return bytes > MAX_BYTES
        ? Optional.of("index name is too long, (" + bytes + " > " + MAX_BYTES + ")")
        : Optional.empty();
  }
}
