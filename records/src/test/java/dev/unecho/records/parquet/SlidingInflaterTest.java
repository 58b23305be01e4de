package dev.unecho.records.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unecho.records.Fuzzer;
import dev.unecho.records.TemporaryFile;
import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
  void textOfShortLiteralsAndCopiesCrossesTheWindow() throws IOException {
    Random random = new Random(1);
    StringBuilder text = new StringBuilder();
    while (text.length() < 2 << 20) {
      text.append(Long.toString(random.nextLong(), 2 + random.nextInt(35)));
    }

    assertRoundTrips(text.toString().getBytes(UTF_8));
  }

  /** The usual writers keep within 64 KiB, but the format does not. */
  @ParameterizedTest
  @ValueSource(ints = {1 << 20, 1 << 30})
  void aCopyMayReachBackToTheStartOfThePage(int room) throws IOException {
    byte[] bytes = new byte[600_000];
    new Random(1).nextBytes(bytes);
    byte[] literals = PageCodec.storeAsSnappy(bytes);
    ByteBuffer stored = ByteBuffer.allocate(literals.length + 5).order(ByteOrder.LITTLE_ENDIAN);
    stored.put(literals).put((byte) 0xFF).putInt(bytes.length);

    assertThat(inflate(true, stored.array(), room))
        .isEqualTo(ByteBuffer.allocate(bytes.length + 64).put(bytes).put(bytes, 0, 64).array());
  }

  @Test
  void anyBytesAreInflatedOrRefused(@TempDir Path folder) throws Exception {
    String digits = BigInteger.valueOf(7).pow(200).toString(4);
    byte[] text = "abcabcabcabc, abcabc and abcabcabc".repeat(3).concat(digits).getBytes(UTF_8);
    Fuzzer.run(
        getClass(),
        300,
        folder,
        List.of(deflate(new SnappyCompressor(), text), deflate(new Lz4Compressor(), text)));
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    for (boolean snappy : new boolean[] {true, false}) {
      try {
        inflate(snappy, input, 256 * input.length);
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
    return inflate(snappy, stored, 5 << 20);
  }

  /** A page with room for more than memory holds lies on disk. */
  private static byte[] inflate(boolean snappy, byte[] stored, int mostBytes) throws IOException {
    try (PageRoom room = new PageRoom(TemporaryFile.defaultDirectory())) {
      PageBytes page = new PageBytes(room);
      page.begin(mostBytes);
      if (snappy) {
        new SlidingInflater().inflateSnappy(new ByteArrayInputStream(stored), page);
      } else {
        new SlidingInflater().inflateLz4(new ByteArrayInputStream(stored), page);
      }
      return page.stream(0, page.length()).readAllBytes();
    }
  }
}
