package dev.unecho.tables.spill;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchTest {
  @Test
  void whatNoLongerFitsInMemoryMovesToDisk(@TempDir Path folder) throws IOException {
    byte[] written = new byte[11_000_000];
    new Random(1).nextBytes(written);
    try (Scratch scratch = new Scratch(10_000_000L, folder)) {
      scratch.write(scratch.reserve(written.length), written, 0, written.length);

      for (long taken : new long[] {1, 5_000_000, 9_999_000}) {
        scratch.shareWith(given -> given - taken);

        byte[] read = new byte[written.length];
        scratch.read(0, read, 0, read.length);
        assertThat(read).isEqualTo(written);
        assertThat(scratch.spilledBytes()).isEqualTo(1_000_000 + taken);
      }
    }
  }

  @Test
  void whatIsWrittenBetweenTwoMovesToDiskIsKept(@TempDir Path folder) throws IOException {
    byte[] written = new byte[3000];
    try (Scratch scratch = new Scratch((long) written.length, folder)) {
      long address = scratch.reserve(written.length);
      for (long taken : new long[] {1000, 2000}) {
        new Random(taken).nextBytes(written);
        scratch.write(address, written, 0, written.length);

        assertThat(scratch.setAside(taken)).isTrue();

        byte[] read = new byte[written.length];
        scratch.read(address, read, 0, read.length);
        assertThat(read).isEqualTo(written);
      }
    }
  }
}
