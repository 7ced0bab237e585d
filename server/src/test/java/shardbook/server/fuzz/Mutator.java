package shardbook.server.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/// Changes a request in one place: a value, a name, a few characters of a text, or a few bytes.
final class Mutator {
  private static final ObjectMapper JSON = new ObjectMapper();

  private static final List<String> ODD_JSON =
      split(
          """
          null true false 0 1 2 3 -1 -2 0.5 1.5 -0.0 1e-320 1e-9 1e39 1e300 -1e300 65536 1000000
          2147483646 2147483647 -2147483648 4294967296 9223372036854775807 -9223372036854775808
          99999999999999999999 [] [null] [[]] [{}] [1,"a"] {} {"":null} {"a":{"b":[]}}
          {"match_all":{}} {"min":-1e18,"max":1e18} ["title","title"]\
          """);

  private static final List<String> ODD_TEXT =
      split(
          """
           * . .. a. _all _id _index _score _doc _source _routing _seq_no title tag year price added sold
          weight part title.raw part#book books shelf NaN Infinity -Infinity 1e999999999 1e-999999999 0x1 -0
          %s 100% -100% 0s 1nanos 1ms 1d -1d 99999999999d 9223372036854775807ms 0b 9999999pb now
          now+999999999y now-999999999y 9999-12-31 +18:00 Pacific/Apia 2020-02-30 yyyy pH ppppy [ epoch_second
          _shards: _shards:-1 _only_nodes: 鲸 😀 \uD800 \u0000 İ\
          """);

  /// The punctuation of query strings, patterns, dates, templates and conditions.
  private static final List<String> PIECES =
      split(
          """
          ( ) [ ] { } < > " ' \\ / * ? + - ! ^ ~ : ; , . | || && = % %{ {{ }} $ # @ _ \t 0 9 T Z y
          \tTO\t AND NOT {0} {999} {2,1} ^0 ~9 ^1e39 99999999999 (?i) \\u \\p{ $9 \uD800 😀 \u0301\
          """);

  /// A place in a body, the name that it stands under, and a way to put something else there.
  private record Place(String name, JsonNode value, Consumer<JsonNode> replace) {}

  private final Random random;
  private final Words words;
  private final List<Sample> donors;

  /// @param donors the requests whose parts may be grafted into others
  Mutator(Random random, Words words, List<Sample> donors) {
    this.random = random;
    this.words = words;
    this.donors = donors;
  }

  private static List<String> split(String text) {
    return Arrays.stream(text.split("[ \n]", -1)).toList();
  }

  <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  Sample mutate(Sample sample) {
    int kind = random.nextInt(20);
    if (sample.body().length == 0 || kind < 3) {
      return sample.withUrl(mutateUrl(sample.url()));
    }
    return kind < 5 ? damage(sample) : mutateJson(sample);
  }

  private String mutateUrl(String url) {
    var parts = new ArrayList<>(List.of(url.split("(?=[/?&=])|(?<=[/?&=])", -1)));
    int at = random.nextInt(parts.size());
    if (parts.get(at).matches("[/?&=]") || random.nextBoolean()) {
      String name = words.near(any(List.of(parts.get(at), "timeout", "routing")), random);
      return url + (url.contains("?") ? "&" : "?") + name + "=" + encode(scalar(name, "1"));
    }
    String old = URLDecoder.decode(parts.get(at), UTF_8);
    parts.set(at, encode(scalar(old, old)));
    return String.join("", parts);
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  private String scalar(String name, String old) {
    JsonNode value = value(name, TextNode.valueOf(old));
    return value.isTextual() ? value.textValue() : value.toString();
  }

  private Sample damage(Sample sample) {
    byte[] bytes = sample.body().clone();
    int at = random.nextInt(bytes.length);
    switch (random.nextInt(4)) {
      case 0 -> bytes = Arrays.copyOf(bytes, at);
      case 1 -> bytes[at] = (byte) random.nextInt(256);
      case 2 -> bytes[at] = (byte) "\n\r\",:{}[]\\".charAt(random.nextInt(10));
      default -> bytes = misspell(sample.text()).getBytes(UTF_8);
    }
    return new Sample(sample.method(), sample.url(), bytes);
  }

  private Sample mutateJson(Sample sample) {
    ArrayNode lines = linesOf(sample);
    List<Place> places = placesIn(lines);
    if (places.isEmpty()) {
      return sample;
    }
    Place place = any(places);
    if (place.value() instanceof ObjectNode object && random.nextInt(8) > 0) {
      mutateMembers(place.name(), object);
    } else if (place.value() instanceof ArrayNode array && random.nextBoolean()) {
      array.add(array.isEmpty() ? value(place.name(), array) : array.get(0).deepCopy());
    } else {
      place.replace().accept(value(place.name(), place.value()));
    }
    String end = sample.hasLines() ? "\n" : "";
    return sample.withBody(
        lines.valueStream().map(Mutator::write).collect(Collectors.joining("\n", "", end)));
  }

  private void mutateMembers(String name, ObjectNode object) {
    List<String> keys = object.propertyStream().map(member -> member.getKey()).toList();
    String key = keys.isEmpty() ? name : any(keys);
    String other = words.near(random.nextInt(4) == 0 ? name : key, random);
    switch (random.nextInt(8)) {
      case 0 -> object.remove(key);
      case 1 -> object.set(other, object.remove(key));
      case 2 -> object.set(scalar(key, key), object.remove(key));
      case 3 -> borrowMembers(name, object);
      default -> object.set(other, value(other, TextNode.valueOf("1")));
    }
  }

  private void borrowMembers(String name, ObjectNode object) {
    for (Place place : placesIn(linesOf(any(donors)))) {
      if (place.name().equals(name) && place.value() instanceof ObjectNode donor) {
        object.setAll(donor);
        return;
      }
    }
  }

  private JsonNode value(String name, JsonNode old) {
    int kind = random.nextInt(10);
    if (old.isTextual() && old.textValue().length() > 6 && random.nextBoolean()) {
      return TextNode.valueOf(misspell(old.textValue()));
    } else if (kind < 4 || (old.isNumber() && kind < 8)) {
      return read(any(ODD_JSON));
    } else if (kind < 7) {
      return TextNode.valueOf(any(ODD_TEXT));
    } else if (kind < 9) {
      return TextNode.valueOf(words.near(random.nextBoolean() ? name : old.asText(), random));
    }
    List<Place> grafts = placesIn(linesOf(any(donors)));
    return (grafts.isEmpty() ? old : any(grafts).value()).deepCopy();
  }

  private String misspell(String text) {
    int from = random.nextInt(text.length() + 1);
    int to = Math.min(text.length(), from + random.nextInt(4));
    String middle =
        switch (random.nextInt(12)) {
          case 0, 1 -> "";
          case 2 -> text.substring(from, to).repeat(any(List.of(2, 40, 3000)));
          case 3 -> any(PIECES).repeat(any(List.of(2, 40, 3000)));
          case 4 -> any(ODD_TEXT);
          default -> any(PIECES);
        };
    return text.substring(0, from) + middle + text.substring(to);
  }

  /// No lines at all, if any of them is not JSON.
  private static ArrayNode linesOf(Sample sample) {
    ArrayNode lines = JSON.createArrayNode();
    try {
      sample.text().lines().filter(line -> !line.isBlank()).map(Mutator::read).forEach(lines::add);
      return lines;
    } catch (UncheckedIOException _) {
      return lines.removeAll();
    }
  }

  private static List<Place> placesIn(JsonNode json) {
    var places = new ArrayList<Place>();
    findPlaces("query", json, places);
    return places;
  }

  private static void findPlaces(String name, JsonNode json, List<Place> places) {
    if (json instanceof ObjectNode object) {
      for (var member : object.properties()) {
        places.add(new Place(member.getKey(), member.getValue(), member::setValue));
        findPlaces(member.getKey(), member.getValue(), places);
      }
    } else if (json instanceof ArrayNode array) {
      for (int i = 0; i < array.size(); i++) {
        int index = i;
        places.add(new Place(name, array.get(i), value -> array.set(index, value)));
        findPlaces(name, array.get(i), places);
      }
    }
  }

  private static JsonNode read(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// By way of bytes, where half of a surrogate pair is escaped and so reaches the node.
  private static String write(JsonNode json) {
    try {
      return new String(JSON.writeValueAsBytes(json), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
