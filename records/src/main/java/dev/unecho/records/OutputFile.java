package dev.unecho.records;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A buffered output that appears whole or not at all, so it may be an input too. It is compressed
 * if its extension says so. One thread at a time.
 *
 * <p>Standard output, a pipe or a device cannot be replaced, and is simply written to.
 */
public final class OutputFile extends OutputStream {
  private static final int BUFFER_BYTES = 128 << 10;
  private static final int MOST_LINKS = 40;

  private final String name;
  private final FileOutputStream file;
  private final OutputStream out;
  private final @Nullable Replacement replacement;
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private int buffered;
  private boolean complete;

  private OutputFile(String name, FileOutputStream file, @Nullable Replacement replacement)
      throws IOException {
    this.name = name;
    this.file = file;
    this.replacement = replacement;
    out = Compression.of(name).compress(file);
  }

  /** Opens a file, or standard output for {@code -}. A symbolic link is followed and kept. */
  public static OutputFile create(Path path) {
    return open(path, false);
  }

  /** As {@link #create}, but empties a file at once and shows what is written as it is flushed. */
  public static OutputFile createInPlace(Path path) {
    return open(path, true);
  }

  private static OutputFile open(Path path, boolean inPlace) {
    String name = path.toString();
    try {
      if (name.equals("-") || name.equals("/dev/stdout")) {
        return new OutputFile("standard output", new Shared(FileDescriptor.out), null);
      }
      if (name.equals("/dev/stderr")) {
        return new OutputFile("standard error", new Shared(FileDescriptor.err), null);
      }
      if (Files.isDirectory(path)) {
        throw RecordException.usage(name + " is a directory; name a file to write");
      }
      Path target = replaceable(path);
      if (target == null || inPlace) {
        return new OutputFile(name, new FileOutputStream(name, target == null), null);
      }
      Replacement replacement = new Replacement(target);
      return new OutputFile(name, replacement.open(), replacement);
    } catch (IOException e) {
      throw RecordException.cannot("write " + name, e);
    }
  }

  /** The file behind any links, or null for a pipe, a device or an inherited descriptor. */
  private static @Nullable Path replaceable(Path path) throws IOException {
    if (Files.exists(path)) {
      path.getFileSystem().provider().checkAccess(path, AccessMode.WRITE);
      if (!Files.isRegularFile(path)) {
        return null;
      }
    }
    Path target = path.toAbsolutePath();
    for (int links = 0; links < MOST_LINKS; links++) {
      if (target.startsWith("/dev/fd") || target.startsWith("/proc")) {
        return null;
      }
      if (!Files.isSymbolicLink(target)) {
        return target;
      }
      target = target.resolveSibling(Files.readSymbolicLink(target));
    }
    throw new IOException("too many levels of symbolic links");
  }

  /** The name for messages. */
  public String name() {
    return name;
  }

  /** Whether nothing shows until {@link #commit}, so that flushing early is of no use. */
  private boolean isAtomic() {
    return replacement != null;
  }

  @Override
  public void write(int value) throws IOException {
    if (buffered == buffer.length) {
      drain();
    }
    buffer[buffered++] = (byte) value;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (length > buffer.length - buffered || length >= buffer.length / 2) {
      drain();
    }
    if (length >= buffer.length / 2) {
      out.write(bytes, offset, length);
    } else {
      System.arraycopy(bytes, offset, buffer, buffered, length);
      buffered += length;
    }
  }

  /** Hands what is buffered to a reader, if there can be one yet. */
  @Override
  public void flush() throws IOException {
    if (!isAtomic() && !complete) {
      drain();
      out.flush();
    }
  }

  private void drain() throws IOException {
    int count = buffered;
    buffered = 0;
    if (count > 0) {
      out.write(buffer, 0, count);
    }
  }

  /**
   * Writes all that is left, but does not yet show the file. With several outputs, complete them
   * all before committing any, so that a full disk leaves them all as they were.
   */
  public void complete() throws IOException {
    if (!complete) {
      drain();
      out.close();
      complete = true;
    }
  }

  /** Completes the file and puts it in place. */
  public void commit() throws IOException {
    complete();
    if (replacement != null) {
      replacement.commit();
    }
  }

  /** Discards the file, unless it is committed. */
  @Override
  public void close() {
    try (file;
        replacement) {
      complete = true;
    } catch (IOException e) {
      throw RecordException.cannot("discard " + name, e);
    }
  }

  /** A descriptor that the rest of the process still needs. */
  private static final class Shared extends FileOutputStream {
    Shared(FileDescriptor descriptor) {
      super(descriptor);
    }

    @Override
    public void close() {}
  }
}
