package shardbook.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FetchTest {
  private static final TestNode node = new TestNode();

  @BeforeAll
  static void load() {
    String index =
        """
        {'settings':{'number_of_shards':2,'highlight.max_analyzed_offset':200,'max_docvalue_fields_search':4},
         'mappings':{'dynamic':false,'properties':{
          't':{'type':'text','copy_to':'all','fields':{'stop':{'type':'text','analyzer':'stop'}}},
          'zh':{'type':'text','fields':{'pairs':{'type':'text','analyzer':'cjk'}}},
          'all':{'type':'text'},'list':{'type':'text'},'long':{'type':'text'},
          'k':{'type':'keyword','null_value':'none','ignore_above':5},
          'n':{'type':'integer','ignore_malformed':true},'count':{'type':'alias','path':'n'},
          'f':{'type':'float'},'b':{'type':'boolean'},'d':{'type':'date'}}}}
        """;
    node.send("PUT /f", index).is(200);
    String document =
        """
        {'t':'The white whale swam by. A gull & a <b>white</b> sail passed. Then the whale dived.',
         'zh':'天黑了。满天都是小星星。','list':['a white','whale','white whale'],'long':'%s',
         'k':['b c',null,'too long'],'n':[7.5,'x','3'],'f':0.5,'b':'true','d':'2020-01-02',
         'extra':[{'x':1},{'x':2.5}]}
        """
            .formatted("sea" + " and".repeat(60) + " sea");
    node.send("PUT /f/_doc/1?refresh", document).is(201);
    node.send("PUT /f/_doc/2?refresh", "{'all':'a whale and a squid'}").is(201);
  }

  @AfterAll
  static void stop() throws IOException {
    node.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          t | {'match':{'t':'whale'}} | 'fragment_size':30 | ['The white [whale] swam by.','Then the [whale] dived.']
          t | {'match':{'t':'whale dived'}} | 'fragment_size':30,'order':'score' | ['Then the [whale] [dived].','The white [whale] swam by.']
          t | {'match_phrase':{'t':'white whale'}} | 'fragment_size':30 | ['The [white whale] swam by.']
          t | {'match_phrase':{'t':{'query':'then whale','slop':1}}} | 'fragment_size':30 | ['[Then the whale] dived.']
          t | {'prefix':{'t':'gu'}} | 'fragment_size':0,'encoder':'html' | ['A [gull] &amp; a &lt;b&gt;white&lt;&#x2F;b&gt; sail passed.']
          t | {'wildcard':{'t':'s*l'}} | 'boundary_scanner':'word' | ['[sail]']
          t | {'fuzzy':{'t':'dives'}} | 'boundary_scanner':'word' | ['[dived]']
          t | {'query_string':{'query':'t:((gull AND squid) OR swam)'}} | 'boundary_scanner':'word' | ['[swam]']
          t | {'term':{'k':'b c'}} | 'no_match_size':6 | ['The white']
          t | {'match':{'all':'gull'}} | 'require_field_match':false,'boundary_scanner':'word' | ['[gull]']
          t | {'term':{'k':'b c'}} | 'highlight_query':{'term':{'t':'by'}},'fragment_size':0 | ['The white whale swam [by].']
          t | {'match':{'t.stop':'swam'}} | 'matched_fields':['t.stop'],'fragment_size':0 | ['The white whale [swam] by.']
          t | {'match_phrase':{'t':'white whale'}} | 'type':'plain','fragment_size':22 | ['The [white] [whale] swam']
          all | {'match':{'all':'dived'}} | 'fragment_size':0 | ['Then the whale [dived].']
          list | {'match_phrase':{'list':'white whale'}} | 'number_of_fragments':0 | ['[white whale]']
          list | {'match':{'list':'whale'}} | 'order':'none' | ['[whale]','white [whale]']
          k | {'prefix':{'k':'b'}} | 'fragment_size':1 | ['[b c]']
          zh | {'match':{'zh':'星'}} | 'fragment_size':9 | ['满天都是小[星][星]。']
          zh | {'match_phrase':{'zh':'星星'}} | 'fragment_size':9 | ['满天都是小[星星]。']
          zh.pairs | {'match':{'zh.pairs':'小星星'}} | 'fragment_size':9 | ['满天都是[小星星]。']
          long | {'match':{'long':'sea'}} | 'max_analyzed_offset':-1,'boundary_scanner':'word' | ['[sea]']
          """)
  void highlights(String field, String query, String options, String fragments) {
    String body =
        "{'query':%s,'highlight':{'pre_tags':['['],'post_tags':[']'],'fields':{'%s':{%s}}}}"
            .formatted(query, field, options);
    node.send("POST /f/_search", body).has("/hits/hits/0/highlight/" + field, fragments);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'fields':['k','count','b'] | fields | {'k':['b c','none'],'count':[7,3],'b':[true]}
          'fields':['k','n'] | ignored_field_values | {'k':['too long'],'n':['x']}
          'fields':[{'field':'d','format':'yyyy'},'_id','zh.*'] | fields | {'d':['2020'],'_id':['1'],'zh.pairs':['天黑了。满天都是小星星。']}
          'fields':[{'field':'ex*','include_unmapped':true}] | fields | {'extra.x':[1,2.5]}
          'docvalue_fields':['n','b','d',{'field':'f','format':'0.00'}] | fields | {'n':[3,7],'b':[true],'d':['2020-01-02T00:00:00.000Z'],'f':['0.50']}
          'post_filter':{'term':{'b':{'value':true,'_name':'yes'}}} | matched_queries | ['yes']
          'explain':true | _explanation/value | 1.0
          """)
  void showsWhatWasAskedFor(String options, String member, String expected) {
    node.send("POST /f/_search", "{'query':{'ids':{'values':['1']}}," + options + "}")
        .has("/hits/hits/0/" + member, expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'fields':[{'field':'k','format':'yyyy'}] | support formats
          'docvalue_fields':['t'] | has no doc values
          'docvalue_fields':['k','n','f','b','d'] | index.max_docvalue_fields_search
          'highlight':{'type':'fvh'} | fvh
          'highlight':{'fields':{'t':{'phrase_limit':3}}} | phrase_limit
          'highlight':{'pre_tags':['<b>']} | post_tags
          """)
  void refusesByName(String options, String named) {
    String body = "{'query':{'match':{'long':'sea'}}," + options + "}";
    assertThat(node.send("POST /f/_search", body).is(400).text()).contains(named);
  }

  @Test
  void aTextOverTheLimitFailsItsShard() {
    String body = "{'query':{'match':{'long':'sea'}},'highlight':{'fields':{'long':{}}}}";
    assertThat(node.send("POST /f/_search", body).has("/_shards/failed", "1").text())
        .contains("index.highlight.max_analyzed_offset");
  }

  @Test
  void explainsOneDocument() {
    String query = "{'query':{'match':{'all':'squid'}}}";
    var score = node.send("POST /f/_search", query).at("/hits/hits/0/_score");
    node.send("POST /f/_explain/2?_source", query)
        .has("/matched", "true")
        .has("/explanation/value", score.toString())
        .has("/get/_source/all", "'a whale and a squid'");
    node.send("GET /f/_explain/1?q=all:squid").is(200).has("/matched", "false").lacks("/get");
    node.send("POST /f/_explain/3", query).is(404).has("/matched", "false");
    node.send("POST /f/_explain/1", "{}").is(400);
  }

  @Test
  void explainsByTheStatisticsOfAllShardsUnderDfs() {
    String path = "POST /f/_search?search_type=dfs_query_then_fetch&explain";
    var hits = node.send(path, "{'query':{'match':{'all':'whale'}}}").at("/hits/hits");
    assertThat(hits)
        .hasSize(2)
        .allSatisfy(hit -> {
          assertThat(hit.at("/_explanation/value")).isEqualTo(hit.get("_score"));
          assertThat(hit.at("/_explanation/details/0/details/1/details/1/value").asInt())
              .isEqualTo(2);
        });
  }

  @Test
  void commonOptionsAreNotMultipliedWithoutEnd() {
    String body = "{'highlight':{'highlight_query':{'terms':{'k':[%s1]}},'fields':[%s{'t':{}}]}}";
    node.send("POST /f/_search", body.formatted("1,".repeat(1000), "{'t':{}},".repeat(100)))
        .is(200);
    node.send("POST /f/_search", body.formatted("1,".repeat(1000), "{'t':{}},".repeat(1000)))
        .fails(400, "parsing", "past the limit of 1048576 characters");
  }
}
