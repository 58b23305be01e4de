package dev.unecho.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.TypeConversionException;

class OptionsTest {
  @ParameterizedTest
  @CsvSource({"100, 100", "64k, 65536", "512M, 536870912", "1.5GiB, 1610612736", "2 mb, 2097152"})
  void sizesArePowersOf1024(String text, long bytes) {
    assertThat(new SizeConverter().convert(text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-1m", "m", "1x", "1e9", "99999999999t"})
  void otherSizesAreRefused(String text) {
    assertThatThrownBy(() -> new SizeConverter().convert(text))
        .isInstanceOf(TypeConversionException.class);
  }

  @ParameterizedTest
  @CsvSource({"250ms, PT0.25S", "10s, PT10S", "5m, PT5M", "1.5h, PT1H30M", "7d, P7D", "0s, PT0S"})
  void lengthsOfTimeHaveAUnit(String text, Duration length) {
    assertThat(new DurationConverter().convert(text)).isEqualTo(length);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "10", "-1s", "1y", "1h30m", "9999999d"})
  void otherLengthsOfTimeAreRefused(String text) {
    assertThatThrownBy(() -> new DurationConverter().convert(text))
        .isInstanceOf(TypeConversionException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"filter", "latest", "plan"})
  void filesStandOnEitherSideOfOptionsAndNeedAName(String name) {
    CommandLine parser = Main.allCommands();

    parser.parseArgs(name, "a", "b c", "--key", "id", "-", "@d", "--", "-e", "f");

    var command = parser.getSubcommands().get(name).getCommandSpec();
    assertThat(command.positionalParameters().get(0).<List<Path>>getValue())
        .map(Path::toString)
        .containsExactly("a", "b c", "-", "@d", "-e", "f");
    assertThatThrownBy(() -> parser.parseArgs(name, "a", ""))
        .hasMessage("a FILE has an empty name");
  }

  @ParameterizedTest
  @CsvSource({
    "filter, command-line",
    "serve, serve",
    "kafka, kafka",
    "latest, tables",
    "plan, planning",
    "load, load"
  })
  void everyOptionIsInATableOfTheManual(String command, String page) throws Exception {
    Path docs = Unecho.ROOT.resolve("docs");
    String manual =
        Files.readString(docs.resolve(page + ".md"))
            + Files.readString(docs.resolve("command-line.md"));
    for (OptionSpec option :
        Main.allCommands().getSubcommands().get(command).getCommandSpec().options()) {
      assertThat(manual).containsPattern("(?m)^\\|[^|]*`(-., )?" + option.longestName() + "[ `]");
    }
  }
}
