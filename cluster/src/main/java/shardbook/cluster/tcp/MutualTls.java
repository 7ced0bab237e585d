package shardbook.cluster.tcp;

import io.netty.channel.Channel;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.ByteArrayInputStream;
import javax.net.ssl.SSLException;

/// Encrypts the connections between nodes, and makes each end prove that it belongs.
///
/// Invariant: no frame is read from or written to a peer until it has shown a key that a trusted
/// authority has certified.
public final class MutualTls {
  private final SslContext accepting;
  private final SslContext dialling;

  /// @param identity this node's certificate and its PKCS #8 key, in PEM
  /// @param authorities the certificates of those who may admit a node, in PEM
  public MutualTls(byte[] identity, byte[] authorities) throws SSLException {
    accepting =
        build(
            SslContextBuilder.forServer(stream(identity), stream(identity))
                .clientAuth(ClientAuth.REQUIRE),
            authorities);
    // The authority signs for nodes alone, so its word is enough, whichever address a node has now.
    dialling =
        build(
            SslContextBuilder.forClient()
                .keyManager(stream(identity), stream(identity))
                .endpointIdentificationAlgorithm(null),
            authorities);
  }

  private static SslContext build(SslContextBuilder end, byte[] authorities) throws SSLException {
    return end.sslProvider(SslProvider.JDK)
        .protocols("TLSv1.3")
        .trustManager(stream(authorities))
        .build();
  }

  private static ByteArrayInputStream stream(byte[] pem) {
    return new ByteArrayInputStream(pem);
  }

  void protect(Channel channel) {
    // Only a connection that a listener has accepted has a parent.
    Tls.protect(channel, channel.parent() == null ? dialling : accepting);
  }
}
