package dev.unecho.loadgen.workload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unecho.records.Chunk;
import dev.unecho.records.Fields;
import dev.unecho.records.Format;
import dev.unecho.records.Input;
import dev.unecho.records.ReadOptions;
import dev.unecho.records.RecordReader;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The lines of a user's file, one for each tick, without the blank ones. Equal lines have one key
 * number, counted in order of first appearance. Immutable.
 */
public final class Trace implements KeySequence {
  private static final int MOST_LINES = 100_000_000;

  private final DistinctLines lines = new DistinctLines();
  private final int[] keyByTick;

  /** Reads all of a file into memory, or refuses it if its lines have over so many bytes. */
  public Trace(Input input, long mostBytes) throws IOException {
    // Reading is many times quicker than numbering, so a file that is too long is refused sooner.
    if (input.size() > MOST_LINES) {
      read(input, mostBytes, (chunk, index, length) -> {});
    }
    IntStream.Builder keys = IntStream.builder();
    read(
        input,
        mostBytes,
        (chunk, index, length) -> {
          if (hasText(chunk, index, length)) {
            keys.add(lines.numberOf(chunk.bytes(), chunk.start(index), length));
          }
        });
    keyByTick = keys.build().toArray();
  }

  private interface LineAction {
    void accept(Chunk chunk, int index, int length) throws IOException;
  }

  private static void read(Input input, long mostBytes, LineAction action) throws IOException {
    ReadOptions options = new ReadOptions(Format.LINES, null, true, UTF_8);
    try (var reader = RecordReader.open(List.of(input), options, Fields.WHOLE_RECORD)) {
      long bytes = 0;
      for (var chunk = new Chunk(); reader.read(chunk); ) {
        for (int i = 0; i < chunk.size(); i++) {
          int length = chunk.contentEnd(i) - chunk.start(i);
          bytes += length + 1;
          if (bytes > mostBytes || chunk.line(i) > MOST_LINES) {
            throw new IOException(chunk.where(i) + ": the file is too long. Use a part of it.");
          }
          action.accept(chunk, i, length);
        }
      }
    }
  }

  /** Latin-1 maps bytes to characters one to one, so it suits lines in any encoding. */
  private static boolean hasText(Chunk chunk, int index, int length) throws IOException {
    String line = new String(chunk.bytes(), chunk.start(index), length, ISO_8859_1);
    if (line.indexOf(0) >= 0) {
      throw new IOException(
          chunk.where(index) + ": this is binary data. Convert it to lines of text.");
    }
    return !line.isBlank();
  }

  /** How many ticks there are. */
  public int size() {
    return keyByTick.length;
  }

  @Override
  public long keyAt(long tick) {
    return keyByTick[(int) tick];
  }

  /** The bytes in the line that has a key number, without its end. */
  public int length(long key) {
    return lines.length((int) key);
  }

  /** Writes the line that has a key number at an offset. */
  public void write(long key, byte[] into, int offset) {
    lines.write((int) key, into, offset);
  }
}
