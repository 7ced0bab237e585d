package shardbook.cluster.net;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import shardbook.cluster.loop.Logs;

/// Logs each warning once. A node with a wrong setting tries again every second.
public final class Complaints {
  private static final Logger LOG = Logs.of(Complaints.class);
  private static final int MOST_REMEMBERED = 100;

  private final Set<String> made = ConcurrentHashMap.newKeySet();

  public void add(String complaint) {
    if (made.size() >= MOST_REMEMBERED) {
      made.clear();
    }
    if (made.add(complaint)) {
      LOG.warn("{}", complaint.replaceAll("\\p{Cntrl}", " "));
    }
  }
}
