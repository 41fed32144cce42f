#include "cli/plot.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <kola/base/error.hpp>

#include "cli/json.hpp"

namespace kola::cli {
namespace {

using detail::join;

// The page and the edges of the plot on it, in pixels.
constexpr int width = 760, height = 460;
constexpr double left = 84, right = 728, top = 80, bottom = 400;

constexpr const char* curve_colour = "#1f66b3";
constexpr const char* muted_colour = "#59636e";

/// A linear scale whose ends are multiples of a round step.
struct Axis {
  Axis(double least, double most, double start_pixel, double end_pixel) : start(start_pixel), end(end_pixel) {
    constexpr double most_intervals = 10;
    const double smallest_step = std::max(1.0, (most - least) / most_intervals);
    const double power = std::pow(10, std::floor(std::log10(smallest_step)));
    for (const double factor : {10, 5, 2, 1})
      if (factor * power >= smallest_step) step = factor * power;
    first = std::floor(least / step) * step;
    intervals = std::max(1, static_cast<int>(std::ceil((most - first) / step)));
  }

  long long tick(int number) const { return std::llround(first + number * step); }

  /// Values beyond an end, such as the logarithm of a zero residual, are drawn on it.
  double pixel(double value) const {
    return start + (end - start) * std::clamp((value - first) / (intervals * step), 0.0, 1.0);
  }

  double start, end;
  double first = 0, step = 1;
  int intervals = 1;
};

Axis exponent_axis(const std::vector<double>& history) {
  std::vector<double> exponents;
  for (const double residual : history)
    if (residual > 0 && std::isfinite(residual)) exponents.push_back(std::log10(residual));
  // An exact solution is drawn at the rounding error.
  if (exponents.empty() || history.back() == 0) exponents.push_back(-16);
  const auto [least, most] = std::minmax_element(exponents.begin(), exponents.end());
  return {*least, *most, bottom, top};
}

std::string escaped(const std::string& text) {
  std::string xml;
  for (const char letter : valid_utf8(text)) {
    if (letter == '&' || letter == '<' || letter == '>') {
      xml += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : "&gt;";
    } else {
      // XML 1.0 has no way to write most control characters.
      xml += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  // Nor can it write U+FFFE and U+FFFF. They become the replacement character, U+FFFD.
  for (const char* noncharacter : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"})
    for (std::size_t at = 0; (at = xml.find(noncharacter, at)) != std::string::npos;)
      xml.replace(at, 3, "\xEF\xBF\xBD");
  return xml;
}

std::string text(double x, double y, const std::string& attributes, const std::string& markup) {
  return join("<text x='", x, "' y='", y, "' ", attributes, ">", markup, "</text>\n");
}

std::string line(double x1, double y1, double x2, double y2, const char* colour) {
  return join("<line x1='", x1, "' y1='", y1, "' x2='", x2, "' y2='", y2, "' stroke='", colour, "'/>\n");
}

std::string axes(const Axis& x, const Axis& y) {
  constexpr const char* grid_colour = "#e3e6ea";
  std::string svg;
  for (int i = 0; i <= x.intervals; ++i) {
    const double at = x.pixel(x.tick(i));
    svg += line(at, top, at, bottom, grid_colour) + line(at, bottom, at, bottom + 5, muted_colour);
    svg += text(at, bottom + 20, "text-anchor='middle'", join(x.tick(i)));
  }
  for (int i = 0; i <= y.intervals; ++i) {
    const double at = y.pixel(y.tick(i));
    svg += line(left, at, right, at, grid_colour) + line(left - 5, at, left, at, muted_colour);
    svg +=
        text(left - 44, at + 5, "",
             join("10<tspan dy='-6' font-size='10'>", y.tick(i) < 0 ? "&#8722;" : "", std::abs(y.tick(i)), "</tspan>"));
  }
  return svg + line(left, top, left, bottom, muted_colour) + line(left, bottom, right, bottom, muted_colour) +
         text((left + right) / 2, bottom + 44, "text-anchor='middle'", "iteration") +
         text(-(top + bottom) / 2, 24, "text-anchor='middle' transform='rotate(-90)'", "relative residual");
}

std::string curve(const std::vector<double>& history, const Axis& x, const Axis& y) {
  std::string points;
  std::string last_point;
  for (std::size_t i = 0; i < history.size(); ++i) {
    if (std::isnan(history[i])) continue;
    const double across = x.pixel(static_cast<double>(i));
    const double down = y.pixel(std::log10(history[i]));
    points += join(across, ',', down, ' ');
    last_point = join("<circle cx='", across, "' cy='", down, "' r='4' fill='", curve_colour, "'/>\n");
  }
  return join("<polyline fill='none' stroke='", curve_colour, "' stroke-width='2' stroke-linejoin='round' points='",
              points, "'/>\n", last_point);
}

}  // namespace

std::string plot_convergence(const Report& report, const std::string& title) {
  const Axis x(0, report.iterations, left, right);
  const Axis y = exponent_axis(report.history);
  const std::string outcome =
      join(report.solver, " with preconditioner ", report.preconditioner, ": ", to_string(report.status), " after ",
           report.iterations, report.iterations == 1 ? " iteration" : " iterations", ", at ", std::setprecision(3),
           report.relative_residual);
  return join("<?xml version='1.0' encoding='UTF-8'?>\n<svg xmlns='http://www.w3.org/2000/svg' width='", width,
              "' height='", height, "' viewBox='0 0 ", width, ' ', height,
              "' font-family='sans-serif' font-size='13' fill='#1f2328'>\n<title>", escaped(title),
              "</title>\n<rect width='100%' height='100%' fill='white'/>\n",
              text(left, 34, "font-size='18' font-weight='bold'", escaped(title)),
              text(left, 57, join("fill='", muted_colour, "'"), escaped(outcome)), axes(x, y),
              curve(report.history, x, y), "</svg>\n");
}

}  // namespace kola::cli
