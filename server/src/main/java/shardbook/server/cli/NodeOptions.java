package shardbook.server.cli;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.net.BindException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import shardbook.cluster.NodeSettings;
import shardbook.index.settings.Settings;
import shardbook.server.Server;
import shardbook.server.host.LogFile;
import shardbook.server.host.Machine;
import shardbook.server.host.MemoryLock;
import shardbook.server.host.ProcessSettings;
import shardbook.translog.disk.LockHeldException;

/// The options of the commands that run a node.
final class NodeOptions {
  @Option(names = "--config", paramLabel = "FILE", description = "A YAML file of settings.")
  private @Nullable Path config;

  @Option(
      names = "-E",
      paramLabel = "KEY=VALUE",
      description = "One setting, such as http.port=9201. It wins over the file.")
  private Map<String, String> overrides = new LinkedHashMap<>();

  private boolean lockWanted;

  interface Starter<T> {
    T start(Settings settings) throws IOException;
  }

  /// Starts nodes with the given defaults, then the file's settings, then those of `-E`.
  <T> T start(Settings defaults, Starter<T> starter) throws IOException {
    Settings settings = defaults;
    try {
      settings = settings.updatedBy(fromFile()).updatedBy(Settings.of(overrides));
      Server.SETTINGS.and(ProcessSettings.CATALOG).validate(settings);
      return starter.start(setUpProcess(settings));
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    } catch (BindException e) {
      throw new IOException(e.getMessage() + ". Choose another with -E http.port=PORT.", e);
    } catch (LockHeldException e) {
      throw new IOException(
          e.getMessage() + ". Stop that node, or choose another folder with -E path.data=FOLDER.",
          e);
    }
  }

  /// Carries out the settings that are about the process, and returns the others.
  private Settings setUpProcess(Settings settings) throws IOException {
    String logs = settings.get(ProcessSettings.PATH_LOGS);
    if (!logs.isEmpty()) {
      LogFile.start(Path.of(logs), settings.get(NodeSettings.CLUSTER_NAME));
    }
    lockWanted = settings.get(ProcessSettings.MEMORY_LOCK);
    if (lockWanted) {
      MemoryLock.take();
    }
    return settings.filter(key -> !ProcessSettings.CATALOG.defaults().keys().contains(key));
  }

  /// What will hurt a node on this machine.
  List<String> advice() {
    return Machine.measure().advice(lockWanted);
  }

  private Settings fromFile() throws IOException {
    if (config == null) {
      return Settings.EMPTY;
    }
    var yaml = YAMLMapper.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();
    try (JsonParser file = yaml.createParser(Files.readAllBytes(config))) {
      JsonNode settings = yaml.readTree(file);
      // Jackson stops at the end of the first document, and would say nothing of a second.
      while (file.nextToken() != null) {
        if (file.currentToken().isStructStart() || !file.getValueAsString("").isEmpty()) {
          throw new IllegalArgumentException(
              "settings go on after a line of [---], which ends them; remove it");
        }
      }
      // A file of nothing but comments has no content at all.
      return settings == null || settings.isNull() ? Settings.EMPTY : Settings.fromJson(settings);
    } catch (JsonProcessingException e) {
      String problem = e.getOriginalMessage().replaceAll("\\s+", " ");
      throw new IOException(config + " is not valid YAML: " + problem, e);
    } catch (IllegalArgumentException e) {
      throw new IOException(config + ": " + e.getMessage(), e);
    }
  }
}
