package shardbook.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import shardbook.index.settings.Settings;

class ProtocolTest {
  @RegisterExtension static final TestNode node = new TestNode();

  @ParameterizedTest
  @ValueSource(strings = {"GET /", "HEAD /", "GET /missing", "POST /books", "GET /a/b/c/d/e"})
  void everyAnswerNamesTheProductThatClientsExpect(String request) {
    assertThat(node.send(request).header("X-Elastic-Product")).isEqualTo("Elasticsearch");
  }

  @ParameterizedTest
  @ValueSource(strings = {"7", "8", "9"})
  void aVendorTypeIsAnsweredInKind(String version) {
    String type = "application/vnd.elasticsearch+json; compatible-with=" + version;
    var reply = node.send("POST /_search", "{}", "Content-Type", type, "Accept", type).is(200);
    assertThat(reply.header("Content-Type")).isEqualTo(type.replace(" ", ""));
  }

  @Test
  void onlyAClientOfVersionSevenIsToldATypeOfDocument() {
    node.send("PUT /books/_doc/1", "{}").lacks("/_type");
    node.send("GET /books/_doc/1", "", "X-Elastic-Client-Meta", "es=7.17.29,jv=25")
        .has("/_type", "'_doc'");
    node.send(
            "GET /books/_doc/1",
            "",
            "Accept",
            "application/vnd.elasticsearch+json;compatible-with=7")
        .has("/_type", "'_doc'");
    node.send("POST /_refresh");
    node.send(
            "POST /_msearch",
            "{'index':['books'],'types':[]}\n{}\n",
            "X-Elastic-Client-Meta",
            "es=7.17.29")
        .has("/responses/0/hits/hits/0/_type", "'_doc'");
  }

  @Test
  void aDocumentAsDeepAsAllowedComesBackInEveryForm() {
    node.send("PUT /books", "{'mappings':{'enabled':false}}").is(200);
    node.send("PUT /books/_doc/1?refresh", "{'a':".repeat(1000) + "'end'" + "}".repeat(1000))
        .is(201);
    for (String form : List.of("pretty", "format=yaml", "_source=a", "filter_path=**.a")) {
      assertThat(node.send("GET /books/_search?" + form).is(200).text()).contains("\"end\"");
    }
  }

  @Test
  void aNameCannotAddARowToATable() {
    node.send("PUT /books", "{'aliases':{'a':{'routing':'1\\nb 2'}}}").is(200);
    assertThat(node.send("GET /_cat/aliases?h=a,ri").text()).isEqualTo("a 1?b 2\n");
  }

  @Test
  void anAnswerIsCompressedForThoseWhoAsk() {
    assertThat(
            node.send("GET /", "", "Accept-Encoding", "br, GZIP;q=0.5").header("Content-Encoding"))
        .isEqualTo("gzip");
    assertThat(node.send("GET /", "", "Accept-Encoding", "gzip;q=0, br").header("Content-Encoding"))
        .isNull();
  }

  @Test
  void aWrongMethodPathOrContentTypeGetsABareError() {
    assertThat(node.send("DELETE /_search").is(405).header("Allow")).isEqualTo("GET,POST");
    node.send("POST /books/_knn_search", "{}")
        .is(400)
        .has("/error", "'no handler found for uri [/books/_knn_search] and method [POST]'");
    node.send("PUT /books/_doc/1", "{}", "Content-Type", "text/plain").is(406);
    node.send("HEAD /books").is(404);
  }

  @Test
  void anAnswerCanBeFilteredIndentedOrYaml() {
    String request = "GET /_count?filter_path=count,**.f*";
    assertThat(node.send(request + "&pretty").text())
        .isEqualTo("{\n  \"count\" : 0,\n  \"_shards\" : {\n    \"failed\" : 0\n  }\n}\n");
    assertThat(node.send(request, "", "Accept", "application/yaml").text())
        .isEqualTo("---\ncount: 0\n_shards:\n  failed: 0\n");
  }

  @Test
  void anErrorIsNeverFilteredAndHasATraceOnRequest() {
    node.send("GET /missing?filter_path=took")
        .fails(404, "index_not_found", "missing")
        .lacks("/error/stack_trace");
    assertThat(node.send("GET /missing?error_trace").at("/error/stack_trace").asText())
        .contains("at shardbook.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          PUT /b/_doc/1?refesh             | {}                          | [refesh] -> did you mean [refresh]?
          PUT /b/_doc/1?refresh=soon       | {}                          | [soon]
          PUT /b/_doc/1?routing=a&routing=b | {}                         | [routing]
          PUT /b/_doc/1?version=2          | {}                          | if_seq_no
          PUT /b/_doc/1                    | ``                          | body is required
          DELETE /b/_doc/1                 | {}                          | having a body
          POST /b/_update/1                | {'script':'x','upsert':{}}  | [script]
          PUT /b                           | {'setings':{}}              | did you mean [settings]
          PUT /b                           | {'settings':{'shards':1}}   | [index.shards]
          PUT /b                           | {} {}                       | after the end
          POST /_search                    | {'size':1,'size':2}         | size
          POST /_search                    | {'size':1.5}                | [size]
          POST /_search                    | {'min_score':'NaN'}         | [min_score]
          POST /_search                    | {'knn':{}}                  | [knn]
          POST /_search                    | {'query':{'mach':{}}}       | [mach] did you mean [match]
          POST /_search                    | {'query':{'match':{'a':{'query':'x','slop':1}}}} | [slop]
          POST /_search                    | {'query':{'span_term':{}}}  | [span_term]
          POST /_search                    | {'query':{'term':{'a':1,'b':2}}} | [a] and [b]
          POST /_search                    | {'sort':{'a':{'mode':'most'}}} | [most]
          POST /_search                    | {'_source':{'only':'a'}}    | [only]
          GET /_search?search_type=scan    | ``                          | [scan]
          GET /_stats/colour               | ``                          | [colour]
          DELETE /,                        | ``                          | names no index
          POST /_bulk                      | ``                          | body is required
          GET /_cat/indices?h=colour       | ``                          | colour
          """)
  void whatWeLackIsRefusedByNameBeforeAnythingChanges(String request, String body, String named) {
    assertThat(node.send(request, body).is(400).at("/error/reason").asText()).contains(named);
    node.send("HEAD /b").is(404);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.0.0.0", "::", "192.0.2.1", "books.example", "_site_"})
  void aNodeRefusesToListenBeyondLoopback(String host, @TempDir Path folder) throws IOException {
    // Were the guard broken, this node would still open no port: it has none for other nodes, and
    // fails on its data before it gets to HTTP.
    Path data = Files.createFile(folder.resolve("not-a-folder"));
    var settings =
        Settings.of(
            Map.of(
                "network.host",
                host,
                "path.data",
                data.toString(),
                "discovery.type",
                "single-node"));
    assertThatThrownBy(() -> Server.start(settings))
        .hasMessageContainingAll("not a loopback address", "shardbook secure");
  }

  @Test
  void aWholeNumberMayEndInPointZero() {
    node.send("POST /_search", "{'size':10.0}").is(200);
  }

  /// The JDK's client would keep the fragment to itself.
  @Test
  void aRawHashDoesNotCutANameShort() throws IOException {
    int port = node.send("PUT /books").is(200).response().uri().getPort();
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.getOutputStream().write("DELETE /books#old HTTP/1.0\r\n\r\n".getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8)).contains("[%23]");
    }
    node.send("HEAD /books").is(200);
  }

  @Test
  void aTakenPortLeavesTheDataFolderFree(@TempDir Path data) throws IOException {
    var settings = Settings.of(Map.of("path.data", data.toString()));
    int taken = node.send("GET /").response().uri().getPort();
    assertThatThrownBy(() -> Server.start(settings.with("http.port", taken)))
        .isInstanceOf(BindException.class);
    Server.start(settings.with("http.port", 0)).close();
  }
}
