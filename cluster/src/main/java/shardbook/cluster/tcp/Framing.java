package shardbook.cluster.tcp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.CombinedChannelDuplexHandler;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.CorruptedFrameException;
import io.netty.handler.codec.MessageToMessageEncoder;
import io.netty.handler.codec.TooLongFrameException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32C;
import shardbook.cluster.codec.Codec;
import shardbook.index.memory.Heap;

/// Cuts a stream of bytes into frames, and lets no damaged one through.
///
/// ```text
/// length (4 bytes) | its CRC32C (4) | CRC32C of length and body (4) | body
/// ```
///
/// TCP's own checksum has 16 bits and misses some damage, and a changed document would be stored
/// under a good checksum. The length has a check of its own, because one that had grown would leave
/// the reader waiting for bytes that never come.
final class Framing extends CombinedChannelDuplexHandler<Framing.Decoder, Framing.Encoder> {
  static final int HEADER_BYTES = 3 * Integer.BYTES;

  /// A frame is in memory three times as it is decoded, and its sender may have a larger heap.
  private static final long MAX_BYTES = Math.min(Codec.MAX_BYTES, Heap.SIZE / 5);

  Framing() {
    super(new Decoder(), new Encoder());
  }

  static final class Encoder extends MessageToMessageEncoder<ByteBuf> {
    @Override
    protected void encode(ChannelHandlerContext context, ByteBuf body, List<Object> out) {
      int length = body.readableBytes();
      out.add(Unpooled.copyInt(length, checksum(length), checksum(length, body)));
      out.add(body.retain());
    }
  }

  /// A bad frame stays in the buffer, so nothing after it is delivered either.
  static final class Decoder extends ByteToMessageDecoder {
    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
      if (in.readableBytes() < HEADER_BYTES) {
        return;
      }
      int start = in.readerIndex();
      int length = in.getInt(start);
      if (length < 0 || in.getInt(start + Integer.BYTES) != checksum(length)) {
        throw new CorruptedFrameException("the length of a frame is damaged");
      }
      if (length > MAX_BYTES) {
        throw new TooLongFrameException(
            "a frame of " + length + " bytes is over the limit of " + MAX_BYTES);
      }
      if (in.readableBytes() >= HEADER_BYTES + length) {
        if (in.getInt(start + 2 * Integer.BYTES)
            != checksum(length, in.slice(start + HEADER_BYTES, length))) {
          throw new CorruptedFrameException("the checksum of a frame does not match");
        }
        out.add(in.skipBytes(HEADER_BYTES).readRetainedSlice(length));
      }
    }
  }

  /// The complement would not do: with two bytes lost, an empty frame would announce 65,535.
  static int checksum(int length) {
    return checksum(length, Unpooled.EMPTY_BUFFER);
  }

  /// Without the length, a run of ones would pass: four bytes of them are their own CRC.
  private static int checksum(int length, ByteBuf body) {
    var crc = new CRC32C();
    crc.update(ByteBuffer.allocate(Integer.BYTES).putInt(length).array());
    for (ByteBuffer part : body.nioBuffers()) {
      crc.update(part);
    }
    return (int) crc.getValue();
  }
}
