package shardbook.translog.disk;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/// Bytes that were once durable are wrong or gone. No crash explains that, so nothing mends it.
public final class CorruptFileException extends IOException {
  private static final long serialVersionUID = 1;

  private final String file;

  public CorruptFileException(Path file, String problem) {
    super(file + " is corrupt: " + problem);
    this.file = file.toString();
  }

  /// For an error in reading a file that must be there.
  public static IOException ifMissing(IOException error) {
    return error instanceof NoSuchFileException missing
        ? new CorruptFileException(Path.of(missing.getFile()), "it is missing")
        : error;
  }

  public Path file() {
    return Path.of(file);
  }
}
