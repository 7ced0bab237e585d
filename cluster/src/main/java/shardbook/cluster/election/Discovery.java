package shardbook.cluster.election;

import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import shardbook.cluster.loop.Wire;
import shardbook.cluster.net.Complaints;
import shardbook.cluster.net.Peer;
import shardbook.index.settings.Settings;

/// Where a node looks for others: at its seed hosts, at the members of its last state, and at the
/// addresses that others tell it of. So one live seed is enough to find a whole cluster.
public final class Discovery {
  private final Peer self;
  private final Ledger ledger;
  private final List<String> seeds;
  private final SortedSet<String> founders;
  private final Quorum quorum;
  private final SortedSet<String> learned = new TreeSet<>();
  private final Complaints complaints = new Complaints();

  public Discovery(Peer self, Settings settings, Wire wire, Ledger ledger) {
    this.self = self;
    this.ledger = ledger;
    seeds =
        DiscoverySettings.seeds(settings).stream()
            .map(seed -> wire.resolve(DiscoverySettings.SEED_HOSTS.key(), seed))
            .toList();
    founders = DiscoverySettings.founders(settings, self);
    quorum = new Quorum(settings.get(DiscoverySettings.MINIMUM_MASTER_NODES));
  }

  /// Of all nodes but this one.
  public List<String> addresses() {
    var all = new TreeSet<>(learned);
    all.addAll(seeds);
    ledger.members().nodes().values().stream()
        .filter(node -> !node.diskId().equals(self.diskId()))
        .forEach(node -> all.add(node.address()));
    all.remove(self.address());
    return List.copyOf(all);
  }

  public void learn(List<String> addresses) {
    learned.addAll(addresses);
  }

  /// The names of the first voters of a new cluster. Empty if this node only joins.
  public SortedSet<String> founders() {
    return founders;
  }

  public Quorum quorum() {
    return quorum;
  }

  /// Whether this node can become master with no other.
  boolean isSelfSufficient() {
    return ledger.accepted() != null
        ? quorum.isMetBy(List.of(self), ledger.members().voters())
        : List.copyOf(founders).equals(List.of(self.name())) && quorum.minimum() <= 1;
  }

  /// A committed state has the addresses that matter.
  void settle() {
    learned.clear();
    int majority = Quorum.majorityOf(ledger.members().voters());
    if (quorum.minimum() > 0 && quorum.minimum() < majority) {
      complain(
          "[%s] is %d, and is ignored: the quorum is never less than a majority of the voters, now %d"
              .formatted(DiscoverySettings.MINIMUM_MASTER_NODES.key(), quorum.minimum(), majority));
    }
  }

  /// What is wrong with a set-up comes up in every round, and once in the log is enough.
  void complain(String text) {
    complaints.add("[" + self.name() + "] " + text);
  }
}
