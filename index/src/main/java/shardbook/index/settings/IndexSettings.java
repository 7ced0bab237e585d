package shardbook.index.settings;

import static java.lang.Integer.MAX_VALUE;

import java.time.Duration;
import java.util.List;
import shardbook.translog.Durability;

/// Every setting of an index, under Elasticsearch's names.
///
/// Those that decide how a document is indexed are fixed at creation, so that a document read back
/// from the translog is indexed as it was the first time.
public final class IndexSettings {

  // Shards and routing.

  public static final Setting<Integer> NUMBER_OF_SHARDS =
      Setting.integer("index.number_of_shards", 1, 1, 1024, "How many primary shards there are.");

  public static final Setting<Integer> NUMBER_OF_REPLICAS =
      Setting.integer("index.number_of_replicas", 1, 0, 1024, "Extra copies of each shard.")
          .asDynamic();

  public static final Setting<Integer> NUMBER_OF_ROUTING_SHARDS =
      Setting.integer(
          "index.number_of_routing_shards",
          1,
          1,
          MAX_VALUE,
          "The modulus of the routing hash, a multiple of the shard count. If not set, it is"
              + " derived from that count.");

  public static final Setting<Integer> ROUTING_PARTITION_SIZE =
      Setting.integer(
          "index.routing_partition_size",
          1,
          1,
          1024,
          "Over how many shards one routing value spreads.");

  public static final Setting<String> WAIT_FOR_ACTIVE_SHARDS =
      Setting.of(
              "index.write.wait_for_active_shards",
              "integer or all",
              "1",
              IndexSettings::copies,
              "How many copies of a shard must be active before a write starts.")
          .asDynamic();

  public static final Setting<Integer> PRIORITY =
      Setting.integer(
              "index.priority", 1, 0, MAX_VALUE, "Shards of a higher priority are placed first.")
          .asDynamic();

  // Who sees the index, and what they may do.
  public static final Setting<Boolean> HIDDEN =
      flag("index.hidden", "Whether wildcards pass over the index.");
  public static final Setting<Boolean> BLOCKS_READ =
      flag("index.blocks.read", "Refuses searches and gets.");
  public static final Setting<Boolean> BLOCKS_WRITE =
      flag("index.blocks.write", "Refuses writes of documents.");
  public static final Setting<Boolean> BLOCKS_METADATA =
      flag("index.blocks.metadata", "Refuses to show, change or delete the index itself.");
  public static final Setting<Boolean> BLOCKS_READ_ONLY =
      flag("index.blocks.read_only", "Refuses writes, and to change or delete the index itself.");
  public static final Setting<Boolean> BLOCKS_READ_ONLY_ALLOW_DELETE =
      flag("index.blocks.read_only_allow_delete", "Refuses writes of documents, with a 429.");

  // The write path.
  public static final Setting<String> DEFAULT_PIPELINE =
      Setting.text("index.default_pipeline", "_none", "The pipeline of a write that names none.")
          .asDynamic();
  public static final Setting<String> FINAL_PIPELINE =
      Setting.text("index.final_pipeline", "_none", "The pipeline that runs after any other.")
          .asDynamic();

  public static final Setting<Duration> REFRESH_INTERVAL =
      Setting.time(
              "index.refresh_interval",
              "1s",
              "-1",
              "How often new writes become searchable; -1 for only on request.")
          .asDynamic();

  public static final Setting<Duration> GC_DELETES =
      Setting.time(
              "index.gc_deletes", "60s", "-1", "How long a deleted document's version is kept.")
          .asDynamic();

  public static final Setting<Durability> TRANSLOG_DURABILITY =
      Setting.choice(
              "index.translog.durability",
              Durability.REQUEST,
              "Whether a write is forced to disk before it is acknowledged, or on a timer.")
          .asDynamic();

  public static final Setting<Duration> TRANSLOG_SYNC_INTERVAL =
      Setting.time(
              "index.translog.sync_interval",
              "5s",
              "100ms",
              "How often an async translog is forced to disk.")
          .asDynamic();

  public static final Setting<Long> TRANSLOG_FLUSH_THRESHOLD_SIZE =
      Setting.bytes(
              "index.translog.flush_threshold_size",
              "512mb",
              "56b",
              "The size of translog at which the shard flushes.")
          .asDynamic();

  public static final Setting<Long> TRANSLOG_RETENTION_SIZE =
      Setting.bytes(
              "index.translog.retention.size",
              "512mb",
              "0b",
              "How much translog is kept past a flush for a copy that is away.")
          .asDynamic();

  public static final Setting<Duration> TRANSLOG_RETENTION_AGE =
      Setting.time(
              "index.translog.retention.age",
              "12h",
              "-1",
              "How long translog is kept past a flush for a copy that is away.")
          .asDynamic();

  // Merging.

  public static final Setting<Long> MERGE_FLOOR_SEGMENT =
      Setting.bytes(
              "index.merge.policy.floor_segment",
              "2mb",
              "1b",
              "Smaller segments count as this size, so they merge eagerly.")
          .asDynamic();

  public static final Setting<Long> MERGE_MAX_MERGED_SEGMENT =
      Setting.bytes(
              "index.merge.policy.max_merged_segment",
              "5gb",
              "1b",
              "The largest segment that a background merge makes.")
          .asDynamic();

  public static final Setting<Integer> MERGE_MAX_MERGE_AT_ONCE =
      Setting.integer(
              "index.merge.policy.max_merge_at_once",
              10,
              2,
              MAX_VALUE,
              "The most segments in one background merge.")
          .asDynamic();

  public static final Setting<Double> MERGE_SEGMENTS_PER_TIER =
      Setting.decimal(
              "index.merge.policy.segments_per_tier",
              10,
              2,
              Double.MAX_VALUE,
              "How many segments of similar size are allowed before they merge.")
          .asDynamic();

  public static final Setting<Double> MERGE_DELETES_PCT_ALLOWED =
      Setting.decimal(
              "index.merge.policy.deletes_pct_allowed",
              20,
              5,
              50,
              "The percentage of deleted documents above which merges reclaim them.")
          .asDynamic();

  public static final Setting<Double> MERGE_EXPUNGE_DELETES_ALLOWED =
      Setting.decimal(
              "index.merge.policy.expunge_deletes_allowed",
              10,
              0,
              100,
              "The percentage of deleted documents that only_expunge_deletes leaves in a segment.")
          .asDynamic();

  public static final Setting<Integer> MERGE_MAX_THREAD_COUNT =
      Setting.integer(
              "index.merge.scheduler.max_thread_count",
              1,
              1,
              MAX_VALUE,
              "How many merges of one shard run at once.")
          .asDynamic();

  // Searching.

  public static final Setting<Integer> MAX_RESULT_WINDOW =
      limit("index.max_result_window", 10_000, "The largest from + size of a search.");

  public static final Setting<Integer> MAX_INNER_RESULT_WINDOW =
      limit("index.max_inner_result_window", 100, "The largest from + size of top or inner hits.");

  public static final Setting<Integer> MAX_RESCORE_WINDOW =
      limit("index.max_rescore_window", 10_000, "The largest window_size of a rescore.");

  public static final Setting<Integer> MAX_SLICES_PER_SCROLL =
      limit("index.max_slices_per_scroll", 1024, "The most slices of a scroll or point in time.");

  public static final Setting<Integer> MAX_SCRIPT_FIELDS =
      limit(
          "index.max_script_fields",
          32,
          "The most script fields of a search. Any value is kept to, since `script_fields` is always a 400.");

  public static final Setting<Boolean> QUERY_CACHE =
      Setting.bool(
          "index.queries.cache.enabled", true, "Whether repeated filters use the filter cache.");

  public static final Setting<Boolean> REQUEST_CACHE =
      Setting.bool(
              "index.requests.cache.enable",
              true,
              "Whether searches for no hits use the request cache unless they say otherwise.")
          .asDynamic();

  public static final Setting<Integer> MAX_TERMS_COUNT =
      limit("index.max_terms_count", 65_536, "The most values in a terms query.");

  public static final Setting<Integer> MAX_REGEX_LENGTH =
      limit("index.max_regex_length", 1_000, "The most characters in a regexp or prefix query.");

  public static final Setting<List<String>> DEFAULT_FIELD =
      Setting.list("index.query.default_field", "*", "Where a query looks if it names no field.")
          .asDynamic();

  public static final Setting<Boolean> QUERY_STRING_LENIENT =
      flag("index.query_string.lenient", "The default for a query_string's lenient.");
  public static final Setting<Integer> MAX_DOCVALUE_FIELDS =
      limit("index.max_docvalue_fields_search", 100, "The most docvalue_fields of a search.");

  public static final Setting<Integer> MAX_ANALYZED_OFFSET =
      limit(
          "index.highlight.max_analyzed_offset",
          1_000_000,
          "The most characters of a field that are analyzed to highlight it.");

  // Analysis and mapping.

  public static final Setting<Settings> ANALYSIS =
      Setting.group("index.analysis.", "Custom analyzers, normalizers and their parts.");

  public static final Setting<Integer> MAX_NGRAM_DIFF =
      Setting.integer(
          "index.max_ngram_diff",
          1,
          0,
          MAX_VALUE,
          "The largest max_gram - min_gram of an ngram tokenizer or filter.");

  public static final Setting<Integer> ANALYZE_MAX_TOKEN_COUNT =
      limit("index.analyze.max_token_count", 10_000, "The most tokens that _analyze returns.");

  public static final Setting<Integer> TOTAL_FIELDS_LIMIT =
      limit(
          "index.mapping.total_fields.limit",
          1000,
          "The most fields, objects and multi-fields in the mapping.");

  public static final Setting<Integer> DEPTH_LIMIT =
      Setting.integer("index.mapping.depth.limit", 20, 1, 100, "How deep objects may nest.")
          .asDynamic();

  public static final Setting<Boolean> COERCE =
      Setting.bool("index.mapping.coerce", true, "The default for a number field's coerce.");

  public static final Setting<Boolean> IGNORE_MALFORMED =
      Setting.bool(
          "index.mapping.ignore_malformed", false, "The default for a field's ignore_malformed.");

  public static final SettingsCatalog CATALOG =
      SettingsCatalog.declaredIn(IndexSettings.class, PlacementSettings.class);

  private IndexSettings() {}

  /// Checks the settings that a new index was given. Their `index.` may be left off.
  public static Settings forNewIndex(Settings given) {
    Settings settings = given.prefixed("index.");
    CATALOG.validate(settings);
    return withShardCounts(settings);
  }

  /// Checks and applies changes to the settings of an existing index.
  public static Settings update(Settings current, Settings changes) {
    Settings prefixed = changes.prefixed("index.");
    CATALOG.validateUpdate(prefixed);
    // A removal with `*` covers fixed settings too, so they are put back.
    Settings fixed = current.filter(key -> !CATALOG.isDynamic(key));
    return withShardCounts(current.updatedBy(prefixed).updatedBy(fixed));
  }

  /// These two are always written out, so that no change of defaults can reshape an index.
  private static Settings withShardCounts(Settings settings) {
    return Settings.EMPTY
        .with(NUMBER_OF_SHARDS.key(), NUMBER_OF_SHARDS.defaultValue())
        .with(NUMBER_OF_REPLICAS.key(), NUMBER_OF_REPLICAS.defaultValue())
        .updatedBy(settings.filter(settings::has));
  }

  private static Setting<Integer> limit(String key, int defaultValue, String description) {
    return Setting.integer(key, defaultValue, 1, MAX_VALUE, description).asDynamic();
  }

  private static Setting<Boolean> flag(String key, String description) {
    return Setting.bool(key, false, description).asDynamic();
  }

  private static String copies(String text) {
    if (!text.matches("all|\\d{1,9}")) {
      throw new IllegalArgumentException("cannot parse ActiveShardCount[" + text + "]");
    }
    return text;
  }
}
