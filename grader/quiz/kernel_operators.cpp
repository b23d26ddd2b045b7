// Operators on CUDA's launches, shuffles and shared memory, and on Thrust's policies.
#include <fmt/format.h>

#include "quiz/operators.hpp"

namespace forkjoin {
namespace {

constexpr MutationOperator extra_block{
    .name = "extra-block",
    .weight = 6,
    .likely = Effect::harmless,
    .lesson = "12-kernels#grid-size-and-bounds-checks",
    .if_wrong =
        "The kernel also runs with the next block index, and nothing keeps that block's "
        "threads from accessing memory that is not theirs.",
    .if_harmless =
        "The kernel compares its indices with the size of the problem, so a grid that is larger "
        "than necessary does not change the result.",
    .evidence = Check::races};

constexpr MutationOperator halve_block{
    .name = "halve-block",
    .weight = 5,
    .likely = Effect::harmless,
    .lesson = "12-kernels#threads-blocks-and-grids",
    .if_wrong = "Some of the code, or the task itself, relies on the former size of a block.",
    .if_costly =
        "With smaller blocks, the work that is done once for each block is done more "
        "often.",
    .if_harmless =
        "The indices and the division of the work follow from the block's size, so "
        "smaller blocks cover the same elements.",
    .evidence = Check::races};

constexpr MutationOperator shuffle_offset{
    .name = "shuffle-offset",
    .weight = 10,
    .lesson = "13-gpu-memory#warp-shuffles",
    .if_wrong =
        "Each lane now reads from a different lane, so some values are used twice and "
        "others never."};

constexpr MutationOperator unshare_memory{
    .name = "remove-shared",
    .weight = 5,
    .lesson = "13-gpu-memory#shared-memory",
    .if_wrong =
        "Each thread now has a private copy of the variable, so it never sees what the "
        "other threads of its block have written."};

constexpr MutationOperator forget_block{
    .name = "remove-block-offset",
    .weight = 4,
    .lesson = "12-kernels#threads-blocks-and-grids",
    .if_wrong =
        "`threadIdx` counts only within a block. Without the block's offset, all blocks "
        "compute the same indices."};

constexpr MutationOperator host_policy{
    .name = "host-policy",
    .weight = 8,
    .lesson = "11-thrust#raw-pointers-and-execution-policies",
    .if_wrong =
        "The policy says where the algorithm runs. It now runs on the CPU, which cannot access "
        "arrays in the GPU's memory."};

// The index of the token after `NAME` in its first declaration of the form `TYPE NAME = ...`.
std::size_t initialiser_of(const MutationSearch& search, const std::string& name) {
  for (const std::size_t i : search.places_of(name)) {
    if (search.code.is_name(i - 1) && search.code.is(i + 1, "= ( {")) {
      return i + 1;
    }
  }
  return search.code.size();
}

void add_block_to_grid(MutationSearch& search, TokenRange grid) {
  const TokenList& code = search.code;
  const std::size_t declared = initialiser_of(search, code[grid.begin]);
  const bool is_named_dim3 = code.is(declared - 2, "dim3");
  const bool is_dim3 = is_named_dim3 || code.is(grid.begin, "dim3");
  if (is_dim3) {
    const std::size_t open = is_named_dim3 ? declared : grid.begin + 1;
    const std::vector<TokenRange> sizes = code.split_at(code.inside(open), ",");
    if (!code.is(open, "( {") || sizes.empty()) {
      return;
    }
    grid = sizes[0];
  }
  if (code.find_outside_brackets(grid, "? << >>") == code.size()) {
    search.add(extra_block,
               is_dim3 ? "the grid is one block wider" : "the launch has one more block",
               {code.append(grid.end - 1, " + 1")});
  }
}

void mutate_launches(MutationSearch& search) {
  const TokenList& code = search.code;
  const std::vector<std::size_t> launches = search.places_of("<<<");
  // One launch may combine the partial results of another, and have room for only so many. The
  // simulator's inputs are too small to show that.
  MutationOperator halving = halve_block;
  if (launches.size() > 1 && code.has(code.all(), "__shared__")) {
    halving.likely = Effect::wrong;
    halving.if_harmless = "";
  }
  for (const std::size_t open : launches) {
    const std::vector<TokenRange> shape =
        code.split_at({open + 1, code.find({open, code.size()}, ">>>")}, ",");
    if (shape.size() < 2) {
      continue;
    }
    add_block_to_grid(search, shape[0]);
    const std::string& threads = code[shape[1].begin];
    const std::size_t value = initialiser_of(search, threads) + 1;
    if (shape[1].size() == 1 && code.is(value, "128 256 512 1024") && code.is(value + 1, ";")) {
      const std::string half = std::to_string(leading_number<int>(code[value]).value_or(0) / 2);
      search.add(halving, fmt::format("`{}` is {} instead of {}", threads, half, code[value]),
                 {code.replace(value, half)});
    }
  }
}

void mutate_shuffles(MutationSearch& search) {
  const TokenList& code = search.code;
  for (const CallTokens& call : search.calls_of(
           "__shfl_down_sync __shfl_up_sync __shfl_xor_sync shfl_down shfl_up shfl_xor")) {
    const std::size_t position = call.is_member ? 1 : 2;
    if (call.arguments.size() > position) {
      const TokenRange offset = call.arguments[position];
      const std::string text = code.text(offset);
      std::string doubled = offset.size() == 1 ? "2 * " + text : "2 * (" + text + ")";
      if (offset.size() == 1 && code.is(offset.begin, "1 2 4 8 16")) {
        doubled = std::to_string(2 * leading_number<int>(text).value_or(0));
      }
      search.add(shuffle_offset, "the shuffle's offset becomes `" + doubled + "`",
                 {code.replace(offset, doubled)});
    }
  }
}

void remove_block_offsets(MutationSearch& search) {
  const TokenList& code = search.code;
  for (const std::size_t plus : search.places_of("+")) {
    std::size_t begin = plus;
    while (code.is_name(begin - 1) || code.is(begin - 1, ". *")) {
      --begin;
    }
    if (code.is(plus + 1, "threadIdx") && code.is(begin - 1, "=") &&
        code.has({begin, plus}, "blockIdx")) {
      search.add(forget_block, code.quote({begin, plus}) + " is left out of the index",
                 {code.erase({begin, plus + 1})});
    }
  }
}

}  // namespace

void find_kernel_mutations(MutationSearch& search) {
  const TokenList& code = search.code;
  mutate_launches(search);
  mutate_shuffles(search);
  remove_block_offsets(search);
  for (const std::size_t i : search.places_of("thrust")) {
    if (code.has_sequence(i, "thrust :: device ,")) {
      search.add(host_policy, "`thrust::device` becomes `thrust::host`",
                 {code.replace(i + 2, "host")});
    }
  }
  for (const std::size_t i : search.places_of("__shared__")) {
    if (code.starts_statement(i)) {
      search.add(unshare_memory, "`__shared__` is removed",
                 {code.replace({i, i + 2}, code[i + 1])});
    }
  }
}

}  // namespace forkjoin
