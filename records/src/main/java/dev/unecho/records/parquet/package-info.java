/**
 * Parquet, in and out. Start at {@link dev.unecho.records.parquet.ParquetReader}.
 *
 * <p>A row travels as one line of JSON that loses nothing, so keys, times and the other formats
 * need to know nothing of columns. Rows that only have to get from Parquet to Parquet travel as
 * their numbers instead, and are copied column by column.
 *
 * <p>Footers, statistics and encodings are parquet-java's. Its file reader and its codecs need
 * Hadoop, that reader holds a whole footer and a whole row group in memory, and its columns make an
 * object of each value. So groups and pages are handled here, one at a time:
 *
 * <pre>
 * in:   Footer, ColumnPages, PageCodec, PageBytes, DataPage, ColumnCursor
 * rows: Shape to and from JSON, or RowCopier and ColumnCopy
 * out:  ColumnWriter, PageDraft, RowGroupWriter, ParquetStream
 * </pre>
 */
@NullMarked
package dev.unecho.records.parquet;

import org.jspecify.annotations.NullMarked;
