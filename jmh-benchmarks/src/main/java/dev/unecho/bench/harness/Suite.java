package dev.unecho.bench.harness;

/** Measurements that are taken together and saved in one raw file. */
public interface Suite {
  /** Measures, and throws if the contenders' answers differ. */
  void measure(Run run) throws Exception;
}
