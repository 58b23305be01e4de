package dev.unecho.records.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Fetches the pages of one column of one row group, one at a time. One thread at a time. */
final class ColumnPages {
  private static final int USUAL_HEADER_BYTES = 1 << 10;
  private static final int MAX_HEADER_BYTES = 16 << 20;

  private final ParquetFile file;
  private final GroupLayout.Part part;
  private final PageCodec codec;
  private long position;

  ColumnPages(ParquetFile file, GroupLayout.Part part, PageCodec codec) {
    this.file = file;
    this.part = part;
    this.codec = codec;
    position = part.start();
  }

  /** A header does not say how long it is, so this reads more until one fits. */
  PageHeader readHeader() throws IOException {
    long left = Math.min(file.size() - position, MAX_HEADER_BYTES);
    for (int guess = USUAL_HEADER_BYTES; ; guess *= 16) {
      byte[] bytes = file.read(position, (int) Math.min(guess, left));
      ByteArrayInputStream in = new ByteArrayInputStream(bytes);
      try {
        PageHeader header = Util.readPageHeader(in);
        position += bytes.length - in.available();
        return header;
      } catch (IOException e) {
        if (bytes.length == left) {
          throw fault("has a damaged header");
        }
      }
    }
  }

  /** Inflates the page whose header was just read. */
  void readBody(PageHeader header, PageBytes page) throws IOException {
    int size = header.getCompressed_page_size();
    int length = header.getUncompressed_page_size();
    if (size > file.size() - position || length > part.inflatedBytes()) {
      throw fault("is larger than its column");
    }
    // The second version of a page leaves its levels uncompressed, and may leave the rest so.
    DataPageHeaderV2 second = header.getData_page_header_v2();
    int levels =
        second == null
            ? 0
            : second.getRepetition_levels_byte_length() + second.getDefinition_levels_byte_length();
    if (levels < 0 || levels > Math.min(size, length)) {
      throw fault("has a damaged header");
    }
    if (header.isSetCrc()) {
      requireChecksum(file.slice(position, size), header.getCrc());
    }
    boolean compressed = second == null || second.isIs_compressed();
    page.begin(length);
    file.slice(position, levels).transferTo(page);
    codec.inflate(
        compressed ? part.codec() : CompressionCodecName.UNCOMPRESSED,
        file.slice(position + levels, size - levels),
        size - levels,
        page,
        length);
    position += size;
  }

  private void requireChecksum(InputStream body, int expected) throws IOException {
    CRC32 checksum = new CRC32();
    new CheckedInputStream(body, checksum).transferTo(OutputStream.nullOutputStream());
    if ((int) checksum.getValue() != expected) {
      throw fault("fails its checksum");
    }
  }

  private IOException fault(String what) {
    return new IOException(
        "a page of column " + String.join(".", part.column().getPath()) + " " + what);
  }
}
