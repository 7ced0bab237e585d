package shardbook.server;

import java.time.Duration;
import shardbook.index.settings.Setting;
import shardbook.index.settings.Settings;
import shardbook.index.settings.SettingsCatalog;
import shardbook.index.settings.Units;
import shardbook.server.http.Budget;
import shardbook.server.http.ConnectionLimits;

/// The settings of the HTTP port.
public final class HttpSettings {
  public static final Setting<Integer> PORT =
      Setting.integer("http.port", 9200, 0, 65_535, "The port for HTTP. Zero takes a free one.");

  public static final Setting<Long> MAX_CONTENT_LENGTH =
      Setting.bytes(
          "http.max_content_length",
          "100mb",
          "1kb",
          "The longest body, once inflated. By default it is also at most a tenth of the heap.");

  public static final Setting<Integer> MAX_CONNECTIONS =
      Setting.integer(
          "http.max_connections",
          ConnectionLimits.USUAL.most(),
          1,
          Integer.MAX_VALUE,
          "The most clients connected at once. By default it is also at most 8 for each MB of heap.");

  public static final Setting<Duration> IDLE_TIMEOUT =
      Setting.time(
          "http.idle_timeout",
          Units.formatTime(ConnectionLimits.USUAL.idle()),
          "1s",
          "How long a connection may rest between two requests.");

  public static final Setting<Duration> STALL_TIMEOUT =
      Setting.time(
          "http.stall_timeout",
          Units.formatTime(ConnectionLimits.USUAL.stall()),
          "1s",
          "How long a client may take to send the next 32 KB of a request, or read 128 KB of an answer.");
  public static final Setting<String> PATH_SECURITY =
      Setting.text(
          "path.security",
          "",
          "A folder of keys and credentials, which turns on TLS and authentication.");

  public static final SettingsCatalog CATALOG = SettingsCatalog.declaredIn(HttpSettings.class);

  /// Leaves a body room to double within one array.
  private static final long LONGEST_BODY_BYTES = 1L << 30;

  /// A connection may hold a request line, headers and a small answer without being charged.
  private static final int HEAP_PER_CONNECTION = 128 * 1024;

  private HttpSettings() {}

  static Budget budget(Settings settings) {
    long heap = Runtime.getRuntime().maxMemory();
    long longest = Math.min(settings.get(MAX_CONTENT_LENGTH), LONGEST_BODY_BYTES);
    if (!settings.has(MAX_CONTENT_LENGTH)) {
      longest = Math.min(longest, heap / 10);
    }
    // A bulk is in memory twice, as it came and cut into documents, with a record for each.
    return new Budget((int) longest, Math.max(heap / 4, 3 * longest));
  }

  static ConnectionLimits connections(Settings settings) {
    int most = settings.get(MAX_CONNECTIONS);
    if (!settings.has(MAX_CONNECTIONS)) {
      most = Math.clamp(Runtime.getRuntime().maxMemory() / HEAP_PER_CONNECTION, 1, most);
    }
    return new ConnectionLimits(most, settings.get(IDLE_TIMEOUT), settings.get(STALL_TIMEOUT));
  }
}
