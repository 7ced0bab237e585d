package shardbook.server.http;

import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.util.AsciiString;

/// Netty's decoder, with our limits on the head of a request, which no [Budget] pays for.
///
/// Netty limits only the length of the headers. But one of four bytes takes a hundred as objects,
/// so their number needs a limit too.
final class RequestDecoder extends HttpRequestDecoder {
  static final int MAX_HEADERS = 200;

  private static final int MAX_REQUEST_LINE_BYTES = 16 * 1024;
  private static final int MAX_HEADER_BYTES = 16 * 1024;

  private int headers;

  RequestDecoder() {
    super(
        new HttpDecoderConfig()
            .setMaxInitialLineLength(MAX_REQUEST_LINE_BYTES)
            .setMaxHeaderSize(MAX_HEADER_BYTES));
  }

  @Override
  protected HttpMessage createMessage(String[] requestLine) throws Exception {
    headers = 0;
    return super.createMessage(requestLine);
  }

  @Override
  protected AsciiString splitHeaderName(byte[] line, int start, int length) {
    if (++headers > MAX_HEADERS) {
      throw new TooLongHttpHeaderException("more than the limit of " + MAX_HEADERS + " headers");
    }
    return super.splitHeaderName(line, start, length);
  }
}
