package shardbook.server.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import shardbook.query.Highlight;
import shardbook.query.Highlight.Boundary;
import shardbook.query.Highlight.Fragments;
import shardbook.query.Highlight.Markup;
import shardbook.server.rest.ApiException;
import shardbook.server.rest.Fields;
import shardbook.server.rest.Fields.Fault;

/// Reads `highlight`. Every option may stand beside `fields`, for them all, or within one of them.
final class HighlightParser {
  /// Each field gets its own copy of the common options, which a short request could multiply.
  private static final int MAX_REPEATED_CHARS = 1 << 20;

  private enum Type {
    UNIFIED,
    PLAIN
  }

  private enum Scanner {
    SENTENCE,
    WORD
  }

  private enum Fragmenter {
    SPAN,
    SIMPLE
  }

  private enum Order {
    NONE,
    SCORE
  }

  private enum Encoder {
    DEFAULT,
    HTML
  }

  private enum TagsSchema {
    DEFAULT,
    STYLED
  }

  private HighlightParser() {}

  static List<Highlight> parse(Fields body) {
    Fields highlight = body.object("highlight");
    if (!body.has("highlight")) {
      return List.of();
    }
    ObjectNode common = JsonNodeFactory.instance.objectNode();
    common.setAll((ObjectNode) highlight.json());
    common.remove("fields");
    // Read for its faults, which a list of no fields would hide.
    var _ = field("", new Fields("highlight", Fault.X_CONTENT_PARSE, common));
    long commonChars = common.toString().length();
    var highlights = new ArrayList<Highlight>();
    for (JsonNode group : highlight.nodes("fields")) {
      for (var field : new Fields("fields", Fault.X_CONTENT_PARSE, group).members()) {
        if (commonChars * highlights.size() > MAX_REPEATED_CHARS) {
          throw highlight.error(
              "repeats its options for each field, past the limit of "
                  + MAX_REPEATED_CHARS
                  + " characters");
        }
        ObjectNode merged = JsonNodeFactory.instance.objectNode().setAll(common);
        var own = new Fields("highlight_field", Fault.X_CONTENT_PARSE, field.getValue());
        own.members().forEach(option -> merged.set(option.getKey(), option.getValue()));
        highlights.add(
            field(field.getKey(), new Fields("highlight_field", Fault.X_CONTENT_PARSE, merged)));
      }
    }
    return highlights;
  }

  private static Highlight field(String name, Fields options) {
    JsonNode query = options.node("highlight_query");
    var highlight =
        new Highlight(
            name,
            fragments(options),
            markup(options),
            query == null ? null : QueryParser.parse(query, 1),
            options.flag("require_field_match", true),
            options.list("matched_fields"),
            options.integer("max_analyzed_offset", Highlight.WHOLE_TEXT));
    // It chooses between the source and a stored field, which hold the same text.
    options.flag("force_source", false);
    options.finish();
    return highlight;
  }

  private static Fragments fragments(Fields options) {
    Fragments usual = Fragments.USUAL;
    return new Fragments(
        boundary(options),
        size(options, "fragment_size", usual.size()),
        size(options, "number_of_fragments", usual.count()),
        options.choice("order", Order.class).orElse(Order.NONE) == Order.SCORE,
        options.integer("no_match_size", usual.noMatchSize()),
        Locale.forLanguageTag(options.text("boundary_scanner_locale", "und")));
  }

  /// Clients send -1 for an option that was not set.
  private static int size(Fields options, String name, int usual) {
    int size = options.integer(name, usual);
    return size == -1 ? usual : size;
  }

  private static Boundary boundary(Fields options) {
    if (options.text("type", "").equals("fvh")) {
      throw ApiException.illegalArgument("highlighter [fvh] is not supported; use [unified]");
    }
    var scanner = options.choice("boundary_scanner", Scanner.class).orElse(Scanner.SENTENCE);
    var fragmenter = options.choice("fragmenter", Fragmenter.class).orElse(Fragmenter.SPAN);
    return switch (options.choice("type", Type.class).orElse(Type.UNIFIED)) {
      case UNIFIED -> scanner == Scanner.WORD ? Boundary.WORD : Boundary.SENTENCE;
      case PLAIN -> fragmenter == Fragmenter.SIMPLE ? Boundary.EVEN : Boundary.EVEN_SPANS;
    };
  }

  /// Of several tags the first is used, as in these two highlighters of Elasticsearch.
  private static Markup markup(Fields options) {
    boolean html = options.choice("encoder", Encoder.class).orElse(null) == Encoder.HTML;
    boolean styled =
        options.choice("tags_schema", TagsSchema.class).orElse(null) == TagsSchema.STYLED;
    List<String> before = options.list("pre_tags");
    List<String> after = options.list("post_tags");
    if (!before.isEmpty() && after.isEmpty()) {
      throw Fault.PARSING.of("pre_tags are set but post_tags are not set");
    }
    String usualBefore = styled ? "<em class=\"hlt1\">" : Markup.USUAL.before();
    return new Markup(
        before.isEmpty() ? usualBefore : before.getFirst(),
        after.isEmpty() ? Markup.USUAL.after() : after.getFirst(),
        html);
  }
}
