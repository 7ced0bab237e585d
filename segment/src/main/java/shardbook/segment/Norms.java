package shardbook.segment;

import org.jspecify.annotations.Nullable;

/// The length of a text field in each document, in one byte, because every score reads one.
///
/// ```text
/// norms = isSparse:byte bitmap? byte*
/// ```
///
/// Lengths up to 40 are exact; longer ones keep four significant bits, as Lucene's do, so that the
/// scores are equal. A field that few documents have keeps bytes for those documents alone.
public final class Norms {
  /// BM25's limit on what repeating a term can earn.
  public static final float K1 = 1.2f;

  /// How much BM25 holds its length against a document.
  public static final float B = 0.75f;

  /// The small float needs only 232 of a byte's values, which leaves 24 for exact lengths.
  private static final int SPARE_CODES = 24;

  /// How many different norms there are.
  static final int COUNT = 256;

  private static final int SPARSE_BELOW_ONE_IN = 16;

  private final @Nullable Bytes bytes;
  private final @Nullable MappedBitmap docs;
  private final long address;

  /// Keywords have no norms: every document counts as one term long.
  Norms() {
    bytes = null;
    docs = null;
    address = 0;
  }

  Norms(Input in) {
    bytes = in.bytes();
    docs = in.readByte() == 0 ? null : new MappedBitmap(in);
    address = in.address();
  }

  /// The norm, from 0 to 255.
  public int get(int doc) {
    if (bytes == null) {
      return 1;
    }
    int index = docs == null ? doc : docs.rank(doc);
    return index < 0 ? 0 : bytes.getByte(address + index);
  }

  /// [#get] for a batch, in place if need be. In a loop of its own, the waits for memory overlap.
  public void gather(int[] ids, int n, int[] into) {
    if (bytes != null && docs == null) {
      for (int i = 0; i < n; i++) {
        into[i] = bytes.getByte(address + ids[i]);
      }
    } else {
      for (int i = 0; i < n; i++) {
        into[i] = get(ids[i]);
      }
    }
  }

  public static int encode(int length) {
    int value = length - SPARE_CODES;
    if (value < 8) {
      return length;
    }
    int exponent = Packed.widthFor(value) - 4;
    // The leading bit of the four is always 1, so adding it in raises the exponent by one.
    return SPARE_CODES + (exponent << 3) + (value >>> exponent);
  }

  public static int decode(int norm) {
    int code = norm - SPARE_CODES;
    return code < 8 ? norm : SPARE_CODES + ((8 | (code & 7)) << ((code >>> 3) - 1));
  }

  /// For each norm, what BM25 multiplies a frequency by. Longer than average means less.
  public static float[] inverses(float averageLength) {
    float[] inverses = new float[COUNT];
    for (int norm = 0; norm < inverses.length; norm++) {
      inverses[norm] = 1f / (K1 * ((1 - B) + B * decode(norm) / averageLength));
    }
    return inverses;
  }

  /// Writes a norm for each document of the segment; `present` of them have the field.
  static void write(Output out, byte[] norms, long present) {
    boolean sparse = present < norms.length / SPARSE_BELOW_ONE_IN;
    out.writeByte(sparse ? 1 : 0);
    if (!sparse) {
      out.writeBytes(norms, 0, norms.length);
      return;
    }
    var docs = new IntList();
    for (int doc = 0; doc < norms.length; doc++) {
      if (norms[doc] != 0) {
        docs.add(doc);
      }
    }
    MappedBitmapWriter.write(out, docs, norms.length);
    for (int i = 0; i < docs.size(); i++) {
      out.writeByte(norms[docs.get(i)]);
    }
  }
}
