package shardbook.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import shardbook.server.TestNode.Reply;

/// Each processor, through `_simulate`.
class ProcessorsTest {
  @RegisterExtension static final TestNode node = new TestNode();

  /// A backquote stands for an apostrophe, since an apostrophe stands for a quote.
  private static Reply simulate(String processors, String source) {
    String body =
        "{'pipeline': {'processors': [" + processors + "]}, 'docs': [{'_source': " + source + "}]}";
    return node.send("POST /_ingest/pipeline/_simulate", body.replace("`", "\\u0027"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " | ",
      quoteCharacter = '§',
      textBlock =
          """
          {'set': {'field': 'b.{{k}}', 'value': ['{{a.1}}', {'c': 2}]}} | {'k': 'x', 'a': [1, 2]} | {'k': 'x', 'a': [1, 2], 'b': {'x': ['2', {'c': 2}]}}
          {'set': {'field': 'b', 'copy_from': 'a'}}, {'remove': {'field': 'a.x'}} | {'a': {'x': 1}} | {'a': {}, 'b': {'x': 1}}
          {'set': {'field': 'b', 'value': '{{none}}', 'ignore_empty_value': true}} | {} | {}
          {'append': {'field': 'a', 'value': [1, 2, 2], 'allow_duplicates': false}} | {'a': 1} | {'a': [1, 2]}
          {'remove': {'keep': ['a.x', 'c']}} | {'a': {'x': 1, 'y': 2}, 'b': 3, 'c': 4} | {'a': {'x': 1}, 'c': 4}
          {'rename': {'field': 'a', 'target_field': 'a.b'}} | {'a': 1} | {'a': {'b': 1}}
          {'rename': {'field': 'a', 'target_field': 'b.c', 'ignore_failure': true}} | {'a': 1, 'b': 2} | {'a': 1, 'b': 2}
          {'rename': {'field': 'a.0', 'target_field': 'b.c', 'ignore_failure': true}} | {'a': [1, 2], 'b': 2} | {'a': [1, 2], 'b': 2}
          {'dissect': {'field': 'a', 'pattern': '%{a/2} %{+a/1} %{+b} %{b}'}} | {'a': 'p q r s'} | {'a': 'qp', 'b': 'rs'}
          {'dot_expander': {'field': '*'}} | {'_ingest.x': 1} | {'_ingest': {'x': 1}}
          {'dot_expander': {'field': '*'}} | {'a.b': 1, 'a': {'b': 0}} | {'a': {'b': [0, 1]}}
          {'trim': {'field': 'a'}}, {'uppercase': {'field': 'a'}}, {'lowercase': {'field': 'n', 'ignore_missing': true}} | {'a': [' x', 'y '], 'n': null} | {'a': ['X', 'Y'], 'n': null}
          {'urldecode': {'field': 'a'}}, {'html_strip': {'field': 'a'}} | {'a': '%3Cb%3Ex%3C/b%3E+%26lt;'} | {'a': 'x <'}
          {'gsub': {'field': 'a', 'pattern': '([0-9]+)-', 'replacement': '<$1>'}} | {'a': '1-22-x'} | {'a': '<1><22>x'}
          {'split': {'field': 'a', 'separator': ','}}, {'sort': {'field': 'a'}}, {'join': {'field': 'a', 'separator': '+'}} | {'a': 'b,,a,,'} | {'a': '+a+b'}
          {'convert': {'field': 'a', 'type': 'auto'}} | {'a': ['1', '1.5', 'True', 'NaN']} | {'a': [1, 1.5, true, 'NaN']}
          {'bytes': {'field': 'a'}}, {'json': {'field': 'b'}} | {'a': '2kb', 'b': '[1]'} | {'a': 2048, 'b': [1]}
          {'date': {'field': 'a', 'target_field': 'a', 'formats': ['UNIX', 'dd/MMM/yyyy:HH:mm:ss Z']}} | {'a': '10/Oct/2000:13:55:36 -0700'} | {'a': '2000-10-10T20:55:36.000Z'}
          {'date_index_name': {'field': 'a', 'date_rounding': 'M', 'index_name_prefix': 'x-'}}, {'set': {'field': 'a', 'copy_from': '_index'}} | {'a': '2020-02-20T10:00:00Z'} | {'a': 'x-2020-02-01'}
          {'kv': {'field': 'a', 'field_split': ' ', 'value_split': '=', 'target_field': 't'}} | {'a': 'x=1 y=a=b x=2'} | {'a': 'x=1 y=a=b x=2', 't': {'x': ['1', '2'], 'y': 'a=b'}}
          {'dissect': {'field': 'a', 'pattern': '[%{a->} %{?x} %{*k}=%{&k}] %{+a}', 'append_separator': '-'}} | {'a': '[p   q r=s] t u'} | {'a': 'p-t u', 'r': 's'}
          {'grok': {'field': 'a', 'patterns': ['^x$', '%{IP:c.ip} (?<a>[a-z]+) %{N:n:int}'], 'pattern_definitions': {'N': '%{INT}'}}} | {'a': '2001:db8::7 get 12'} | {'a': 'get', 'c': {'ip': '2001:db8::7'}, 'n': 12}
          {'foreach': {'field': 'a', 'processor': {'foreach': {'field': '_ingest._value', 'processor': {'append': {'field': 'b', 'value': '{{_ingest._value}}'}}}}}} | {'a': [[1, 2], [3]]} | {'a': [[1, 2], [3]], 'b': ['1', '2', '3']}
          {'foreach': {'field': 'a', 'processor': {'uppercase': {'field': '_ingest._key'}}}} | {'a': {'x': 1}} | {'a': {'X': 1}}
          {'grok': {'field': 'a', 'patterns': ['^%{INT}$', '%{WORD}'], 'trace_match': true}}, {'set': {'field': 'a', 'copy_from': '_ingest._grok_match_index'}} | {'a': 'x'} | {'a': '1'}
          {'remove': {'field': '_index', 'ignore_failure': true}}, {'set': {'field': 'a', 'copy_from': '_index'}} | {} | {'a': '_index'}
          {'terminate': {}}, {'fail': {'message': 'no'}} | {'a': 1.50} | {'a': 1.50}
          {'fail': {'message': 'm', 'tag': 't', 'on_failure': [{'set': {'field': 'a', 'value': '{{_ingest.on_failure_processor_tag}}{{_ingest.on_failure_message}}'}}]}} | {} | {'a': 'tm'}
          """)
  void aProcessorDoesItsJob(String processors, String before, String after) {
    simulate(processors, before).is(200).has("/docs/0/doc/_source", after);
  }

  @Test
  void grokReadsAnAccessLog() {
    String line =
        "127.0.0.1 - ann [10/Oct/2000:13:55:36 -0700] \\'GET /a.gif HTTP/1.0\\' 200 2326 \\'-\\' \\'curl\\'";
    simulate(
            "{'grok': {'field': 'a', 'patterns': ['%{COMBINEDAPACHELOG}']}}",
            "{'a': '" + line + "'}")
        .has("/docs/0/doc/_source/clientip", "'127.0.0.1'")
        .has("/docs/0/doc/_source/timestamp", "'10/Oct/2000:13:55:36 -0700'")
        .has("/docs/0/doc/_source/bytes", "'2326'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '§',
      textBlock =
          """
          ctx.n == 2.0 && ctx[`s`] != `x` -> true
          ctx.none?.deep != null || !(ctx.n < 3) -> false
          ctx.tags.contains(`b`) && ctx.tags[0].toUpperCase().startsWith(`A`) -> true
          [`x`, `y`].contains(ctx.s) -> false
          return ctx.containsKey(`s`) && ctx.tags instanceof List && ctx._index.length() > 0; -> true
          ctx.none != null && ctx.none.size() > 1 -> false
          """)
  void aConditionDecidesWhetherAProcessorRuns(String condition, boolean holds) {
    simulate(
            "{'set': {'field': 'ran', 'value': true, 'if': '" + condition + "'}}",
            "{'n': 2, 's': 'pig', 'tags': ['a', 'b'], 'ran': false}")
        .has("/docs/0/doc/_source/ran", "" + holds);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '§',
      textBlock =
          """
              {'script': {'source': '1'}} -> [script]
              {'drop': {'if': 'ctx.a = 1'}} -> at [=]
              {'drop': {'if': 'ctx.a.getClass() == null'}} -> at [getClass]
              {'trim': {'field': 'a', 'feild': 'b'}} -> [feild]
              {'set': {'value': 1}} -> [field] required
              {'set': {'field': 'a', 'value': '{{#toJson}}a{{/toJson}}'}} -> toJson
              {'split': {'field': 'a', 'separator': '(?<=a)b'}} -> lookaround
              {'split': {'field': 'a', 'separator': '((a{999}){999}){999}'}} -> repeats written out
              {'split': {'field': 'a', 'separator': '((a{999}[)(]){999}(?i)){999}'}} -> repeats written out
              {'split': {'field': 'a', 'separator': '((a{999})(?i){999})(?s){999}'}} -> repeats written out
          {'split': {'field': 'a', 'separator': '(?i)ᲀ'}} -> U+1C80
          {'split': {'field': 'a', 'separator': '(?i:[a-龥])'}} -> U+1C80
          {'split': {'field': 'a', 'separator': '(?i)[a-\\\\x{2000}]'}} -> U+1C80
          {'grok': {'field': 'a', 'patterns': ['%{A}'], 'pattern_definitions': {'A': '%{A}%{A}'}}} -> refer to themselves
          """)
  void whatIsNotSupportedIsRefusedByName(String processor, String named) {
    simulate(processor, "{}").fails(400, "parse", named);
  }

  @Test
  void aPatternThatWouldBacktrackForEverJustFails() {
    simulate(
            "{'grok': {'field': 'a', 'patterns': ['^(a+)+$']}}",
            "{'a': '" + "a".repeat(500) + "!'}")
        .has("/docs/0/error/type", "'illegal_argument_exception'");
  }

  @Test
  void aPipelineCannotFillTheHeapEvenIfItIgnoresFailures() {
    String doubling = "{'set': {'field': 'a', 'value': '{{a}}{{a}}', 'ignore_failure': true}}";
    Reply reply = simulate(String.join(",", Collections.nCopies(60, doubling)), "{'a': 'x'}");
    assertThat(reply.at("/docs/0/error/reason").asText()).contains("wrote over 1 MB");
  }

  @Test
  @Tag("slow")
  void aSearchFromEveryMatchToTheEndRunsOutOfTime() {
    Reply reply =
        simulate(
            "{'split': {'field': 'a', 'separator': 'a.*z|a'}}",
            "{'a': '" + "a".repeat(200_000) + "'}");
    assertThat(reply.at("/docs/0/error/reason").asText()).contains("processor time");
  }

  @Test
  void aVerboseSimulationShowsEachStep() {
    node.send(
            "POST /_ingest/pipeline/_simulate?verbose",
            """
            {'docs': [{'_source': {}}], 'pipeline': {'processors': [
              {'set': {'field': 'a', 'value': 1, 'tag': 'one'}}, {'drop': {'if': 'false'}},
              {'trim': {'field': 'a', 'ignore_failure': true}}, {'remove': {'field': 'a'}},
              {'fail': {'message': 'no'}}]}}\
            """)
        .has("/docs/0/processor_results/0/doc/_source", "{'a': 1}")
        .has("/docs/0/processor_results/0/tag", "'one'")
        .has("/docs/0/processor_results/1/status", "'skipped'")
        .has("/docs/0/processor_results/2/status", "'error_ignored'")
        .has("/docs/0/processor_results/3/doc/_source", "{}")
        .has("/docs/0/processor_results/4/error/reason", "'no'");
  }
}
