package shardbook.server.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/// One request. Its body is bytes, since a damaged one need not be text.
record Sample(String method, String url, byte[] body) {
  static final Path OWN = Path.of("src/test/resources/shardbook/server/fuzz");
  private static final Path PAGE = Path.of("../book/reference/compatibility.md");
  private static final Pattern CODE =
      Pattern.compile("`((?:GET|PUT|POST|DELETE) /[^`]*|\\{[^`]*)`");

  /// Reads `METHOD URL BODY`, where `\n` between two objects ends a line.
  static Sample of(String line) {
    String[] parts = (line + " ").split(" ", 3);
    String body = parts[2].strip().replace("}\\n", "}\n");
    return new Sample(parts[0], parts[1], body.getBytes(UTF_8));
  }

  static List<Sample> in(String file) throws IOException {
    return Files.readAllLines(OWN.resolve(file)).stream().map(Sample::of).toList();
  }

  /// The compatibility page, which another test holds to every route, query and aggregation.
  static List<Sample> ofTheReference() throws IOException {
    var samples = new ArrayList<Sample>();
    String search = "";
    for (String line : Files.readAllLines(PAGE)) {
      if (line.startsWith("## Not supported")) {
        break;
      } else if (line.startsWith("#")) {
        search =
            line.endsWith("Queries")
                ? "{\"query\":%s}"
                : line.endsWith("Aggregations") ? "{\"aggs\":{\"a\":%s}}" : "%s";
      }
      for (var found : CODE.matcher(line).results().toList()) {
        String code = found.group(1);
        samples.add(
            of(code.startsWith("{") ? "GET /books/_search " + search.formatted(code) : code));
      }
    }
    return samples;
  }

  String text() {
    return new String(body, UTF_8);
  }

  Sample withUrl(String other) {
    return new Sample(method, other, body);
  }

  Sample withBody(String other) {
    return new Sample(method, url, other.getBytes(UTF_8));
  }

  boolean hasLines() {
    return url.contains("/_bulk") || url.contains("/_msearch");
  }

  boolean onlyReads() {
    return method.equals("GET") || url.matches(".*/_(simulate|analyze|mget|explore)\\b.*");
  }

  @Override
  public String toString() {
    return method + " " + url + " " + text().replace("\n", "\\n");
  }
}
