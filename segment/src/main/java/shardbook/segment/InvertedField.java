package shardbook.segment;

import org.jspecify.annotations.Nullable;

/// One field of one segment, turned inside out: from a term to the documents that hold it.
///
/// ```text
/// lengths section = docCount:varint totalLength:varint column
/// norms section   = hasStackedTerms:byte norms
/// ```
public final class InvertedField {
  private final TermDictionary dictionary;
  private final Pairs pairs;
  private final Norms norms;
  private final boolean hasPositions;
  private final boolean hasStackedTerms;
  private final NumberColumn lengths;
  private final FieldStats stats;

  /// Only text has `norms`.
  InvertedField(
      TermDictionary dictionary, Pairs pairs, Input lengths, @Nullable Input norms, int docCount) {
    this.dictionary = dictionary;
    this.pairs = pairs;
    this.hasPositions = norms != null;
    this.hasStackedTerms = norms != null && norms.readByte() != 0;
    this.norms = norms == null ? new Norms() : new Norms(norms);
    this.stats = new FieldStats(lengths.readVarLong(), lengths.readVarLong());
    this.lengths = new NumberColumn(lengths, docCount);
  }

  /// The term's postings, or null if no document here holds it.
  public @Nullable Postings postings(byte[] term) {
    var cursor = terms();
    return cursor.seekExact(term) ? cursor.postings() : null;
  }

  public TermCursor terms() {
    return new TermCursor(dictionary, hasPositions);
  }

  public Pairs pairs() {
    return pairs;
  }

  TermDictionary dictionary() {
    return dictionary;
  }

  public long termCount() {
    return dictionary.termCount();
  }

  /// True for text, which has frequencies and norms as well. False for keywords.
  public boolean hasPositions() {
    return hasPositions;
  }

  /// Whether some position may hold more than one term, as n-gram filters make it.
  public boolean hasStackedTerms() {
    return hasStackedTerms;
  }

  public Norms norms() {
    return norms;
  }

  /// Exactly how many terms each document has here: what to take off [#stats] when it is deleted.
  public NumberColumn lengths() {
    return lengths;
  }

  /// Over all documents, deleted or not. Seeds and tiers were chosen under this average length.
  public FieldStats stats() {
    return stats;
  }
}
