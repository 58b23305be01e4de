package dev.unecho.bench.report;

import dev.unecho.bench.harness.Digits;
import java.awt.BasicStroke;
import java.awt.Color;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.lines.SeriesLines;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** Lines through measured points, with error bars, beside dashed lines of what theory predicts. */
public final class LineChart {
  private static final int MOST_MARKERS = 24;

  private final XYChart chart = new XYChart(760, 400);
  private final List<String> names = new ArrayList<>();

  /** A measured value, and the ends of its error bar. */
  public record Point(double x, double y, double low, double high) {
    /** A value without an error bar. */
    public Point(double x, double y) {
      this(x, y, y, y);
    }
  }

  /** Starts a chart with linear axes. */
  public LineChart(String title, String xTitle, String yTitle) {
    chart.setTitle(title);
    chart.setXAxisTitle(xTitle);
    chart.setYAxisTitle(yTitle);
    Canvas.style(chart.getStyler());
    chart.getStyler().setMarkerSize(6);
    chart.getStyler().setXAxisTickLabelsFormattingFunction(LineChart::tick);
    chart.getStyler().setYAxisTickLabelsFormattingFunction(LineChart::tick);
  }

  /** Makes the x axis logarithmic. Call it before adding lines. */
  public LineChart logX() {
    chart.getStyler().setXAxisLogarithmic(true);
    return this;
  }

  /** Makes the y axis logarithmic, which leaves out points at zero. Call it before adding lines. */
  public LineChart logY() {
    chart.getStyler().setYAxisLogarithmic(true);
    return this;
  }

  /** Starts a linear y axis at zero. */
  public LineChart fromZero() {
    chart.getStyler().setYAxisMin(0.0);
    return this;
  }

  /** Labels the ticks of the x axis. */
  public LineChart xLabels(DoubleFunction<String> label) {
    chart.getStyler().setXAxisTickLabelsFormattingFunction(label::apply);
    return this;
  }

  /** Labels all ticks of a logarithmic x axis, and not only the powers of ten. */
  public LineChart everyXTick() {
    chart.getStyler().setXAxisLogarithmicDecadeOnly(false);
    return this;
  }

  /** Labels the ticks of the y axis. */
  public LineChart yLabels(DoubleFunction<String> label) {
    chart.getStyler().setYAxisTickLabelsFormattingFunction(label::apply);
    return this;
  }

  /** Adds measured points. Colours go by the order in which names first appear. */
  public void line(String name, List<Point> points) {
    Color color = colorOf(name);
    List<Point> shown = drawable(points);
    if (shown.isEmpty()) {
      return;
    }
    XYSeries series = add(name, shown, color, SeriesLines.SOLID);
    if (shown.size() <= MOST_MARKERS) {
      series.setMarker(SeriesMarkers.CIRCLE).setMarkerColor(color);
    }
    for (Point point : shown) {
      List<Point> bar =
          drawable(List.of(new Point(point.x, point.low), point, new Point(point.x, point.high)));
      if (point.low < point.high) {
        add(unlisted(), bar, color, new BasicStroke(1)).setShowInLegend(false);
      }
    }
  }

  /** Adds a dashed line. If a measured line has the name, it takes that colour and no legend. */
  public void model(String name, List<Point> points) {
    List<Point> shown = drawable(points);
    if (!shown.isEmpty()) {
      boolean own = !names.contains(name);
      add(own ? name : unlisted(), shown, own ? Color.GRAY : colorOf(name), SeriesLines.DASH_DASH)
          .setShowInLegend(own);
    }
  }

  /** For a reader who cannot see the image. */
  String description() {
    return (chart.getYAxisTitle() + " against " + chart.getXAxisTitle() + ". " + chart.getTitle())
        .strip();
  }

  byte[] png() throws IOException {
    return Canvas.png(chart);
  }

  private XYSeries add(String name, List<Point> points, Color color, BasicStroke stroke) {
    XYSeries series =
        chart.addSeries(
            name,
            points.stream().mapToDouble(Point::x).toArray(),
            points.stream().mapToDouble(Point::y).toArray());
    series.setMarker(SeriesMarkers.NONE).setLineColor(color).setLineStyle(stroke);
    return series;
  }

  private List<Point> drawable(List<Point> points) {
    return points.stream()
        .filter(point -> Double.isFinite(point.x) && Double.isFinite(point.y))
        .filter(point -> point.x > 0 || !chart.getStyler().isXAxisLogarithmic())
        .filter(point -> point.y > 0 || !chart.getStyler().isYAxisLogarithmic())
        .toList();
  }

  private Color colorOf(String name) {
    if (!names.contains(name)) {
      names.add(name);
    }
    return Canvas.COLORS[names.indexOf(name) % Canvas.COLORS.length];
  }

  /** XChart wants a name of its own for every series. */
  private String unlisted() {
    return "#" + chart.getSeriesCollection().size();
  }

  private static String tick(double value) {
    if (value >= 1e6) {
      return tick(value / 1e6) + " M";
    }
    if (value >= 1e4) {
      return tick(value / 1e3) + " K";
    }
    return Digits.atMost(4, value);
  }
}
