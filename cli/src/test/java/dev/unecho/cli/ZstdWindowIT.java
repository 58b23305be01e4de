package dev.unecho.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A wide window's memory is part of {@code --memory}. */
class ZstdWindowIT {
  /** More keys than a mebibyte holds. */
  private static final String TABLE =
      IntStream.range(0, 100_000)
          .mapToObj(id -> "a rather long key " + id + ",1\n")
          .collect(Collectors.joining("", "id,v\n", ""));

  @TempDir Path folder;

  @BeforeEach
  void writeInputs() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "id,v\n");
    OutputStream file = Files.newOutputStream(folder.resolve("wide.csv.zst"));
    try (OutputStream out = new ZstdOutputStreamNoFinalizer(file).setWindowLog(27)) {
      out.write(TABLE.getBytes(UTF_8));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "filter --memory 120m a.csv wide.csv.zst, 2, add 120m",
    "latest --memory 1m a.csv wide.csv.zst, 2, add 120m",
    "latest --memory 1m --key id --by v a.csv --into wide.csv.zst, 2, add 120m",
    "filter --memory 1g --format csv -, 1, over the 8 MiB that --memory leaves",
    "filter --memory 1g --state seen wide.csv.zst, 2, which --state cannot spare"
  })
  void aWindowThatCannotBePaidForIsRefused(String args, int exit, String message) throws Exception {
    Unecho.Result result = run(args);

    assertThat(result.exit()).isEqualTo(exit);
    assertThat(result.stderr()).contains(message);
    assertThat(result.stdout()).isEmpty();
  }

  @Test
  void theKeysGetWhatTheWindowLeaves() throws Exception {
    Unecho.Result result = run("filter --memory 121m wide.csv.zst");

    assertThat(result.stdout()).isEqualTo(TABLE);
    assertThat(result.exit()).isOne();
    assertThat(result.stderr()).contains("uncertain");
  }

  @ParameterizedTest
  @CsvSource({"filter --format csv -", "latest --format csv -"})
  void withoutTheOptionEvenAPipeMayHaveTheWidest(String args) throws Exception {
    assertThat(run(args)).isEqualTo(new Unecho.Result(0, TABLE, ""));
  }

  private Unecho.Result run(String args) throws Exception {
    var command = Unecho.command(folder, args.split(" "));
    return Unecho.run(command.redirectInput(folder.resolve("wide.csv.zst").toFile()), "");
  }
}
