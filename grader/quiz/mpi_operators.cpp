// Operators on the order and the matching of MPI's messages.
#include <fmt/format.h>

#include "quiz/operators.hpp"

namespace forkjoin {
namespace {

// The grader's MPI layer buffers no message, so a mutant that passes does not rely on a buffer.
constexpr MutationOperator swap_send_and_receive{
    .name = "swap-send-and-receive",
    .weight = 12,
    .lesson = "09-messages#deadlock-and-safe-programs",
    .if_wrong =
        "A blocking call may wait until its partner makes the matching call. In this "
        "order, ranks can wait for each other, or send data that is not ready."};

constexpr MutationOperator split_sendrecv{
    .name = "split-sendrecv",
    .weight = 12,
    .lesson = "09-messages#deadlock-and-safe-programs",
    .if_wrong =
        "MPI_Sendrecv makes progress on both transfers. A separate MPI_Send may wait for "
        "the matching receive, so ranks that all send first can wait for each other.",
    .if_costly =
        "Each rank now receives only after its own send has completed, so the transfers "
        "take place one after another."};

constexpr MutationOperator blocking_send{
    .name = "blocking-send",
    .weight = 8,
    .lesson = "09-messages#non-blocking-calls",
    .if_wrong =
        "MPI_Send may wait until the matching receive has started. Meanwhile this rank "
        "makes none of the calls that other ranks are waiting for.",
    .if_costly = "The rank can no longer do anything else while its message is on its way."};

constexpr MutationOperator change_tag{
    .name = "change-tag",
    .weight = 5,
    .lesson = "09-messages#send-and-receive",
    .if_wrong =
        "A receive matches only a message with the tag that it names. So this receive no "
        "longer matches the message that it was meant for."};

constexpr MutationOperator any_source{
    .name = "any-source",
    .weight = 4,
    .lesson = "09-messages#wildcards-and-status",
    .if_wrong =
        "The receive now takes a message with this tag from any rank, and waits until one "
        "arrives. That need not be the message that it was meant for."};

constexpr MutationOperator reduce_to_root{
    .name = "reduce-to-root",
    .weight = 10,
    .lesson = "10-collectives#reductions",
    .if_wrong = "MPI_Reduce gives the result only to the root, but the other ranks need it too."};

constexpr MutationOperator reduce_to_all{
    .name = "reduce-to-all",
    .weight = 8,
    .likely = Effect::harmless,
    .lesson = "10-collectives#reductions",
    .if_wrong =
        "MPI_Allreduce writes the result on every rank. This code relies on only the root "
        "getting it.",
    .if_costly = "The result is also sent to ranks that do not need it.",
    .if_harmless =
        "The root gets the same result. The other ranks now get it too, which takes "
        "more communication."};

std::string argument_texts(const TokenList& code, const CallTokens& call, std::size_t first,
                           std::size_t last) {
  return code.text({call.arguments.at(first).begin, call.arguments.at(last).end});
}

void swap_neighbouring_calls(MutationSearch& search) {
  const TokenList& code = search.code;
  const std::vector<CallTokens> calls = search.calls_of("MPI_Send MPI_Ssend MPI_Recv");
  for (std::size_t i = 0; i + 1 < calls.size(); ++i) {
    const CallTokens& first = calls[i];
    const CallTokens& second = calls[i + 1];
    if (first.is_statement && second.is_statement && second.whole.begin == first.whole.end + 1 &&
        code.is(first.whole.begin - 1, "; { }") &&
        code.is(first.name, "MPI_Recv") != code.is(second.name, "MPI_Recv")) {
      search.add(swap_send_and_receive,
                 fmt::format("`{}` comes before `{}`", code[second.name], code[first.name]),
                 {code.replace(first.whole, code.text(second.whole)),
                  code.replace(second.whole, code.text(first.whole))});
    }
  }
}

void mutate_sends(MutationSearch& search) {
  const TokenList& code = search.code;
  for (const CallTokens& call : search.calls_of("MPI_Sendrecv")) {
    if (call.is_statement && call.arguments.size() == 12) {
      const std::string separate =
          fmt::format("MPI_Send({}, {}); MPI_Recv({});", argument_texts(code, call, 0, 4),
                      argument_texts(code, call, 10, 10), argument_texts(code, call, 5, 11));
      const bool needs_braces = !code.is(call.whole.begin - 1, "; { }");
      search.add(
          split_sendrecv, "`MPI_Sendrecv` becomes `MPI_Send` and then `MPI_Recv`",
          {code.replace(call.statement(), needs_braces ? "{ " + separate + " }" : separate)});
    }
  }
  for (const CallTokens& call : search.calls_of("MPI_Isend")) {
    if (call.is_statement && call.arguments.size() == 7 && code.is(call.whole.begin - 1, "; { }")) {
      const TokenRange request = call.arguments[6];
      const std::string handle = code.is(request.begin, "&")
                                     ? code.text({request.begin + 1, request.end})
                                     : "*(" + code.text(request) + ")";
      search.add(blocking_send, "`MPI_Isend` becomes the blocking `MPI_Send`",
                 {code.replace(call.name, "MPI_Send"),
                  code.replace({request.begin - 1, call.whole.end},
                               "); " + handle + " = MPI_REQUEST_NULL")});
    }
  }
}

void mutate_receives(MutationSearch& search) {
  const TokenList& code = search.code;
  for (const CallTokens& call : search.calls_of("MPI_Recv MPI_Irecv MPI_Sendrecv")) {
    if (call.arguments.size() != (code.is(call.name, "MPI_Sendrecv") ? 12 : 7)) {
      continue;
    }
    const TokenRange source = call.arguments[call.arguments.size() - 4];
    const TokenRange tag = call.arguments[call.arguments.size() - 3];
    if (tag.size() == 1 && !code.has(tag, "MPI_ANY_TAG")) {
      const std::optional<int> number = leading_number<int>(code[tag.begin]);
      const std::string other = number ? std::to_string(*number + 1L) : code[tag.begin] + " + 1";
      search.add(change_tag, "the receive asks for the tag `" + other + "`",
                 {code.replace(tag, other)});
    }
    search.add(any_source, "the source " + code.quote(source) + " becomes `MPI_ANY_SOURCE`",
               {code.replace(source, "MPI_ANY_SOURCE")});
  }
}

void mutate_reductions(MutationSearch& search) {
  const TokenList& code = search.code;
  for (const CallTokens& call : search.calls_of("MPI_Allreduce MPI_Reduce")) {
    if (call.arguments.size() == 6 && !code.has(call.arguments[0], "MPI_IN_PLACE")) {
      search.add(
          reduce_to_root, "`MPI_Allreduce` becomes `MPI_Reduce` with the root 0",
          {code.replace(call.name, "MPI_Reduce"), code.append(call.arguments[4].end, " 0,")});
    } else if (call.arguments.size() == 7) {
      search.add(reduce_to_all, "`MPI_Reduce` becomes `MPI_Allreduce`",
                 {code.replace(call.name, "MPI_Allreduce"),
                  code.erase({call.arguments[5].begin, call.arguments[6].begin})});
    }
  }
}

}  // namespace

void find_mpi_mutations(MutationSearch& search) {
  swap_neighbouring_calls(search);
  mutate_sends(search);
  mutate_receives(search);
  mutate_reductions(search);
}

}  // namespace forkjoin
