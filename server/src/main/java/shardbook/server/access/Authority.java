package shardbook.server.access;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.util.NetUtil;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// A cluster's own certificate authority, kept in a folder.
///
/// | File | For |
/// | --- | --- |
/// | `authority.p12` | Whoever runs the cluster. No node needs it |
/// | `ca.crt` | Clients |
/// | `node/` | Every node: see [Security] |
public record Authority(Path folder) {
  private static final List<String> LOOPBACK = List.of("localhost", "127.0.0.1", "::1");
  private static final int AUTHORITY_DAYS = 20 * 365;

  /// The most that Apple's systems accept of a server's certificate.
  private static final int NODE_DAYS = 825;

  public Path certificate() {
    return folder.resolve("ca.crt");
  }

  public Path nodeFolder() {
    return folder.resolve("node");
  }

  private Path store() {
    return folder.resolve("authority.p12");
  }

  /// Makes a new key for the nodes, and the authority itself the first time. Keys that it certified
  /// before stay good, so nodes can take the new one in turn.
  ///
  /// @param more what clients call the nodes, besides loopback and the hosts of the last key
  public X509Certificate certify(List<String> more) throws IOException, InterruptedException {
    Path identity = nodeFolder().resolve(Security.IDENTITY);
    try (var keytool = new Keytool()) {
      Set<String> hosts = new LinkedHashSet<>(LOOPBACK);
      if (Files.exists(identity)) {
        hosts.addAll(hostsOf(Security.certificateIn(identity)));
      }
      hosts.addAll(more);
      String names =
          hosts.stream().map(Authority::asName).distinct().collect(Collectors.joining(","));
      // A second authority in the place of a lost one would split the cluster without a word.
      if (Files.exists(store()) || Files.exists(identity)) {
        keytool.load(SecretFiles.read(store()));
      } else {
        found(keytool);
      }
      publish(keytool.entry("authority").getCertificate());
      keytool.generate(
          "node",
          NODE_DAYS,
          "-signer=authority",
          "-ext=SubjectAlternativeName=" + names,
          "-ext=KeyUsage:critical=digitalSignature",
          "-ext=ExtendedKeyUsage=serverAuth,clientAuth");
      KeyStore.PrivateKeyEntry node = keytool.entry("node");
      String pem =
          pem("CERTIFICATE", node.getCertificate().getEncoded())
              + pem("PRIVATE KEY", node.getPrivateKey().getEncoded());
      SecretFiles.write(identity, pem.getBytes(US_ASCII));
      return (X509Certificate) node.getCertificate();
    } catch (GeneralSecurityException e) {
      throw new IOException("cannot make a certificate in " + folder + ": " + e.getMessage(), e);
    }
  }

  private void found(Keytool keytool) throws IOException, InterruptedException {
    keytool.generate(
        "authority",
        AUTHORITY_DAYS,
        "-ext=BasicConstraints:critical=ca:true,pathlen:0",
        "-ext=KeyUsage:critical=keyCertSign,cRLSign");
    SecretFiles.write(store(), keytool.bytes());
  }

  /// The owner may have kept the key store alone, or have added other clusters to the trusted.
  private void publish(Certificate own) throws IOException, GeneralSecurityException {
    String pem = pem("CERTIFICATE", own.getEncoded());
    Files.writeString(certificate(), pem);
    Path trusted = nodeFolder().resolve(Security.TRUSTED);
    if (!Files.exists(trusted)) {
      SecretFiles.write(trusted, pem.getBytes(US_ASCII));
    }
  }

  /// The names and addresses that a certificate made here is good for.
  public static List<String> hostsOf(X509Certificate certificate) throws IOException {
    try {
      var names = certificate.getSubjectAlternativeNames();
      return names == null ? List.of() : names.stream().map(name -> "" + name.get(1)).toList();
    } catch (GeneralSecurityException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static String asName(String host) {
    var address = NetUtil.createInetAddressFromIpAddressString(host);
    if (address != null) {
      return "ip:" + address.getHostAddress();
    } else if (host.matches("(\\*\\.)?[A-Za-z0-9][A-Za-z0-9.-]*")) {
      return "dns:" + host;
    }
    throw new IllegalArgumentException("[" + host + "] is neither a host name nor an IP address");
  }

  private static String pem(String label, byte[] encoded) {
    String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(encoded);
    return "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, text, label);
  }
}
