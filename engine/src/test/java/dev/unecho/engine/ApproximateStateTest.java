package dev.unecho.engine;

import static dev.unecho.engine.Verdict.DUPLICATE;
import static dev.unecho.engine.Verdict.PASS;
import static dev.unecho.engine.Verdict.UNCERTAIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApproximateStateTest {
  @TempDir private Path directory;

  @Test
  void aCleanRestartKeepsWhatWasCommittedAndNothingElse() {
    try (var engine = builder().state(directory).build()) {
      tentatively(engine, "delivered", true);
      tentatively(engine, "in flight", false);
    }
    try (var engine = builder().state(directory).build()) {
      assertThat(engine.warnings()).isEmpty();
      assertThat(engine.judge("delivered")).isEqualTo(DUPLICATE);
      assertThat(engine.judge("in flight")).isEqualTo(PASS);
    }
  }

  @Test
  void aStagedRunCountsOnlyIfItIsSaved() {
    try (var engine = builder().stagedState(directory).build()) {
      engine.judge("saved");
      engine.save();
    }
    try (var engine = builder().stagedState(directory).build()) {
      engine.judge("failed");
    }
    try (var engine = builder().stagedState(directory).build()) {
      assertThat(engine.judge("saved")).isEqualTo(DUPLICATE);
      assertThat(engine.judge("failed")).isEqualTo(PASS);
    }
  }

  @Test
  void whatAKillLeavesBehindIsForgottenWithAWarning(@TempDir Path left) throws IOException {
    try (var engine = builder().state(directory).build()) {
      engine.judge("before");
      Files.copy(directory.resolve("unecho.manifest"), left.resolve("unecho.manifest"));
    }
    try (var engine = builder().state(left).build()) {
      assertThat(engine.warnings()).singleElement().asString().contains("stops cleanly");
      assertThat(engine.judge("before")).isEqualTo(UNCERTAIN);
    }
    try (var engine = builder().state(left).build()) {
      assertThat(engine.judge("still in doubt")).isEqualTo(UNCERTAIN);
      long later = engine.now() + Duration.ofHours(2).toNanos() / 1000;
      assertThat(new Event("a window later", later).judge(engine)).isEqualTo(PASS);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"filters", "checksum", "unecho.manifest"})
  void damageIsReportedAndDropsNothing(String name) throws IOException {
    try (var engine = builder().state(directory).build()) {
      engine.judge("before");
    }
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(each -> each.endsWith(name)).toList()) {
        byte[] content = Files.readAllBytes(file);
        content[content.length / 2] ^= 1;
        Files.write(file, content);
      }
    }
    try (var engine = builder().state(directory).build()) {
      assertThat(engine.warnings()).singleElement().asString().contains("damaged");
      assertThat(engine.judge("before")).isEqualTo(UNCERTAIN);
    }
  }

  @Test
  void moreMemoryOrOtherShardsKeepTheKeysAndTheSize() {
    long bytes;
    try (var engine = builder().state(directory).build()) {
      engine.judge("before");
      bytes = engine.usage().capacityBytes();
    }
    for (var other : List.of(builder().memory(2 << 20), builder().shards(3))) {
      try (var engine = other.state(directory).build()) {
        assertThat(engine.warnings()).singleElement().asString().contains("keeps its keys");
        assertThat(engine.usage().capacityBytes()).isEqualTo(bytes);
        assertThat(engine.judge("before")).isEqualTo(DUPLICATE);
      }
    }
  }

  @Test
  void lessMemoryForgetsWithAWarningAndIsTheSizeFromThenOn() {
    try (var engine = builder().state(directory).build()) {
      engine.judge("before");
    }
    try (var engine = builder().memory(512 << 10).state(directory).build()) {
      assertThat(engine.warnings()).singleElement().asString().contains("less memory");
      assertThat(engine.usage().capacityBytes()).isLessThanOrEqualTo(512 << 10);
      assertThat(engine.judge("before")).isEqualTo(UNCERTAIN);
    }
    try (var engine = builder().memory(512 << 10).state(directory).build()) {
      assertThat(engine.warnings()).isEmpty();
      assertThat(engine.judge("before")).isEqualTo(DUPLICATE);
    }
  }

  @Test
  void anotherRateOrExactModeIsRefusedUntilTheStateIsReset() {
    builder().state(directory).build().close();
    var exact = Deduplicator.builder().window(Duration.ofHours(1)).memory(1 << 20);
    for (var other : List.of(builder().approximate(0.01), exact)) {
      assertThatExceptionOfType(StateException.class)
          .isThrownBy(() -> other.state(directory).build())
          .matches(StateException::isOtherRule)
          .withMessageContaining("--reset-state");
    }
    try (var engine = builder().memory(2 << 20).state(directory).resetState().build()) {
      assertThat(engine.judge("new")).isEqualTo(PASS);
    }
  }

  private static void tentatively(Deduplicator engine, String key, boolean commit) {
    KeyBatch batch = Event.batch(engine, List.of(new Event(key, engine.now())));
    for (Shard shard : engine.shards()) {
      long mark = shard.judgeTentatively(batch);
      if (commit) {
        shard.commit(mark);
      }
    }
  }

  private static Deduplicator.Builder builder() {
    return Deduplicator.builder()
        .window(Duration.ofHours(1))
        .approximate(1e-6)
        .memory(1 << 20)
        .shards(2);
  }
}
