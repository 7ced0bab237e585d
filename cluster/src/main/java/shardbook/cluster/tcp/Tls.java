package shardbook.cluster.tcp;

import io.netty.channel.Channel;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;

/// Encrypts a connection, to a client or to another node.
///
/// Invariant: a write is reported as done as soon as the record with its last byte has left.
public final class Tls {
  /// Netty would offer 16,384 bytes, a few more than the JDK puts in a TLS 1.3 record. What is left
  /// over carries the reports on to the next record, and so on to the last one that is flushed.
  private static final int RECORD_BYTES = 16_000;

  private Tls() {}

  public static void protect(Channel channel, SslContext end) {
    SslHandler handler = end.newHandler(channel.alloc());
    handler.setWrapDataSize(RECORD_BYTES);
    channel.pipeline().addFirst(handler);
  }
}
