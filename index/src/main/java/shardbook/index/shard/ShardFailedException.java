package shardbook.index.shard;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import shardbook.translog.disk.CorruptFileException;

/// A shard could not be opened, or has stopped for good, because its files could not be read or
/// written. The cause says why. Its files are left as they are.
public final class ShardFailedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  ShardFailedException(Path directory, Throwable cause) {
    this("the shard in " + directory + " has failed: " + cause, cause);
  }

  public ShardFailedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /// Whether the files themselves are at fault, so that opening them again is of no use. A call to
  /// the disk that failed, or a lack of memory, says nothing against them.
  public boolean isDamage() {
    // The second is how the JVM reports a mapped page that the disk cannot deliver.
    return getCause() instanceof CorruptFileException || getCause() instanceof InternalError;
  }
}
