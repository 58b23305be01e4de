package dev.unecho.tables;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.unecho.records.ByteBuilder;
import dev.unecho.records.Columns;
import dev.unecho.records.Quote;
import dev.unecho.records.RecordException;
import dev.unecho.records.Value;
import dev.unecho.records.parquet.ColumnType;
import dev.unecho.tables.layout.Layout;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The cells that are added to each row: its file, its rank and its surrogate key. One thread. */
final class AddedCells {
  private static final byte[] DBT_NULL = "_dbt_utils_surrogate_key_null_".getBytes(US_ASCII);
  private static final int MD5_BYTES = 16;

  private final RowRanker ranker;
  private final int keyParts;
  private final boolean ranks;
  private final Value rank = new Value();
  private final Value surrogateKey = new Value();
  private final Value[] cells;
  private final @Nullable MessageDigest md5;
  private final byte[] digest = new byte[MD5_BYTES];

  AddedCells(Job.Added added, RowRanker ranker, int keyParts) {
    this.ranker = ranker;
    this.keyParts = keyParts;
    ranks = added.rank() != null;
    List<Value> wanted = new ArrayList<>();
    if (added.file() != null) {
      wanted.add(ranker.file());
    }
    if (ranks) {
      wanted.add(rank);
    }
    if (added.surrogateKey() != null) {
      wanted.add(surrogateKey);
    }
    cells = wanted.toArray(Value[]::new);
    try {
      md5 = added.surrogateKey() == null ? null : MessageDigest.getInstance("MD5");
    } catch (NoSuchAlgorithmException e) {
      throw RecordException.failure("--surrogate-key needs MD5, which this Java lacks", e);
    }
  }

  /** The columns to add to a layout. A name that is taken is wrong usage. */
  static Map<String, ColumnType> columns(Job.Added added, Layout layout) {
    Map<String, ColumnType> own = Objects.requireNonNullElse(layout.columns(), Map.of());
    List<String> taken = new ArrayList<>(own.keySet());
    Map<String, ColumnType> columns = new LinkedHashMap<>();
    String[] names = {added.file(), added.rank(), added.surrogateKey()};
    ColumnType[] types = {ColumnType.TEXT, ColumnType.INTEGER, ColumnType.TEXT};
    for (int i = 0; i < names.length; i++) {
      if (names[i] == null) {
        continue;
      }
      if (names[i].isBlank() || new Columns(taken).indexOf(names[i]) != Columns.ABSENT) {
        throw RecordException.usage(
            "cannot add a column " + Quote.of(names[i]) + "; choose a name that no other has");
      }
      taken.add(names[i]);
      columns.put(names[i], types[i]);
    }
    return columns;
  }

  /** The cells for a row. With a surrogate key, the ranker must have just read it. */
  Value[] of(long rowRank) {
    if (ranks) {
      rank.builder().appendDecimal(rowRank);
      rank.setBuilt(Value.Kind.NUMBER);
    }
    if (md5 != null) {
      spellSurrogateKey(md5);
    }
    return cells;
  }

  /** As {@code dbt_utils.generate_surrogate_key} has it. */
  private void spellSurrogateKey(MessageDigest hash) {
    for (int i = 0; i < keyParts; i++) {
      Value part = ranker.parser().keyPart(i);
      if (i > 0) {
        hash.update((byte) '-');
      }
      if (part.kind() == Value.Kind.NULL || part.kind() == Value.Kind.ABSENT) {
        hash.update(DBT_NULL);
      } else {
        hash.update(part.bytes(), part.offset(), part.length());
      }
    }
    try {
      hash.digest(digest, 0, MD5_BYTES);
    } catch (DigestException e) {
      throw new IllegalStateException(e);
    }
    ByteBuilder hex = surrogateKey.builder();
    for (byte b : digest) {
      hex.append(Character.forDigit(b >> 4 & 0xF, 16));
      hex.append(Character.forDigit(b & 0xF, 16));
    }
    surrogateKey.setBuilt(Value.Kind.TEXT);
  }
}
