// Arithmetic intensity (FLOP per byte) against GFLOP/s. Both axes are logarithmic, so every
// coordinate here is a power of ten. The roof is the smaller of the peak GFLOP/s and of the
// intensity times the peak GB/s. A run with no known FLOP has no place on these axes. It is drawn
// hollow at the left edge, as far below the sloping roof as its GB/s is below the limit. One with
// no known bytes is drawn hollow at the right edge.
#include "report/profile/roofline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace forkjoin {
namespace {

// The power of ten of a rate in billions. Nothing if it is not known.
std::optional<double> giga_exponent(double per_second) {
  return per_second > 0 ? std::optional(std::clamp(std::log10(per_second) - 9, -15.0, 15.0))
                        : std::nullopt;
}

struct RooflinePoint {
  std::string name;
  const char* side;  // Its class in the style sheet.
  std::optional<double> bytes;
  std::optional<double> flops;
  double x = 0;
  double y = 0;
};

struct RooflineAxis {
  double low = 0;
  double high = 0;
  double first_pixel = 0;
  double last_pixel = 0;

  double pixel(double value) const {
    return first_pixel + (value - low) / (high - low) * (last_pixel - first_pixel);
  }

  // Whole powers of ten, with a margin around the values.
  void cover(const std::vector<double>& values, double margin) {
    low = std::floor(std::ranges::min(values) - margin);
    high = std::ceil(std::ranges::max(values) + margin);
  }

  std::vector<double> ticks() const {
    const int step = 1 + static_cast<int>(high - low) / 9;
    std::vector<double> all;
    for (int tick = static_cast<int>(low); tick <= static_cast<int>(high); tick += step) {
      all.push_back(tick);
    }
    return all;
  }
};

std::string power_text(double exponent) {
  return figure_text(std::pow(10.0, exponent));
}

class RooflinePlot {
 public:
  RooflinePlot(std::vector<RooflinePoint> points, std::optional<double> peak_bytes,
               std::optional<double> peak_flops)
      : points_(std::move(points)), peak_bytes_(peak_bytes), peak_flops_(peak_flops) {
    std::vector<double> xs = {peak_bytes && peak_flops ? *peak_flops - *peak_bytes : 0};
    for (const RooflinePoint& point : points_) {
      if (point.bytes && point.flops) {
        xs.push_back(*point.flops - *point.bytes);
      }
    }
    x_.cover(xs, 0.8);
    std::vector<double> ys;
    for (RooflinePoint& point : points_) {
      place(point);
      ys.push_back(point.y);
    }
    if (peak_bytes || peak_flops) {
      ys.insert(ys.end(), {roof_at(x_.low + 0.3), roof_at(x_.high)});
    }
    y_.cover(ys, 0.25);
  }

  std::string svg() const {
    std::string text =
        R"(<svg class="roofline" viewBox="0 0 560 360" role="img" aria-label="Roofline plot">)" +
        grid() + roofs();
    // The label of the higher point goes above it, and the other's below.
    const RooflinePoint* highest = &*std::ranges::max_element(points_, {}, &RooflinePoint::y);
    for (const RooflinePoint& point : points_) {
      text += dot(point, &point == highest);
    }
    return text + "</svg>\n";
  }

 private:
  void place(RooflinePoint& point) const {
    if (point.flops) {
      point.x = point.bytes ? *point.flops - *point.bytes : x_.high - 0.1;
      point.y = *point.flops;
    } else {
      point.x = x_.low + 0.1;
      point.y = point.bytes.value_or(0) + point.x;
    }
  }

  double roof_at(double x) const {
    constexpr double far = 100;
    return std::min(peak_flops_.value_or(far), peak_bytes_.value_or(far) + x);
  }

  std::string grid() const {
    std::string text;
    for (const double tick : x_.ticks()) {
      text += fmt::format(R"(<path class="grid" d="M{0:.1f} {1}V{2}"/>)"
                          R"(<text x="{0:.1f}" y="{3}" text-anchor="middle">{4}</text>)",
                          x_.pixel(tick), y_.first_pixel, y_.last_pixel, y_.first_pixel + 18,
                          power_text(tick));
    }
    for (const double tick : y_.ticks()) {
      text += fmt::format(R"(<path class="grid" d="M{1} {0:.1f}H{2}"/>)"
                          R"(<text x="{3}" y="{0:.1f}" dy="4" text-anchor="end">{4}</text>)",
                          y_.pixel(tick), x_.first_pixel, x_.last_pixel, x_.first_pixel - 8,
                          power_text(tick));
    }
    return text +
           R"(<text x="302" y="354" text-anchor="middle">Arithmetic intensity (FLOP per byte)</text>)"
           R"svg(<text transform="translate(12 164) rotate(-90)" text-anchor="middle">GFLOP/s</text>)svg";
  }

  std::string roofs() const {
    if (!peak_bytes_ && !peak_flops_) {
      return "";
    }
    const double start = peak_bytes_ ? std::max(x_.low, y_.low - *peak_bytes_) : x_.low;
    double ridge = peak_bytes_ ? x_.high : x_.low;
    if (peak_bytes_ && peak_flops_) {
      ridge = *peak_flops_ - *peak_bytes_;
    }
    const auto corner = [&](double x) {
      return fmt::format("{:.1f} {:.1f}", x_.pixel(x), y_.pixel(roof_at(x)));
    };
    const std::string line =
        fmt::format("M{}L{}L{}", corner(start), corner(ridge), corner(x_.high));
    std::string text =
        fmt::format(R"(<path class="under" d="{0}V{1}H{2:.1f}Z"/><path class="roof" d="{0}"/>)",
                    line, y_.first_pixel, x_.pixel(start));
    if (peak_bytes_) {
      const double angle = std::atan2(y_.pixel(1) - y_.pixel(0), x_.pixel(1) - x_.pixel(0));
      text += fmt::format(R"svg(<text class="limit" transform="translate({}) rotate({:.1f})" )svg"
                          R"(dy="-8" text-anchor="middle">{} GB/s</text>)",
                          corner(0.35 * start + 0.65 * ridge), angle * 180 / std::numbers::pi,
                          power_text(*peak_bytes_));
    }
    if (peak_flops_) {
      text += fmt::format(R"svg(<text class="limit" transform="translate({})" dx="6" dy="-8">)svg"
                          "{} GFLOP/s</text>",
                          corner(ridge), power_text(*peak_flops_));
    }
    return text;
  }

  std::string dot(const RooflinePoint& point, bool is_highest) const {
    Strings facts;
    if (point.flops) {
      facts.push_back(power_text(*point.flops) + " GFLOP/s");
    }
    if (point.bytes) {
      facts.push_back(power_text(*point.bytes) + " GB/s");
    }
    const bool is_placed = facts.size() == 2;
    if (is_placed) {
      facts.push_back(power_text(point.x) + " FLOP per byte");
    }
    const bool is_on_the_right = x_.pixel(point.x) > x_.last_pixel - 90;
    return fmt::format(
        R"svg(<g class="point {}{}" transform="translate({:.1f} {:.1f})"><title>{}: {}</title>)svg"
        R"(<circle r="{}"/><text x="{}" y="{}" text-anchor="{}">{}</text></g>)",
        point.side, is_placed ? "" : " hollow", x_.pixel(point.x), y_.pixel(point.y), point.name,
        join(facts, ", "), &point == points_.data() ? 7 : 5, is_on_the_right ? -11 : 11,
        is_highest ? 4 : 18, is_on_the_right ? "end" : "start", point.name);
  }

  std::vector<RooflinePoint> points_;
  std::optional<double> peak_bytes_;
  std::optional<double> peak_flops_;
  RooflineAxis x_{.first_pixel = 62, .last_pixel = 542};
  RooflineAxis y_{.first_pixel = 314, .last_pixel = 14};
};

Strings roofline_notes(const std::vector<RooflinePoint>& points, const RunProfile& answer) {
  const double peak_bytes = byte_rate(answer).limit;
  const double peak_flops = flop_rate(answer).limit;
  Strings notes = {peak_bytes > 0 || peak_flops > 0
                       ? "The line is the machine's limit. Where it slopes, bandwidth sets "
                         "it; where it is flat, arithmetic does. A point far below it has another "
                         "bottleneck."
                       : "This machine's limits are not known, so the plot has no roof."};
  const auto add_if = [&](const char* note, const auto& applies) {
    if (std::ranges::any_of(points, applies)) {
      notes.emplace_back(note);
    }
  };
  add_if(
      "A hollow point at the left edge has no counted floating-point operations. Only its distance "
      "below the sloping line has a meaning.",
      [](const RooflinePoint& point) { return !point.flops; });
  add_if("A hollow point at the right edge has no counted memory traffic.",
         [](const RooflinePoint& point) { return !point.bytes; });
  add_if("A point can be above the sloping line if its data comes from a cache.",
         [&](const RooflinePoint& point) {
           return peak_bytes > 0 && point.bytes > giga_exponent(peak_bytes);
         });
  return notes;
}

}  // namespace

Roofline plot_roofline(const ProfileReport& report) {
  std::vector<RooflinePoint> points;
  for (const ProfileSide& side : report.sides()) {
    RooflinePoint point{side.name, side.key, giga_exponent(byte_rate(*side.run).per_second),
                        giga_exponent(flop_rate(*side.run).per_second)};
    if (point.bytes || point.flops) {
      points.push_back(std::move(point));
    }
  }
  if (points.empty()) {
    return {.notes = {"There is no plot, because neither the bytes nor the floating-point "
                      "operations of a call are known."}};
  }
  const RunProfile& answer = report.profile.answer;
  return {RooflinePlot(points, giga_exponent(byte_rate(answer).limit),
                       giga_exponent(flop_rate(answer).limit))
              .svg(),
          roofline_notes(points, answer)};
}

}  // namespace forkjoin
