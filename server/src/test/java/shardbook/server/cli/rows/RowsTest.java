package shardbook.server.cli.rows;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static shardbook.server.cli.rows.Loaded.file;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowsTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          -12                       => -12
          1,234.5                   => 1234.5
          1.234,5                   => 1234.5
          1,234,567                 => 1234567
          12,34,567                 => 1234567
          1\u00a0234,50\u00a0€      => 1234.50
          0,125                     => 0.125
          ($1,200.00)               => -1200.00
          $-0.5                     => -0.5
          −7.25                     => -7.25
          0.5-                      => -0.5
          １２．５                      => 12.5
          1.5E+03                   => 1.5E+3
          12%                       => 12
          9223372036854775807       => 9223372036854775807
          TRUE                      => true
          2024/1/31                 => '2024-01-31'
          2024年1月31日                => '2024-01-31'
          31.01.2024 9:05           => '2024-01-31T09:05'
          1/31/2024 12:05:06 AM     => '2024-01-31T00:05:06'
          31-Jan-2024               => '2024-01-31'
          Sept 3rd, 2024            => '2024-09-03'
          2024-01-31 09:05:06.5 UTC => '2024-01-31T09:05:06.5Z'
          Wed, 31 Jan 2024 09:05:06 +0100 => '2024-01-31T09:05:06+0100'
          5/5/2024                  => '2024-05-05'
          02554                     => '02554'
          +14155550123              => '+14155550123'
          192.168.100.200           => '192.168.100.200'
          9223372036854775808       => '9223372036854775808'
          12E999                    => '12E999'
          (1995)                    => '(1995)'
          5²                        => '5²'
          2024-02-30                => '2024-02-30'
          31/1/24                   => '31/1/24'
          NA                        => 'NA'
          """)
  void aCellIsReadAs(String cell, String value) throws Exception {
    assertThat(Loaded.of(null, file("k\tv¶a\t" + cell)).brief())
        .isEqualTo("{k:'a',v:" + value + "}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          a;b¶1,234;0,5                   =>                   => {a:1.234,b:0.5}
          a;b¶1,234;0.5                   =>                   => {a:1234,b:0.5}
          a;b¶1,234;x                     => --decimal comma   => {a:1.234,b:'x'}
          a;b¶1.2;0,5                     => --decimal comma   => {a:'1.2',b:0.5}
          a,b¶03/04/2020,13/04/2020       =>                   => {a:'2020-04-03',b:'2020-04-13'}
          a¶03/04/2020                    => --dates mdy       => {a:'2020-03-04'}
          a¶31/1/49¶31/1/50               => --first-year 1950 => {a:'2049-01-31'}{a:'1950-01-31'}
          a¶1.234                         => --type a=keyword  => {a:'1.234'}
          a,b¶1,NA¶n/a,x¶#DIV/0!,         =>                   => {a:1,b:'NA'}{b:'x'}
          a,b¶-,-¶1,2                     =>                   => {a:1,b:2}
          a¶$1¶€2                         =>                   => {a:'$1'}{a:'€2'}
          sep=;¶a;b¶1;2¶3;4               =>                   => {a:1,b:2}{a:3,b:4}
          `# From: x¶a,b¶1,2`             =>                   => {a:1,b:2}
          Size,,,Cost¶a,b,c,d¶1,2,3,4     =>                   => {a:1,b:2,c:3,d:4}
          a,b¶1,2¶a,b¶3,4                 =>                   => {a:1,b:2}{a:3,b:4}
          ,a¶0,x                          =>                   => {column_1:0,a:'x'}
          No.,a,a,a.b,c.d¶1,2,3,4,5       =>                   => {No:1,a:2,a_2:3,a b:4,c.d:5}
          land,2020¶Peru,1                => --header 1        => {land:'Peru',2020:1}
          Peru,1                          => --columns a,b     => {a:'Peru',b:1}
          a|b¶'Al' x|'                    => --no-quotes       => {a:'\\'Al\\' x',b:'\\''}
          a,b¶x,2¶y¶Total,2               => --every-row       => {a:'x',b:2}{a:'y'}{a:'Total',b:2}
          [{'a':1},{'a':'],'}]            =>                   => {a:1}{a:'],'}
          {¶'a':[1]¶}¶{¶'a':2¶}           =>                   => {a:[1]}{a:2}
          {'a':['31 Jan 2024',''],'b':'1'} =>                  => {a:['2024-01-31',null],b:'1'}
          """)
  void aFileIsReadAs(String text, String options, String documents) throws Exception {
    Loaded loaded = Loaded.of(options, file(text));
    assertThat(loaded.brief()).isEqualTo(documents);
    assertThat(loaded.faults()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          a;b¶x;1,234          =>        => rows:2: [1,234] may be 1234 (give --decimal point) or 1.234
          a;b¶1.5;2,5          =>        => [1.5] on line 2 needs --decimal point, but [2,5] on line 2
          {'a':'03/04/2020'}   =>        => rows:1: [03/04/2020] may be 2020-04-03 (give --dates dmy)
          a¶13/1/2020¶1/13/2020 =>       => needs --dates dmy, but [1/13/2020] on line 3
          a,b;c¶d,e;f          =>        => Say which with --separator
          Peru,1¶Chad,2        =>        => rows:1: this may be the header, but [1] looks like a value
          Made,by me,¶a,b,c¶1,2,3 =>     => rows:1: this may be the header, but column 3 has no name
          Ships¶¶name¶Pequod   =>        => rows:1: this may be the header or a title
          a,b¶1,2              => --id c => there is no field [c] in rows, only [a, b]
          a,b¶                 =>        => rows has no rows
          ``                   =>        => rows has no rows
          """)
  void aFileIsRefusedWithTheCause(String text, String options, String message) {
    assertThatIOException()
        .isThrownBy(() -> Loaded.of(options, file(text)))
        .withMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          a,b¶1,'x¶y'¶2,'open¶3,z¶4,'q' => 3 => rows:4: its quotation marks do not pair up
          a,b¶1,x¶2,'open¶3,z           => 2 => rows:3: its quotation marks do not pair up
          a,b¶1,x¶¶2,y,z¶3,z            => 2 => rows:4: the row has 3 of 2 cells
          a,b¶1,x¶2¶3,z                 => 2 => rows:3: the row has 1 of 2 cells
          a,b,c¶-,$,(kg)¶x,1,2          => 1 => rows:2: the first row looks like units
          a,b¶x,1¶y,2¶Total,3           => 2 => rows:4: the last row looks like totals
          [¶{'a':1},¶{'a':NaN},¶{'a':3}] => 2 => rows:3: the row is not one whole JSON object
          {'a':1}¶{'a':1e9999999999}¶{'a':3} => 2 => rows:2: a number in the row is out of range
          [{'a':1},¶7,¶{'a':3}]         => 2 => rows:2: the row is not a JSON object
          [{'a':1},¶{'a':2}             => 2 => rows:2: the array has no closing ]
          [{'a':1},¶{'a':2,¶{'a':3}     => 1 => rows:2: the row is never closed
          """)
  void aBadRowIsNamedAndTheRestLoad(String text, int good, String fault) throws Exception {
    Loaded loaded = Loaded.of(null, file(text));
    assertThat(loaded.sources()).hasSize(good);
    assertThat(loaded.faults()).singleElement().asString().startsWith(fault);
  }

  @Test
  void aTypeThatMaySurpriseHasItsReason() throws Exception {
    String table = "zip,n,day,date,name¶1,1,1/31/24,43894,x¶02554,about 2,1/1/24,43895,y";
    assertThat(Loaded.of(null, file(table)).fields())
        .containsExactly(
            "zip: text, because [02554] on line 3 is a code that a number would not keep",
            "n: text, because [about 2] on line 3 is not a number like the others",
            "day: text, because [1/31/24] on line 2 has no century; --first-year YEAR gives it one",
            "date: long, though these may be dates that a spreadsheet saved as day numbers",
            "name: text");
    assertThat(Loaded.of("--type date=date", file(table)).faults().getFirst())
        .contains("day number");
    assertThat(Loaded.of(null, file("when,pay¶45322.3785416667,45322.25")).fields())
        .containsExactly(
            "when: double, though these may be dates that a spreadsheet saved as day numbers",
            "pay: double");
  }

  @Test
  void eachFileHasItsOwnSpellingsAndAllChooseTheTypes() throws Exception {
    Loaded loaded = Loaded.of(null, file("a,b,c¶1,2,n/a"), file("C;B;A¶3;x;0,5"));
    assertThat(loaded.brief()).isEqualTo("{a:1,b:'2'}{c:3,b:'x',a:0.5}");
    assertThat(loaded.fields().getFirst()).startsWith("a: double");
  }

  @Test
  void anotherEncodingIsAskedForAndNeverGuessed() throws Exception {
    RowFile latin = file("a,b\ncafé,1\ntea,2".getBytes(ISO_8859_1));
    assertThat(Loaded.of(null, latin).faults().getFirst()).contains("rows:2", "--encoding");
    assertThat(Loaded.of("--encoding windows-1252", latin).brief()).contains("café");
    RowFile wide = file("a\tb\r\n鲸\t1\r\n".getBytes(UTF_16));
    assertThatIOException()
        .isThrownBy(() -> Loaded.of(null, wide))
        .withMessageContaining("--encoding");
    assertThat(Loaded.of("--encoding UTF-16", wide).brief()).isEqualTo("{a:'鲸',b:1}");
  }

  @Test
  void quotationMarksThatNeverPairUpEndTheLoadSoon() {
    assertThatIOException()
        .isThrownBy(() -> Loaded.of(null, file("a,b,c¶" + "x',y,'z¶".repeat(2000))))
        .withMessageContaining("--no-quotes");
  }
}
