package shardbook.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import shardbook.cluster.net.Request;
import shardbook.server.access.Credentials;
import shardbook.server.embedded.Embedded;

/// What `secure` makes, tried on nodes that listen on loopback.
class SecureTest {
  private static final PrintStream USUAL_LOG = System.err;
  private static final ByteArrayOutputStream LOG = new ByteArrayOutputStream();

  @TempDir private static Path folder;
  private static Path ours;
  private static Path theirs;
  private static String password;
  private static String apiKey;
  private static Embedded cluster;
  private static Client client;

  @BeforeAll
  static void start() throws IOException {
    System.setErr(new PrintStream(LOG, true, UTF_8));
    ours = folder.resolve("ours");
    theirs = folder.resolve("theirs");
    Run made = Run.of("secure", ours, "books.example");
    assertThat(made.out()).as(made.err()).contains("localhost, 127.0.0.1", "books.example");
    password = printed(made, "Password of elastic");
    apiKey = printed(made, "API key default");
    assertThat(Run.of("secure", theirs).status()).isZero();
    cluster = Embedded.start(2, Map.of("path.security", ours.resolve("node").toString()));
    client = clientOf(cluster.uri(), "ApiKey " + apiKey);
  }

  @AfterAll
  static void noSecretWasLogged() {
    System.setErr(USUAL_LOG);
    cluster.close();
    assertThat(LOG.toString(UTF_8)).contains("INFO").doesNotContain(secrets());
  }

  @Test
  void clientsSendAPasswordOrAKey() throws IOException {
    for (String header : List.of(basic(password), "ApiKey " + apiKey, "apikey  " + apiKey)) {
      for (String path : List.of("/", "/_explore/", "/_explore/_indices", "/_book/")) {
        assertThat(ask(path, header).getResponseCode()).as(path).isEqualTo(200);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/", "/_cat/indices", "/_explore/", "/_book/", "/no/such/route/here"})
  void aStrangerGetsElasticsearchs401(String path) throws IOException {
    HttpURLConnection reply = ask(path, null);
    assertThat(reply.getResponseCode()).isEqualTo(401);
    assertThat(reply.getHeaderField("WWW-Authenticate")).startsWith("Basic realm=");
    var cause = Client.JSON.readTree(reply.getErrorStream()).at("/error/root_cause/0");
    assertThat(cause.get("type").asText()).isEqualTo("security_exception");
    assertThat(cause.get("reason").asText())
        .isEqualTo("missing authentication credentials for REST request [" + path + "]");
  }

  @Test
  void nothingElseWillDo() throws IOException {
    String hash = Files.readAllLines(ours.resolve("node/credentials")).get(1).split(" ", -1)[2];
    for (String header :
        List.of(
            "",
            "Basic",
            "Basic ***",
            "Basic " + Credentials.encode(password),
            "Basic " + Credentials.encode("other:" + password),
            "Basic " + apiKey,
            "Bearer " + apiKey,
            basic(""),
            basic(password.substring(1)),
            basic(hash))) {
      HttpURLConnection reply = ask("/", header);
      assertThat(reply.getResponseCode()).as(header).isEqualTo(401);
      assertThat(new String(reply.getErrorStream().readAllBytes(), UTF_8))
          .doesNotContain(secrets());
    }
  }

  @Test
  void thereIsNoAnswerWithoutTls() throws IOException {
    Client plain = clientOf(URI.create("http://" + cluster.uri().getAuthority()), basic(password));
    assertThatThrownBy(() -> plain.get("/")).hasMessageContaining("failed");
  }

  @Test
  void loadAndSearchWork() throws IOException {
    Path rows = Files.writeString(folder.resolve("ships.csv"), "name,crew\nPequod,30\nRachel,9\n");
    String url = "--url=" + cluster.uri();
    String trust = "--cacert=" + ours.resolve("ca.crt");
    assertThat(Run.of("load", url, trust, "--api-key", apiKey, "ships", rows).out())
        .contains("Loaded 2 rows");
    assertThat(Run.of("search", url, trust, "--user=elastic:" + password, "ships", "pequod").out())
        .contains("[Pequod]");

    assertThat(Run.of("load", url, trust, "ships", rows).err()).contains("--user or --api-key");
    assertThat(Run.of("search", url, "ships", "x").err()).contains("not trusted", "--cacert");
    String plain = url.replace("https", "http");
    assertThat(Run.of("search", plain, "--api-key", apiKey, "ships", "x").err()).contains("https");
    String inUrl = url.replace("//", "//elastic:" + password + "@");
    assertThat(Run.of("search", inUrl, "ships", "x").err())
        .contains("--user")
        .doesNotContain(password);
  }

  @Test
  void secretsAreInNoApiAndNoFile() throws IOException {
    for (String path :
        List.of(
            "/_nodes", "/_nodes/stats", "/_cluster/state", "/_cluster/settings?include_defaults")) {
      assertThat(client.get(path).toString()).doesNotContain(secrets());
    }
    assertThat(Files.readString(ours.resolve("node/credentials"))).doesNotContain(secrets());
    for (String name : List.of("authority.p12", "node", "node/node.pem", "node/credentials")) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(ours.resolve(name))))
          .endsWith("------");
    }
  }

  @Test
  void aNodeDoesNotStartOnAFolderThatIsOpenOrIncomplete() throws IOException {
    Path copy = copyOf(ours);
    Files.writeString(copy.resolve("credentials"), "shardbook credentials, format 1\n");
    assertThatThrownBy(() -> secured(copy)).hasMessageContaining("names no user");
    append(copy.resolve("credentials"), "USER elastic " + password);
    assertThatThrownBy(() -> secured(copy))
        .hasMessageContaining("credentials:2")
        .hasMessageNotContaining(password);
    Files.setPosixFilePermissions(
        copy.resolve("node.pem"), PosixFilePermissions.fromString("rw-r-----"));
    assertThatThrownBy(() -> secured(copy)).hasMessageContaining("chmod 600");
    assertThatThrownBy(() -> secured(ours)).hasMessageContaining("node.pem does not exist");
  }

  @Test
  void aSecondRunReplacesOnlyWhatItNames() throws IOException {
    Path file = theirs.resolve("node/credentials");
    String first = printed(Run.of("secure", theirs, "--user", "ahab"), "Password of ahab");
    String second = printed(Run.of("secure", theirs, "--user", "ahab"), "Password of ahab");
    assertThat(Credentials.read(file).accepts(Credentials.Kind.USER, "ahab", first)).isFalse();
    assertThat(Credentials.read(file).accepts(Credentials.Kind.USER, "ahab", second)).isTrue();
    assertThat(Files.readString(file)).contains("USER elastic", "API_KEY default");
    assertThat(Run.of("secure", theirs, "a,dns:b").err()).contains("neither a host name nor");
  }

  @Test
  void theKeyStoreAloneIsEnoughToMakeTheRestAgain() throws IOException {
    Path kept = Files.createDirectory(folder.resolve("kept"));
    Files.copy(ours.resolve("authority.p12"), kept.resolve("authority.p12"));
    assertThat(Run.of("secure", kept).status()).isZero();
    assertThat(kept.resolve("ca.crt")).hasSameBinaryContentAs(ours.resolve("ca.crt"));
    try (var kin = secured(kept.resolve("node"))) {
      assertThat(canSend(kin, cluster)).isTrue();
    }
  }

  @Test
  void aRenewalKeepsTheTrustedAndNeverReplacesALostAuthority() throws IOException {
    Path keys = Files.createDirectory(folder.resolve("renewed"));
    Files.move(trusting(ours, theirs), keys.resolve("node"));
    String trusted = Files.readString(keys.resolve("node/trusted.crt"));
    assertThat(Run.of("secure", keys).err()).contains("authority.p12");
    Files.copy(ours.resolve("authority.p12"), keys.resolve("authority.p12"));
    assertThat(Run.of("secure", keys).status()).isZero();
    assertThat(keys.resolve("node/trusted.crt")).hasContent(trusted);
  }

  /// The stranger trusts us, so that it is our side that has to say no.
  @Test
  void aNodeWithoutOurKeyCannotSend() throws IOException {
    try (var plain = Embedded.start();
        var foreign = secured(trusting(theirs, ours));
        var kin = secured(ours.resolve("node"))) {
      assertThat(canSend(kin, cluster)).isTrue();
      for (Embedded stranger : List.of(plain, foreign)) {
        assertThat(canSend(stranger, cluster)).isFalse();
        assertThat(canSend(cluster, stranger)).isFalse();
      }
    }
    assertThat(LOG.toString(UTF_8)).contains("does not speak TLS", "does not trust");
  }

  @Test
  void clustersThatTrustEachOtherCanSearchEachOther() throws IOException {
    try (var home = secured(trusting(ours, theirs));
        var paris = secured(trusting(theirs, ours))) {
      Client here = clientOf(home.uri(), basic(password));
      String key = "cluster.remote.paris.seeds";
      var settings = Client.JSON.createObjectNode();
      settings.putObject("persistent").put(key, paris.node("a").transportAddress());
      here.call("PUT", "/_cluster/settings", settings);
      assertThat(here.get("/paris:*/_search").at("/_clusters/successful").asInt()).isOne();
    }
  }

  private static boolean canSend(Embedded from, Embedded to) {
    var network = from.node("a").engine().orElseThrow().network();
    to.node("a")
        .engine()
        .orElseThrow()
        .network()
        .answer(Knock.class, (_, _) -> CompletableFuture.completedFuture(true));
    return network
        .ask(to.node("a").transportAddress(), new Knock(), Duration.ofMinutes(1))
        .exceptionally(_ -> false)
        .join();
  }

  record Knock() implements Request<Boolean> {}

  private static Embedded secured(Path keys) throws IOException {
    return Embedded.start(1, Map.of("path.security", keys.toString()));
  }

  private static Path trusting(Path own, Path other) throws IOException {
    Path copy = copyOf(own);
    append(copy.resolve("trusted.crt"), Files.readString(other.resolve("ca.crt")));
    return copy;
  }

  private static Path copyOf(Path made) throws IOException {
    Path copy = Files.createTempDirectory(folder, "copy");
    for (String name : List.of("node.pem", "trusted.crt", "credentials")) {
      Files.copy(made.resolve("node").resolve(name), copy.resolve(name));
    }
    return copy;
  }

  private static void append(Path file, String text) throws IOException {
    Files.writeString(file, text, StandardOpenOption.APPEND);
  }

  private static Client clientOf(URI node, String authorization) throws IOException {
    return new Client(node, ClientOptions.trusting(ours.resolve("ca.crt")), authorization);
  }

  private static HttpURLConnection ask(String path, String authorization) throws IOException {
    var connection = (HttpsURLConnection) cluster.uri().resolve(path).toURL().openConnection();
    connection.setSSLSocketFactory(client.tls());
    if (authorization != null) {
      connection.setRequestProperty("Authorization", authorization);
    }
    return connection;
  }

  private static String basic(String secret) {
    return "Basic " + Credentials.encode("elastic:" + secret);
  }

  private static String[] secrets() {
    String sent = Credentials.encode("elastic:" + password);
    return new String[] {
      password, apiKey, sent, HexFormat.of().formatHex(sent.getBytes(UTF_8)), "PRIVATE KEY"
    };
  }

  private static String printed(Run run, String label) {
    return Pattern.compile(label + ": (\\S+)")
        .matcher(run.out())
        .results()
        .toList()
        .getFirst()
        .group(1);
  }
}
