package dev.unecho.bench.report;

import com.google.common.html.HtmlEscapers;
import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** An HTML page in one file, which loads nothing from outside. All text given to it stays text. */
public final class Page {
  private final String title;
  private final StringBuilder body = new StringBuilder();
  private final List<String> links = new ArrayList<>();
  private int contentsOffset;

  /** Starts a page under a title. */
  public Page(String title) {
    this.title = title;
    element("h1", title);
  }

  /** Starts a section. Links to them all stand before the first. */
  public void heading(String text) {
    if (links.isEmpty()) {
      contentsOffset = body.length();
    }
    String id = "section-" + (links.size() + 1);
    links.add("<a href=\"#" + id + "\">" + escape(text) + "</a>");
    markup("<h2 id=\"" + id + "\">" + escape(text) + "</h2>");
  }

  /** Adds a paragraph. */
  public void paragraph(String text) {
    element("p", text);
  }

  /** Adds lines of code, folded away under a summary. */
  public void commands(String summary, List<String> lines) {
    body.append("<details>");
    element("summary", summary);
    element("pre", String.join("\n", lines));
    body.append("</details>\n");
  }

  /** Adds a table. */
  public void table(List<String> header, List<List<String>> rows) {
    markup("<div class=\"wide\"><table>");
    row("th", header);
    rows.forEach(cells -> row("td", cells));
    markup("</table></div>");
  }

  /** Adds a chart. Neighbouring charts stand side by side where there is room. */
  public void chart(LineChart chart) throws IOException {
    markup(
        "<img alt=\"%s\" src=\"data:image/png;base64,%s\">"
            .formatted(
                escape(chart.description()), Base64.getEncoder().encodeToString(chart.png())));
  }

  /** Writes the page, replacing any file. */
  public void write(Path file) throws IOException {
    String style =
        Resources.toString(Resources.getResource(Page.class, "page.css"), StandardCharsets.UTF_8);
    String contents = "<nav>" + String.join("\n", links) + "</nav>\n";
    Files.writeString(
        file,
        """
        <!doctype html>
        <html lang="en">
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>%s</title>
        <style>%s</style>
        %s</html>
        """
            .formatted(
                escape(title), style, new StringBuilder(body).insert(contentsOffset, contents)));
  }

  void warning(String text) {
    markup("<p class=\"warning\">" + escape(text) + "</p>");
  }

  void markup(String html) {
    body.append(html).append('\n');
  }

  static String escape(String text) {
    return HtmlEscapers.htmlEscaper().escape(text);
  }

  private void row(String tag, List<String> cells) {
    body.append("<tr>");
    cells.forEach(cell -> element(tag, cell));
    body.append("</tr>\n");
  }

  private void element(String tag, String text) {
    markup("<" + tag + ">" + escape(text) + "</" + tag + ">");
  }
}
