package shardbook.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.channel.Channel;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.ssl.SslContext;
import java.util.Base64;
import java.util.List;
import shardbook.cluster.tcp.Tls;
import shardbook.server.access.Credentials;
import shardbook.server.access.Credentials.Kind;

/// Decides from its head whether a request may come in, before any of its body is kept.
public sealed interface Door {
  String scheme();

  /// Prepares a new connection.
  void protect(Channel channel);

  /// Returns, or throws a [Refusal].
  void admit(HttpRequest head);

  /// Lets in any program on this machine, but no web page.
  record Local() implements Door {
    @Override
    public String scheme() {
      return "http";
    }

    @Override
    public void protect(Channel channel) {}

    @Override
    public void admit(HttpRequest head) {
      ForeignPages.checkHost(head.headers());
      ForeignPages.checkOrigin(head.headers(), scheme());
    }
  }

  /// Lets in whoever has a password or an API key. Any `Host` will do: a page that points its own
  /// domain here fails at the certificate, and has no password for that domain.
  record Locked(SslContext tls, Credentials credentials) implements Door {
    @Override
    public String scheme() {
      return "https";
    }

    @Override
    public void protect(Channel channel) {
      Tls.protect(channel, tls);
    }

    @Override
    public void admit(HttpRequest head) {
      ForeignPages.checkOrigin(head.headers(), scheme());
      String offered = head.headers().get(HttpHeaderNames.AUTHORIZATION);
      if (offered == null) {
        throw stranger("missing authentication credentials", head);
      }
      if (!accepts(offered)) {
        // Not even the name is repeated: it is where a password ends up by mistake.
        throw stranger("unable to authenticate with provided credentials", head);
      }
    }

    private boolean accepts(String header) {
      int space = header.indexOf(' ');
      for (Kind kind : Kind.values()) {
        if (space > 0 && kind.scheme().equalsIgnoreCase(header.substring(0, space))) {
          List<String> parts = nameAndSecret(header.substring(space).strip());
          return parts.size() == 2 && credentials.accepts(kind, parts.get(0), parts.get(1));
        }
      }
      return false;
    }

    private static List<String> nameAndSecret(String encoded) {
      try {
        return List.of(new String(Base64.getDecoder().decode(encoded), UTF_8).split(":", 2));
      } catch (IllegalArgumentException _) {
        return List.of();
      }
    }

    private static Refusal stranger(String why, HttpRequest head) {
      String path = head.uri().split("\\?", 2)[0];
      return new Refusal(Refusal.Kind.STRANGER, why + " for REST request [" + path + "]");
    }
  }
}
