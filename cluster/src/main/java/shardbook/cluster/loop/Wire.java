package shardbook.cluster.loop;

import java.util.function.Consumer;

/// Carries frames of bytes between nodes: sockets in production, a queue in the simulator. A frame
/// arrives whole or not at all, and may be late or repeated.
public interface Wire {
  /// The wire of a node that reaches nobody.
  Wire ALONE =
      new Wire() {
        @Override
        public String address() {
          return "local";
        }

        @Override
        public void open(Receiver receiver) {}

        @Override
        public void send(String address, boolean urgent, byte[] frame, Consumer<String> unsent) {
          unsent.accept("this node has no network");
        }
      };

  /// Where others reach this node.
  String address();

  /// The address that a user wrote, as its node would spell it.
  ///
  /// @param setting where it was written, for the error if it is no address
  default String resolve(String setting, String written) {
    return written;
  }

  /// Starts to deliver what arrives.
  void open(Receiver receiver);

  /// Sends a frame, connecting first if need be.
  ///
  /// @param urgent whether the frame, and the reply to it, must not wait behind bulk data
  /// @param unsent is told why, if the frame is known never to have left
  void send(String address, boolean urgent, byte[] frame, Consumer<String> unsent);

  /// Whether so much waits to be sent there that work which can be refused should be.
  default boolean isCongested(String address) {
    return false;
  }

  /// Is called on the wire's threads, and must not block.
  interface Receiver {
    /// Takes a frame, and a way to send one back to where it came from.
    void received(byte[] frame, Consumer<byte[]> reply);

    /// The connection to an address that this node sent to has ended, or could not be made.
    void dropped(String address);
  }
}
