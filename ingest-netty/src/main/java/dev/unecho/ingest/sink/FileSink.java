package dev.unecho.ingest.sink;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.unecho.pipeline.Parcel;
import dev.unecho.pipeline.Sink;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Appends to whichever file is at a path, so it follows log rotation with no signal. Records are
 * taken once the operating system has them. The delivery thread owns it.
 */
final class FileSink implements Sink {
  private record Opened(FileChannel channel, LineWriter lines, BasicFileAttributes file) {}

  private final Path path;
  private final boolean syncs;
  private final FileAttribute<?>[] attributes;
  private @Nullable Opened opened;

  /**
   * A sink that creates its file, with these attributes, when it is first needed.
   *
   * @param syncs whether records are taken only once they are on the disk
   */
  FileSink(Path path, boolean syncs, FileAttribute<?>... attributes) {
    this.path = path;
    this.syncs = syncs;
    this.attributes = attributes.clone();
  }

  /** Opens the file now, so that a wrong path is found at the start. */
  FileSink open() throws IOException {
    current();
    return this;
  }

  @Override
  public void send(Parcel parcel) throws IOException {
    Opened target = current();
    target.lines().write(parcel);
    if (syncs && target.file().isRegularFile()) {
      target.channel().force(false);
    }
  }

  private Opened current() throws IOException {
    if (opened == null || !opened.channel().isOpen() || !isAtPath(opened.file())) {
      close();
      if (Files.notExists(path)) {
        openChannel().close();
      }
      // Read after the opening, it could be the successor of a file that was rotated in between.
      BasicFileAttributes file = fileAtPath();
      FileChannel channel = openChannel();
      try {
        opened = new Opened(channel, new LineWriter(channel, path), file);
      } catch (IOException e) {
        channel.close();
        throw e;
      }
    }
    return opened;
  }

  private FileChannel openChannel() throws IOException {
    return FileChannel.open(path, Set.of(CREATE, APPEND), attributes);
  }

  private boolean isAtPath(BasicFileAttributes file) throws IOException {
    try {
      return Objects.equals(file.fileKey(), fileAtPath().fileKey());
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  private BasicFileAttributes fileAtPath() throws IOException {
    return Files.readAttributes(path, BasicFileAttributes.class);
  }

  /** Puts the records on the disk, since a saved state must not outlast them in a power cut. */
  @Override
  public void close() throws IOException {
    Opened last = opened;
    opened = null;
    if (last != null) {
      try (FileChannel channel = last.channel()) {
        if (channel.isOpen() && last.file().isRegularFile()) {
          channel.force(false);
        }
      }
    }
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
