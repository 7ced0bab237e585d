package shardbook.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Query strings, suggestions, joins, `_validate/query` and `_field_caps`, over HTTP.
class SyntaxTest {
  private static final TestNode node = new TestNode();

  @BeforeAll
  static void load() {
    node.send(
            "PUT /books",
            """
            {'settings': {'number_of_shards': 2}, 'mappings': {'properties': {
              'title': {'type': 'text', 'analyzer': 'english', 'fields': {'exact': {'type': 'text'}}},
              'name': {'type': 'alias', 'path': 'title'},
              'place': {'type': 'keyword', 'meta': {'of': 'plot'}}}}}\
            """)
        .is(200);
    String books =
        """
        {'index':{'_id':'moby'}}
        {'title':'The White Whales','year':1851,'place':'South Seas','out':'1851-10-18T23:00:00Z'}
        {'index':{'_id':'fang'}}
        {'title':'White Fang','year':1906,'place':'Yukon'}
        {'index':{'_id':'wolf'}}
        {'title':'The Sea-Wolf','year':1904}
        """;
    node.send("POST /books/_bulk?refresh", books).has("/errors", "false");
    node.send(
            "PUT /farm",
            """
            {'settings': {'number_of_shards': 2}, 'mappings': {'properties': {'year': {'type': 'keyword'},
              'kin': {'type': 'join', 'relations': {'sty': 'sow', 'sow': 'piglet'}}}}}\
            """)
        .is(200);
    String farm =
        """
        {'index':{'_id':'sty','routing':'r'}}
        {'kin':'sty'}
        {'index':{'_id':'rosie','routing':'r'}}
        {'kin':{'name':'sow','parent':'sty'}}
        {'index':{'_id':'pip','routing':'r'}}
        {'kin':{'name':'piglet','parent':'rosie'}}
        """;
    node.send("POST /farm/_bulk?refresh", farm).has("/errors", "false");
  }

  @AfterAll
  static void stop() throws IOException {
    node.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          name:(white -fang)          ; ``                                            ; moby
          the AND wolf                ; ,'default_field':'title'                      ; wolf
          year:[1851 TO 1906}         ; ``                                            ; moby wolf
          year:>=1904 _exists_:place  ; ,'default_operator':'AND'                     ; fang
          South Seas                  ; ,'fields':['place']                           ; moby
          WH?T* AND /f.ng/ AND fnag~  ; ``                                            ; fang
          \\"whale white\\"~2         ; ,'fields':['title']                           ; moby
          \\"white whale\\"           ; ,'fields':['title'],'quote_field_suffix':'.exact' ; ``
          white fang +year:*          ; ,'default_field':'title','minimum_should_match':2 ; fang
          sea-wo*                     ; ,'analyze_wildcard':true                      ; wolf
          out:1851-10-19              ; ,'time_zone':'+02:00'                         ; moby
          year:old wolf               ; ,'fields':['title'],'lenient':true            ; wolf
          """)
  void aQueryStringFinds(String text, String options, String ids) {
    String query = "{'query':{'query_string':{'query':'" + text + "'" + options + "}}}";
    assertThat(node.send("POST /books/_search", query).is(200).ids())
        .containsExactlyInAnyOrderElementsOf(
            ids.isEmpty() ? List.of() : List.of(ids.split(" ", -1)));
  }

  @Test
  void aQueryStringMayStandInTheUrl() {
    node.send("GET /books/_count?q=white+fang&df=title&default_operator=AND").has("/count", "1");
    node.send("GET /books/_search?q=(white")
        .fails(400, "search_phase_execution", "[(] is never closed, at character 1");
    node.send("GET /books/_search?q=old&df=year").fails(400, "search_phase_execution", "old");
    node.send("GET /books/_search?df=title").fails(400, "illegal_argument", "[df]");
  }

  @Test
  void flagsTurnOperatorsOff() {
    String query = "{'query':{'simple_query_string':{'query':'white + -fang','flags':'%s'}}}";
    assertThat(node.send("POST /books/_search", query.formatted("ALL")).ids())
        .containsExactly("moby");
    assertThat(node.send("POST /books/_search", query.formatted("AND|WHITESPACE")).ids())
        .containsExactly("fang");
    node.send("POST /books/_search", query.formatted("XOR")).fails(400, "parsing", "[XOR]");
  }

  @Test
  void aSearchThatOnlySuggestsHasNoHits() {
    node.send(
            "POST /books/_search?typed_keys",
            "{'suggest':{'text':'a whiet','s':{'term':{'field':'title.exact'}}}}")
        .has("/hits/total/value", "0")
        .has(
            "/suggest/term#s/1",
            "{'text':'whiet','offset':2,'length':5,'options':[{'text':'white','score':0.8,'freq':2}]}");
    node.send("GET /books/_search?suggest_field=title&suggest_text=wlof&suggest_size=1")
        .has("/suggest/title/0/options/0/text", "'wolf'");
    node.send("POST /books/_search", "{'suggest':{'s':{'text':'a','phrase':{}}}}")
        .fails(400, "parsing", "[phrase]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'bool':{'must':[JOIN]}}",
        "{'bool':{'filter':{'constant_score':{'filter':JOIN}}}}",
        "{'dis_max':{'queries':[JOIN,{'match':{'wrapper':{'query':'a field'}}}]}}",
        "{'boosting':{'positive':JOIN,'negative':{'match_none':{}},'negative_boost':0.5}}",
        "{'wrapper':{'query':'WRAPPED'}}"
      })
  void innerHitsAreFoundWithinAnyQuery(String query) {
    String join = "{'has_parent':{'parent_type':'sow','query':{'match_all':{}},'inner_hits':{}}}";
    String wrapped =
        Base64.getEncoder().encodeToString(TestNode.quoted(join).getBytes(StandardCharsets.UTF_8));
    node.send(
            "POST /farm/_search",
            "{'query':" + query.replace("JOIN", join).replace("WRAPPED", wrapped) + "}")
        .has("/hits/hits/0/inner_hits/sow/hits/hits/0/_id", "'rosie'");
  }

  @Test
  void innerHitsNestAsTheirJoinsDo() {
    String piglets = "{'has_child':{'type':'piglet','query':{'match_all':{}},'inner_hits':{}}}";
    node.send(
            "POST /farm/_search",
            "{'query':{'has_child':{'type':'sow','query':"
                + piglets
                + ",'inner_hits':{'name':'sows'}}}}")
        .has("/hits/hits/0/inner_hits/sows/hits/hits/0/inner_hits/piglet/hits/hits/0/_id", "'pip'");
    node.send(
            "POST /farm/_search",
            "{'query':{'has_parent':{'parent_type':'sow','query':{'match_all':{}},'inner_hits':{}}}}")
        .has("/hits/hits/0/inner_hits/sow/hits/hits/0/_id", "'rosie'");
    node.send("POST /books/_search", "{'query':" + piglets + "}")
        .fails(400, "search_phase_execution", "no join field");
  }

  @Test
  void aPartitionedIndexCannotGainAJoinField() {
    node.send(
            "PUT /parts",
            "{'settings':{'number_of_shards':3,'routing_partition_size':2},'mappings':{'_routing':{'required':true}}}")
        .is(200);
    node.send(
            "PUT /parts/_mapping",
            "{'_routing':{'required':true},'properties':{'kin':{'type':'join','relations':{'a':'b'}}}}")
        .fails(400, "illegal_argument", "partitioned index [parts]");
  }

  @Test
  void validationSaysWhatEachIndexMakesOfAQuery() {
    node.send("GET /books,farm/_validate/query?explain&q=old&df=year")
        .has("/valid", "false")
        .has("/explanations/0/valid", "false")
        .has("/explanations/1", "{'index':'farm','valid':true,'explanation':'year:old'}");
    node.send("POST /books/_validate/query", "{'query':{'boool':{}}}").has("", "{'valid':false}");
  }

  @Test
  void fieldCapabilitiesNameIndicesOnlyWhereTheyDisagree() {
    node.send("GET /books,farm/_field_caps?fields=year,pl*,kin")
        .has("/fields/year/long/indices", "['books']")
        .has("/fields/kin/join/searchable", "true")
        .has("/fields/place/keyword/meta", "{'of':['plot']}")
        .lacks("/fields/place/keyword/indices");
    node.send("GET /books,farm/_field_caps?fields=place&include_unmapped")
        .has("/fields/place/unmapped/indices", "['farm']");
  }
}
