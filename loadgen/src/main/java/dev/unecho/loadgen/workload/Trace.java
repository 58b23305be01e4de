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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The lines of a user's file, one for each tick, without the blank ones. Equal lines have one key
 * number, counted in order of first appearance. Immutable.
 */
public final class Trace implements KeySequence {
  private static final int MOST_LINES = 100_000_000;

  private final List<byte[]> distinctLines = new ArrayList<>();
  private final int[] keyByTick;

  /** Reads all of a file into memory, or refuses it if its lines have over so many bytes. */
  public Trace(Input input, long mostBytes) throws IOException {
    Map<String, Integer> numbers = new HashMap<>();
    IntStream.Builder keys = IntStream.builder();
    ReadOptions options = new ReadOptions(Format.LINES, null, true, UTF_8);
    try (var reader = RecordReader.open(List.of(input), options, Fields.WHOLE_RECORD)) {
      long bytes = 0;
      for (var chunk = new Chunk(); reader.read(chunk); ) {
        for (int i = 0; i < chunk.size(); i++) {
          String line = lineOf(chunk, i);
          bytes += line.length() + 1;
          if (bytes > mostBytes || chunk.line(i) > MOST_LINES) {
            throw new IOException(chunk.where(i) + ": the file is too long. Use a part of it.");
          }
          if (!line.isBlank()) {
            keys.add(numbers.computeIfAbsent(line, this::keep));
          }
        }
      }
    }
    keyByTick = keys.build().toArray();
  }

  /** Latin-1 maps bytes to characters one to one, so lines in any encoding stay as they are. */
  private static String lineOf(Chunk chunk, int index) throws IOException {
    int start = chunk.start(index);
    String line = new String(chunk.bytes(), start, chunk.contentEnd(index) - start, ISO_8859_1);
    if (line.indexOf(0) >= 0) {
      throw new IOException(
          chunk.where(index) + ": this is binary data. Convert it to lines of text.");
    }
    return line;
  }

  private int keep(String line) {
    distinctLines.add(line.getBytes(ISO_8859_1));
    return distinctLines.size() - 1;
  }

  /** How many ticks there are. */
  public int size() {
    return keyByTick.length;
  }

  @Override
  public long keyAt(long tick) {
    return keyByTick[(int) tick];
  }

  /** The line that has a key number, without its end. The caller must not change it. */
  public byte[] line(long key) {
    return distinctLines.get((int) key);
  }
}
