package shardbook.book.text;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import shardbook.book.source.Sources;

/// The book of a checkout, and the sources that it is tied to.
public record Book(Path root, Sources sources) {
  public static final Path FOLDER = Path.of("book");
  public static final Path SUMMARY = FOLDER.resolve("SUMMARY.md");
  public static final Path FIGURES = FOLDER.resolve("figures");
  public static final Path LABS = FOLDER.resolve("labs");

  public static Book at(Path root) throws IOException {
    Path absolute = root.toAbsolutePath().normalize();
    return new Book(absolute, new Sources(absolute));
  }

  /// The README, the changelog, and every page under `book`.
  public List<Page> pages() throws IOException {
    var paths = new ArrayList<>(List.of(Path.of("README.md"), Path.of("CHANGELOG.md")));
    for (Path folder : List.of(FOLDER, FOLDER.resolve("reference"), LABS)) {
      paths.addAll(files(folder, ".md"));
    }
    var pages = new ArrayList<Page>();
    for (Path path : paths) {
      pages.add(Page.read(root, path));
    }
    return pages;
  }

  /// In the order of their chapters.
  public List<Lab> labs() throws IOException {
    var labs = new ArrayList<Lab>();
    for (Path path : files(LABS, ".md")) {
      labs.add(Lab.of(Page.read(root, path)));
    }
    labs.sort(Comparator.comparing(Lab::chapter));
    return labs;
  }

  /// The files in one folder whose names end in this way, as paths from the root.
  public List<Path> files(Path folder, String ending) throws IOException {
    if (!Files.isDirectory(root.resolve(folder))) {
      return List.of();
    }
    try (Stream<Path> all = Files.list(root.resolve(folder))) {
      return all.filter(file -> Files.isRegularFile(file) && file.toString().endsWith(ending))
          .map(root::relativize)
          .sorted()
          .toList();
    }
  }
}
