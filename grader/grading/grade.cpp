#include "grading/grade.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "checks/build.hpp"
#include "checks/memcheck.hpp"
#include "checks/rules.hpp"
#include "checks/suites.hpp"
#include "checks/tool_faults.hpp"
#include "checks/vectorisation.hpp"
#include "course/task.hpp"
#include "grading/programs.hpp"
#include "grading/scaling.hpp"
#include "grading/score.hpp"
#include "grading/simulation.hpp"
#include "sandbox/isolation.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

constexpr const char* timing_was_off = "--no-timing";

// For an answer that has passed the tests in time. The race detector slows each lock and barrier
// down, and the parallelism check repeats a large call: neither is the answer's doing.
Setting with_more_time(Setting setting) {
  constexpr double factor = 6;
  setting.time_factor = factor;
  return setting;
}

// Runs the checks of one answer in order, and collects their results.
class Grading {
 public:
  Grading(const Setting& setting, const GradeOptions& options, Result& result)
      : setting_(setting), options_(options), result_(result) {}

  void run(Programs& programs, const std::string& source) {
    if (!can_run(Check::build)) {
      return;
    }
    begin(Check::build, "building");
    const TestPrograms& built = programs.tests();
    add(check_build(built.outcome, setting_.exercise, source));
    if (has_failed()) {
      // An error that names no line of the student's may be the machine's.
      if (result_.checks.back().findings[0].places.empty()) {
        programs.require_working_toolchain();
      }
      return;
    }
    if (!built.outcome.succeeded()) {  // The compiler crashed.
      return;
    }
    read_the_code(built, source);
    if (has_failed() || !can_run(Check::tests)) {
      return;
    }
    begin(Check::tests, "testing");
    if (setting_.model.simulated) {
      run_on_simulator(built);
    } else if (setting_.model.on_gpu) {
      run_on_gpu(programs);
    } else {
      run_tests_and_races(programs);
    }
    if (is_due(Check::parallelism)) {
      begin(Check::parallelism, "checking parallelism");
      add(count(Check::parallelism, check_parallelism, programs));
    }
    if (is_due(Check::budget)) {
      begin(Check::budget, "checking budget");
      add(count(Check::budget, check_budget, programs));
    }
    if (is_due(Check::speed) && options_.timing) {
      run_speed(programs, source);
    }
    if (options_.scale && tests_passed_) {
      if (setting_.model.ranks > 0) {
        scale_over_ranks(programs);
      } else if (can_run(Check::speed) && is_right()) {
        scale_over_threads(programs);
      }
    }
  }

  void run_speed_alone(Programs& programs, const std::string& source) {
    if (can_run(Check::speed)) {
      run_speed(programs, source);
    }
  }

  // Fails the check that was under way.
  void give_up(Verdict verdict, const std::string& message) {
    std::erase_if(result_.checks, [&](const CheckResult& done) { return done.check == current_; });
    add(concluded(current_, {{.verdict = verdict, .message = printable(message)}}));
  }

  // Every check of the exercise appears in the result, with the reason if it did not run.
  void add_the_skipped() {
    const auto culprit = std::ranges::find(result_.checks, Status::failed, &CheckResult::status);
    const std::string blocker = culprit == result_.checks.end() ? "" : name_of(culprit->check);
    for (const std::string& name : check_names()) {
      const Check check = check_named(name).value_or(Check::build);
      if (!applies(check, setting_.model, setting_.exercise.manifest) ||
          std::ranges::count(result_.checks, check, &CheckResult::check) > 0) {
        continue;
      }
      if (!can_run(check)) {
        const std::string& reason = setting_.model.unavailable.at(check);
        add(check == Check::tests ? unsure(check, reason) : skipped(check, reason));
      } else if (check == Check::speed && !options_.timing) {
        add(skipped(check, timing_was_off));
      } else {
        add(skipped(check, blocker.empty() ? "the tests could not run"
                                           : "not until " + blocker + " is put right"));
        result_.checks.back().blocked = !blocker.empty();
      }
    }
    std::ranges::stable_sort(result_.checks, {}, &CheckResult::check);
  }

 private:
  bool can_run(Check check) const {
    return forkjoin::can_run(check, setting_.model, setting_.exercise.manifest);
  }
  bool has_failed() const {
    return std::ranges::count(result_.checks, Status::failed, &CheckResult::status) > 0;
  }
  bool is_right() const {
    return std::ranges::all_of(result_.checks, [](const CheckResult& check) {
      return check.verdict > Verdict::wrong_answer;
    });
  }
  bool is_due(Check check) const { return can_run(check) && tests_passed_ && !has_failed(); }
  void add(CheckResult check) {
    tests_passed_ |= check.check == Check::tests && check.status == Status::passed;
    options_.on_check(check);
    result_.checks.push_back(std::move(check));
  }

  void begin(Check check, const std::string& activity) {
    current_ = check;
    options_.on_progress(activity);
  }

  void read_the_code(const TestPrograms& built, const std::string& source) {
    const std::vector<Symbol> symbols = built.symbols_of_every_build();
    const auto optimised = built.objects.find(Variant::optimised);
    add(check_rules(
        setting_.exercise, source, built.preprocessed,
        optimised == built.objects.end() ? std::vector<Symbol>() : optimised->second.symbols,
        symbols));
    result_.outside_task = find_outside_uses(
        setting_.exercise.file_name, source,
        built.preprocessed.made() ? read_file(built.preprocessed.file) : "", symbols);
  }

  // Where a sanitizer fails, a run without one can still show that the answer is wrong.
  CheckResult run_ordinary_tests(Programs& programs) const {
    const TestPrograms& built = programs.tests();
    CheckResult tests = check_tests(setting_, built.programs.at(Variant::checked),
                                    built.programs.at(Variant::optimised));
    if (is_tool_fault(tests) && setting_.model.ranks == 0 && programs.unsanitized_tests().made()) {
      CheckResult plain = check_tests_without_sanitizers(setting_, programs.unsanitized_tests());
      if (plain.status == Status::failed) {
        return plain;
      }
    }
    return tests;
  }

  // Races are looked for whatever the tests say, since a race would explain any failure.
  void run_tests_and_races(Programs& programs) {
    const TestPrograms& built = programs.tests();
    const auto find_races = [&](const Setting& setting) {
      return check_races(setting, built.programs.at(Variant::race),
                         built.objects.at(Variant::race).symbols);
    };
    std::future<CheckResult> races;
    if (can_run(Check::races)) {
      races = std::async(std::launch::async, find_races, setting_);
    }
    const CheckResult tests = run_ordinary_tests(programs);
    add(tests);
    if (!races.valid()) {
      return;
    }
    CheckResult found = races.get();
    if (tests.status == Status::passed && found.verdict == Verdict::timeout) {
      found = find_races(with_more_time(setting_));
    }
    // The tests describe any other fault better. Without AddressSanitizer, for one, a bad access
    // can show as anything.
    const bool is_own_kind = found.verdict == Verdict::race ||
                             (found.verdict == Verdict::deadlock && tests.verdict > found.verdict);
    const bool has_ended_early = found.status == Status::failed || is_tool_fault(found);
    if (tests.status == Status::failed && has_ended_early && !is_own_kind) {
      found = skipped(Check::races, "none seen, but the same fault ended this run");
      found.blocked = true;
    }
    add(std::move(found));
  }

  // Why the simulator cannot judge this answer, if it cannot.
  std::optional<Finding> obstacle_to(const TestPrograms& built) const {
    if (built.lack) {
      return built.lack;
    }
    std::optional<std::string> problem = simulator_problem(setting_.machine);
    if (!built.outcome.succeeded()) {
      problem = "the simulator cannot build this file";
    }
    return problem ? std::optional(Finding{Verdict::inconclusive, *problem}) : std::nullopt;
  }

  void run_on_simulator(const TestPrograms& built) {
    if (const auto obstacle = obstacle_to(built)) {
      add(concluded(Check::tests, {*obstacle}));
      return;
    }
    SimulatedChecks checks = check_on_simulator(setting_, built.programs.at(Variant::checked));
    add(std::move(checks.tests));
    add(std::move(checks.races));
  }

  // Beside a GPU, a check that the simulator cannot make is only skipped.
  CheckResult ask_simulator(Check check, CheckResult (*ask)(const Setting&, const Product&),
                            Programs& programs) const {
    const TestPrograms& built = programs.simulated_tests();
    if (const auto obstacle = obstacle_to(built)) {
      return skipped(check, obstacle->message);
    }
    return ask({setting_.machine, *setting_.model.simulator, setting_.exercise, setting_.seed},
               built.programs.at(Variant::checked));
  }

  // A GPU counts nothing, so the simulator does it there.
  CheckResult count(Check check, CheckResult (*ask)(const Setting&, const Product&),
                    Programs& programs) const {
    return setting_.model.simulator
               ? ask_simulator(check, ask, programs)
               : ask(with_more_time(setting_), programs.tests().programs.at(Variant::checked));
  }

  void run_on_gpu(Programs& programs) {
    std::future<CheckResult> races;
    if (setting_.model.simulator) {
      races = std::async(std::launch::async,
                         [&] { return ask_simulator(Check::races, second_opinion, programs); });
    }
    CheckResult tests = run_ordinary_tests(programs);
    if (tests.status == Status::passed && !setting_.machine.tools().compute_sanitizer.empty() &&
        programs.unsanitized_tests().made()) {
      add_memcheck(setting_, programs.unsanitized_tests().file, tests);
    }
    add(std::move(tests));
    if (races.valid()) {
      add(races.get());
    }
  }

  void run_speed(Programs& programs, const std::string& source) {
    begin(Check::speed, "timing");
    const fs::path& reference = programs.reference_benchmark();
    const Product& program = programs.benchmark();
    if (!program.made()) {
      add(check_build(program.outcome, setting_.exercise, source));
      result_.checks.back().check = Check::speed;
      return;
    }
    SpeedResult timed = check_speed(setting_, program.file, reference, [&] {
      options_.on_progress("waiting for another grader to finish timing");
    });
    result_.speed = timed.speed;
    if (timed.check.verdict == Verdict::too_slow && setting_.exercise.manifest.simd) {
      options_.on_progress("asking the compiler about your loops");
      explain_vectorisation(
          timed.check.findings.at(0),
          parse_vectoriser_record(programs.optimisation_record(), setting_.exercise.file_name),
          source);
    }
    add(std::move(timed.check));
  }

  void scale_over_ranks(Programs& programs) {
    begin(Check::tests, "counting on 2 to 16 ranks");
    auto scaled = compare_scaling(setting_, programs, options_.timing);
    if (CheckResult* failure = std::get_if<CheckResult>(&scaled)) {
      *std::ranges::find(result_.checks, Check::tests, &CheckResult::check) = std::move(*failure);
    } else {
      result_.scaling = std::get<Scaling>(std::move(scaled));
    }
  }

  void scale_over_threads(Programs& programs) {
    begin(Check::speed, "timing on each number of threads");
    if (const Product& program = programs.benchmark(); !program.made()) {
      const Finding cause = find_compiler_crash(program.outcome)
                                .value_or(Finding{Verdict::compile_error,
                                                  "the file does not link with the benchmark"});
      give_up(cause.verdict, cause.message);
      return;
    }
    auto timed = time_speedups(setting_, programs.benchmark().file, programs.reference_benchmark(),
                               options_.on_progress);
    if (const Finding* fault = std::get_if<Finding>(&timed)) {
      std::erase_if(result_.checks,
                    [](const CheckResult& done) { return done.check == Check::speed; });
      result_.speed.reset();
      add(concluded(Check::speed, {*fault}));
    } else {
      result_.speedups = std::get<Speedups>(std::move(timed));
    }
  }

  const Setting& setting_;
  const GradeOptions& options_;
  Result& result_;
  Check current_ = Check::build;
  bool tests_passed_ = false;
};

// Adds what the checks do not have: the text of each line, and the exercise's own advice.
void annotate(Result& result, const std::string& source, const Exercise& exercise) {
  const Manifest& manifest = exercise.manifest;
  const Strings lines = lines_of(source);
  for (CheckResult& check : result.checks) {
    for (Finding& finding : check.findings) {
      if (manifest.advice.contains(finding.verdict)) {
        finding.advice = manifest.advice.at(finding.verdict);
      }
      std::erase_if(finding.places, [&](const Place& place) {
        return place.line < 1 || static_cast<std::size_t>(place.line) > lines.size() ||
               (!place.file.empty() && fs::path(place.file).filename() != exercise.file_name);
      });
      for (Place& place : finding.places) {
        place.file.clear();
        quote_line(place, lines);
      }
    }
  }
}

Result blank_result(const Machine& machine, const Exercise& exercise, const Model& model) {
  return {.exercise = exercise.id,
          .task = exercise.task(),
          .has_hints = !read_task(exercise).hints.empty(),
          .lesson = fs::exists(exercise.lesson()) ? exercise.lesson() : fs::path(),
          .anchor = exercise.manifest.lesson,
          .device = model.device_note,
          .isolation = layer_names(machine.isolation()),
          .network_open =
              !machine.isolation().namespaces && (model.ranks > 0 || !machine.isolation().seccomp),
          .course_version = machine.tools().version,
          .compiler = "g++ " + machine.tools().compiler_version,
          .machine = fmt::format("{}, {}", processor_name(),
                                 count_of(machine.cores().numbers.size(), "core"))};
}

}  // namespace

std::vector<Result> grade(const Machine& machine, const Exercise& exercise, const fs::path& file,
                          const GradeOptions& options) {
  const Model model = resolve_model(exercise.manifest.model, machine, options.device);
  std::string source;
  std::optional<Programs> programs;
  std::vector<Result> results(options.runs, blank_result(machine, exercise, model));
  std::uint64_t seed = options.seed;
  for (Result& result : results) {
    const Setting setting{machine, model, exercise, seed++};
    result.file = file;
    result.seed = setting.seed;
    Grading grading(setting, options, result);
    try {
      if (!fs::is_regular_file(file)) {
        grading.give_up(Verdict::missing, "there is no file " + display_path(file));
      } else if (fs::file_size(file) > largest_source) {
        grading.give_up(Verdict::compile_error,
                        "the file is larger than 1 MB; is it really source code?");
      } else {
        if (!programs) {
          source = decode_text(read_file(file));
          programs.emplace(machine, model, exercise, source, options.strict);
        }
        grading.run(*programs, source);
      }
    } catch (const std::exception& error) {
      grading.give_up(Verdict::grader_error, error.what());
    }
    annotate(result, source, exercise);
    grading.add_the_skipped();
    settle(result, exercise.manifest);
  }
  return results;
}

bool awaits_timing(const Result& result) {
  const auto has = [&](const auto& is_it) { return std::ranges::any_of(result.checks, is_it); };
  return has([](const CheckResult& check) { return check.summary == timing_was_off; }) &&
         !has([](const CheckResult& check) {
           return check.status == Status::failed ||
                  (check.check == Check::tests && check.status != Status::passed);
         });
}

void add_timing(const Machine& machine, const Exercise& exercise, const fs::path& file,
                DeviceChoice device, Result& result) {
  const Model model = resolve_model(exercise.manifest.model, machine, device);
  const Setting setting{machine, model, exercise, result.seed};
  const GradeOptions options;
  Result timed;
  Grading grading(setting, options, timed);
  const std::string source = decode_text(read_file(file));
  try {
    Programs programs(machine, model, exercise, source, false);
    grading.run_speed_alone(programs, source);
  } catch (const std::exception& error) {
    grading.give_up(Verdict::grader_error, error.what());
  }
  annotate(timed, source, exercise);
  result.checks.back() =  // Speed is the last.
      timed.checks.empty() ? skipped(Check::speed, model.unavailable.at(Check::speed))
                           : timed.checks.back();
  result.checks.back().check = Check::speed;
  result.speed = timed.speed;
  settle(result, exercise.manifest);
}

std::uint64_t fresh_seed() {
  // Short enough to type.
  return std::stoull(random_name(), nullptr, 16) % 1'000'000;
}

}  // namespace forkjoin
