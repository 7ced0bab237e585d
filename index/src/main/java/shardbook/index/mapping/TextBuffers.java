package shardbook.index.mapping;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import shardbook.index.analysis.Tokens;
import shardbook.segment.Field;
import shardbook.segment.TermSequence;

/// Gathers the terms of one document's text fields, in arrays that serve the next document too.
///
/// A segment wants all of a field's terms in one sequence, but its values may be scattered through
/// the source: in an array of objects, or copied from other fields.
final class TextBuffers {
  private static final long MOST_KEPT_BYTES = 2 << 20;

  private static final class Buffer {
    final TermSequence.Builder terms = new TermSequence.Builder();
    final Set<String> seen = new HashSet<>();
    String path = "";
    int ordinal;
    long nextPosition;
    int mostBytes;
  }

  private final Tokens tokens = new Tokens();
  private final List<Buffer> buffers = new ArrayList<>();
  private int used;
  private @Nullable Buffer[] byOrdinal = new Buffer[16];
  private long grownBytes;

  void reportGrowthTo(LongConsumer meter) {
    tokens.reportGrowthTo(bytes -> {
      grownBytes += bytes;
      meter.accept(bytes);
    });
  }

  /// Nothing counts the arrays between documents, and n-grams can make them huge from a short text.
  boolean isSmallEnoughToKeep() {
    return grownBytes < MOST_KEPT_BYTES;
  }

  /// Returns about how much memory the value's terms take, here and once handed over.
  long add(MappedField field, FieldType.Text type, Value value) {
    Buffer buffer = bufferOf(field);
    int before = buffer.terms.byteCount();
    type.analyzer().analyze(value.buffer(), value.start(), value.length(), tokens);
    if (!field.frequencies) {
      addDistinct(buffer);
    } else {
      addAll(buffer, type);
    }
    return 2L * (buffer.terms.byteCount() - before);
  }

  private void addAll(Buffer buffer, FieldType.Text type) {
    if (buffer.nextPosition + tokens.positionCount() > Integer.MAX_VALUE) {
      throw new IllegalArgumentException("the field has more positions than fit in an integer");
    }
    int base = (int) buffer.nextPosition;
    char[] chars = tokens.chars();
    for (int i = 0; i < tokens.size(); i++) {
      buffer.terms.add(chars, tokens.start(i), tokens.length(i), base + tokens.position(i));
    }
    buffer.nextPosition += (long) tokens.positionCount() + type.positionGap();
  }

  /// With each term given once, every frequency is 1 and the length is the number of distinct
  /// terms.
  private void addDistinct(Buffer buffer) {
    for (int i = 0; i < tokens.size(); i++) {
      if (buffer.seen.add(tokens.term(i))) {
        buffer.terms.add(tokens.chars(), tokens.start(i), tokens.length(i), buffer.seen.size() - 1);
      }
    }
  }

  private Buffer bufferOf(MappedField field) {
    if (field.ordinal >= byOrdinal.length) {
      byOrdinal = Arrays.copyOf(byOrdinal, 2 * field.ordinal);
    }
    Buffer buffer = byOrdinal[field.ordinal];
    if (buffer == null) {
      if (used == buffers.size()) {
        buffers.add(new Buffer());
      }
      buffer = buffers.get(used++);
      buffer.path = field.path();
      buffer.ordinal = field.ordinal;
      buffer.nextPosition = 0;
      byOrdinal[field.ordinal] = buffer;
    }
    return buffer;
  }

  /// Hands over the document's fields, which leaves this ready for the next.
  void drainTo(List<Field> fields) {
    for (int i = 0; i < used; i++) {
      Buffer buffer = buffers.get(i);
      if (buffer.terms.byteCount() > buffer.mostBytes) {
        grownBytes += 2L * (buffer.terms.byteCount() - buffer.mostBytes);
        buffer.mostBytes = buffer.terms.byteCount();
      }
      fields.add(new Field.Text(buffer.path, buffer.terms.build()));
      buffer.seen.clear();
      byOrdinal[buffer.ordinal] = null;
    }
    used = 0;
  }
}
