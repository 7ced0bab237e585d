package shardbook.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import shardbook.server.access.Authority;
import shardbook.server.access.Credentials;

class DoorTest {
  private static final int WRITE_BYTES = 5000;

  private record Packet(Object bytes, ChannelPromise promise) {}

  /// A socket that takes nothing until the test says so.
  private static final class SlowSocket extends ChannelOutboundHandlerAdapter {
    final Queue<Packet> packets = new ArrayDeque<>();

    @Override
    public void write(ChannelHandlerContext context, Object bytes, ChannelPromise promise) {
      packets.add(new Packet(bytes, promise));
    }

    void passOneTo(EmbeddedChannel reader) {
      Packet packet = packets.remove();
      reader.writeInbound(packet.bytes());
      packet.promise().setSuccess();
    }
  }

  /// [Pace] tells a slow reader from a stalled one by this, and a node a sent frame from an unsent.
  @Test
  void anEncryptedWriteIsReportedAsSoonAsItCanBeRead(@TempDir Path folder) throws Exception {
    var authority = new Authority(folder);
    authority.certify(List.of());
    var pem = authority.nodeFolder().resolve("node.pem").toFile();
    var server = new EmbeddedChannel();
    new Door.Locked(SslContextBuilder.forServer(pem, pem).build(), new Credentials())
        .protect(server);
    var trusting = SslContextBuilder.forClient().trustManager(authority.certificate().toFile());
    SslHandler tls = trusting.build().newHandler(server.alloc(), "localhost", 9200);
    var client = new EmbeddedChannel(tls);
    for (int round = 0; round < 4; round++) {
      passAll(client, server);
      passAll(server, client);
    }
    assertThat(tls.engine().getSession().getProtocol()).isEqualTo("TLSv1.3");

    var socket = new SlowSocket();
    server.pipeline().addFirst(socket);
    List<ChannelFuture> writes =
        Stream.generate(() -> server.write(Unpooled.wrappedBuffer(new byte[WRITE_BYTES])))
            .limit(100)
            .toList();
    server.flush();
    long readBytes = 0;
    while (!socket.packets.isEmpty()) {
      socket.passOneTo(client);
      for (ByteBuf part = client.readInbound(); part != null; part = client.readInbound()) {
        readBytes += part.readableBytes();
        part.release();
      }
      assertThat(writes.stream().filter(ChannelFuture::isSuccess).count())
          .isEqualTo(readBytes / WRITE_BYTES);
    }
    assertThat(readBytes).isEqualTo(100L * WRITE_BYTES);
  }

  private static void passAll(EmbeddedChannel from, EmbeddedChannel to) {
    for (Object bytes = from.readOutbound(); bytes != null; bytes = from.readOutbound()) {
      to.writeInbound(bytes);
    }
  }
}
