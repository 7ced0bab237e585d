package shardbook.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TemplatesTest {
  @RegisterExtension static final TestNode node = new TestNode();

  @AfterEach
  void forget() {
    Stream.of("index_template", "component_template", "template")
        .forEach(kind -> node.send("DELETE /_" + kind + "/*").is(200));
  }

  @Test
  void componentsThenTheTemplateThenTheRequest() {
    node.send(
            "PUT /_component_template/base",
            """
            {'template': {'settings': {'number_of_shards': 2, 'refresh_interval': '5s'},
             'mappings': {'properties': {'o.a': {'type': 'keyword', 'ignore_above': 9}, 'o.b': {'type': 'long'}}}}}\
            """)
        .is(200);
    node.send(
            "PUT /_index_template/t",
            """
            {'index_patterns': 'log-*', 'composed_of': ['base'], 'template': {'settings': {'number_of_shards': 3},
             'aliases': {'{index}-now': {}}, 'mappings': {'properties': {'o': {'properties': {'a': {'type': 'text'}}}}}}}\
            """)
        .is(200);
    node.send("PUT /log-1", "{'settings': {'refresh_interval': '9s'}}").is(200);
    node.send("GET /log-1-now")
        .has("/log-1/settings/index/number_of_shards", "'3'")
        .has("/log-1/settings/index/refresh_interval", "'9s'")
        .has(
            "/log-1/mappings/properties/o/properties",
            "{'a': {'type': 'text'}, 'b': {'type': 'long'}}");
    node.send("POST /_index_template/_simulate_index/log-2")
        .has("/template/aliases", "{'log-2-now': {}}");
    node.send("DELETE /_component_template/base").fails(400, "illegal_argument", "[t]");
    node.send("GET /_cat/component_templates?h=name,included_in&format=json")
        .has("/0/included_in", "'[t]'");
  }

  @Test
  void legacyTemplatesMergeInOrderUnlessAnIndexTemplateMatches() {
    node.send(
        "PUT /_template/z",
        "{'index_patterns': '*', 'settings': {'number_of_shards': 2, 'priority': 7}}");
    node.send(
        "PUT /_template/a?order=1", "{'index_patterns': '*', 'settings': {'number_of_shards': 3}}");
    node.send("PUT /_index_template/n", "{'index_patterns': 'new'}");
    node.send(
        "POST /_bulk", "{'index': {'_index': 'old'}}\n{}\n{'index': {'_index': 'new'}}\n{}\n");
    node.send("GET /_settings")
        .has("/old/settings/index/number_of_shards", "'3'")
        .has("/old/settings/index/priority", "'7'")
        .lacks("/new/settings/index/priority");
    node.send("POST /_index_template/_simulate/n").has("/overlapping/0/name", "'a'");
  }

  @Test
  void anOptionalComponentStaysWhileATemplateNeedsItsAnalyzer() {
    node.send(
            "PUT /_component_template/c",
            "{'template': {'settings': {'analysis.analyzer.own.type': 'simple'}}}")
        .is(200);
    String user =
        "{'index_patterns': 'a', 'composed_of': 'c', 'ignore_missing_component_templates': 'c'";
    String field = "{'properties': {'f': {'type': 'text', 'analyzer': 'own'}}}";
    node.send("PUT /_index_template/t", user + ", 'template': {'mappings': " + field + "}}")
        .is(200);
    node.send("DELETE /_component_template/c").is(400);
    node.send("PUT /_index_template/t", user + "}").is(200);
    node.send("DELETE /_component_template/c").is(200);
  }

  @Test
  void aTemplateThatCouldMakeNoIndexIsRefused() {
    node.send("PUT /_index_template/t", "{'index_patterns': 'a', 'composed_of': 'c'}").is(400);
    node.send("PUT /_component_template/c", "{'template': {}}").is(200);
    node.send("PUT /_index_template/t", "{'index_patterns': 'a', 'composed_of': 'c'}").is(200);
    node.send(
            "PUT /_component_template/c",
            "{'template': {'mappings': {'properties': {'f': {'type': 'text', 'analyzer': 'none'}}}}}")
        .is(400);
    node.send("PUT /_template/t", "{'index_patterns': 'a', 'settings': {'shards': 1}}").is(400);
  }

  @Test
  void ofManyRivalsPutAtOnceOnlyOneIsStored() {
    try (var threads = Executors.newCachedThreadPool()) {
      for (int i = 0; i < 8; i++) {
        String path = "PUT /_index_template/t" + i;
        threads.execute(() -> node.send(path, "{'index_patterns': 'a*'}"));
      }
    }
    assertThat(node.send("GET /_index_template").at("/index_templates")).hasSize(1);
  }
}
