package dev.unecho.records.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unecho.records.Fuzzer;
import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

public class SlidingInflaterTest {
  @Test
  void literalsAndCopiesOfAllLengthsCrossTheWindow() throws IOException {
    Random random = new Random(1);
    byte[] bytes = new byte[4 << 20];
    random.nextBytes(bytes);
    for (int at = 0; at < bytes.length; at += random.nextInt(1 << random.nextInt(17))) {
      int distance = 1 + random.nextInt(1 << random.nextInt(17));
      int end = Math.min(bytes.length, at + 1 + random.nextInt(1 << random.nextInt(19)));
      for (; at < end; at++) {
        bytes[at] = bytes[Math.max(0, at - distance)];
      }
    }

    assertRoundTrips(bytes);
  }

  @Test
  void anyBytesAreInflatedOrRefused(@TempDir Path folder) throws Exception {
    byte[] text = "abcabcabcabc, abcabc and abcabcabc".repeat(3).getBytes(UTF_8);
    Fuzzer.run(
        getClass(),
        300,
        folder,
        List.of(deflate(new SnappyCompressor(), text), deflate(new Lz4Compressor(), text)));
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    for (boolean snappy : new boolean[] {true, false}) {
      try {
        inflate(snappy, input);
      } catch (IOException refused) {
        assertThat(refused).hasMessageContaining("page");
      }
    }
  }

  private static void assertRoundTrips(byte[] bytes) throws IOException {
    assertThat(inflate(true, deflate(new SnappyCompressor(), bytes))).isEqualTo(bytes);
    assertThat(inflate(false, deflate(new Lz4Compressor(), bytes))).isEqualTo(bytes);
  }

  private static byte[] deflate(Compressor codec, byte[] bytes) {
    byte[] room = new byte[codec.maxCompressedLength(bytes.length)];
    return Arrays.copyOf(room, codec.compress(bytes, 0, bytes.length, room, 0, room.length));
  }

  private static byte[] inflate(boolean snappy, byte[] stored) throws IOException {
    var out = new ByteArrayOutputStream();
    var inflater = new SlidingInflater(new ByteArrayInputStream(stored), out);
    if (snappy) {
      inflater.inflateSnappy();
    } else {
      inflater.inflateLz4();
    }
    return out.toByteArray();
  }
}
