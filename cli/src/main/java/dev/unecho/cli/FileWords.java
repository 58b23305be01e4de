package dev.unecho.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Stack;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/**
 * Takes file names up to the next option in one step. Picocli copies all the remaining words for
 * each name, which takes seconds when a pattern matches many files.
 */
final class FileWords implements IParameterConsumer {
  @Override
  public void consumeParameters(Stack<String> words, ArgSpec files, CommandSpec command) {
    List<Path> paths = new ArrayList<>(files.<List<Path>>getValue());
    do {
      // An empty word, as from an unset variable, would stand for the working directory.
      if (words.peek().isEmpty()) {
        throw new ParameterException(command.commandLine(), "a FILE has an empty name");
      }
      paths.add(Path.of(words.pop()));
    } while (!words.isEmpty() && !words.peek().startsWith("-"));
    files.setValue(paths);
  }
}
