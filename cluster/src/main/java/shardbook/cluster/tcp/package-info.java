/// The [shardbook.cluster.loop.Wire] of a real node: frames over TCP, on Netty (chapter 20).
///
/// A node opens two connections to each node that it sends to, one for urgent frames and one for
/// the rest, and replies come back the way their request went. `Framing` cuts the bytes into
/// frames. The first each way is a greeting, and an empty one is a sign of life.
@NullMarked
package shardbook.cluster.tcp;

import org.jspecify.annotations.NullMarked;
