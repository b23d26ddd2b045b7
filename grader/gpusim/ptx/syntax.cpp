#include "gpusim/ptx/syntax.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <tuple>
#include <utility>

namespace gpusim::ptx {
namespace {

// Deeper nesting is not a compiler's work, and would overflow the stack.
constexpr int deepest_term = 16;

bool starts_number(std::string_view token) {
  return !token.empty() && token[0] >= '0' && token[0] <= '9';
}

template <typename T, typename... Base>
T number_from(std::string_view digits, Base... base) {
  T value{};
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base...);
  if (error != std::errc() || end != digits.end()) {
    throw Unsupported("the PTX number `" + std::string(digits.substr(0, 80)) + "`");
  }
  return value;
}

Term parse_number(std::string_view token) {
  const char prefix = token.size() > 2 && token[0] == '0' ? static_cast<char>(token[1] | 32) : ' ';
  if (prefix == 'f' || prefix == 'd') {
    return {.kind = prefix == 'f' ? Term::Kind::single : Term::Kind::real,
            .value = number_from<Bits>(token.substr(2), 16)};
  }
  if (prefix != 'x' && token.find_first_of(".eE") != std::string_view::npos) {
    return {.kind = Term::Kind::real, .value = std::bit_cast<Bits>(number_from<double>(token))};
  }
  token.remove_suffix(token.ends_with('U') ? 1 : 0);
  if (prefix == 'x' || prefix == 'b') {
    return {.value = number_from<Bits>(token.substr(2), prefix == 'x' ? 16 : 2)};
  }
  return {.value = number_from<Bits>(token, token.starts_with('0') ? 8 : 10)};
}

Bits take_integer(Lexer& lexer) {
  return parse_number(lexer.take()).value;
}

Term parse_term(Lexer& lexer, int depth = 0);

Term parse_list(Lexer& lexer, Term::Kind kind, std::string_view closing, int depth) {
  Term list{.kind = kind};
  while (!lexer.take_if(closing)) {
    list.items.push_back(parse_term(lexer, depth + 1));
    lexer.take_if(",");
  }
  return list;
}

Term parse_primary(Lexer& lexer, int depth) {
  if (depth > deepest_term) {
    throw Unsupported("PTX with operands that are nested so deeply");
  }
  const std::string_view token = lexer.take();
  if (token == "[") {
    return parse_list(lexer, Term::Kind::address, "]", depth);
  }
  if (token == "{") {
    return parse_list(lexer, Term::Kind::list, "}", depth);
  }
  if (token == "(") {
    const Term list = parse_list(lexer, Term::Kind::list, ")", depth);
    return list.items.size() == 1 && list.items[0].kind != Term::Kind::name ? list.items[0] : list;
  }
  if (token == "!" || token == "~" || token == "-") {
    Term term = parse_primary(lexer, depth + 1);
    const Bits sign = Bits{1} << (term.kind == Term::Kind::single ? 31 : 63);
    term.is_negated = token == "!";
    if (token == "-") {
      term.value = term.kind == Term::Kind::integer ? -term.value : term.value ^ sign;
    }
    term.value = token == "~" ? ~term.value : term.value;
    return term;
  }
  Term term = starts_number(token) ? parse_number(token) : Term{Term::Kind::name, token};
  if ((token == "generic" || starts_number(token)) && lexer.take_if("(")) {
    Term inner = parse_term(lexer, depth + 1);
    lexer.expect(")");
    inner.is_generic |= token == "generic";
    return token == "generic"
               ? inner
               : Term{.kind = Term::Kind::byte_of, .value = term.value, .items = {inner}};
  }
  return term;
}

// As in C, and 0 for what is not a binary operator. A shift is two tokens.
int precedence_of(std::string_view token) {
  constexpr std::array<std::string_view, 6> levels = {"|", "^", "&", "<>", "+-", "*/"};
  const auto* level = std::ranges::find_if(levels, [&](std::string_view operators) {
    return token.size() == 1 && operators.find(token) != std::string_view::npos;
  });
  return level == levels.end() ? 0 : static_cast<int>(level - levels.begin()) + 1;
}

Bits fold_constants(char operation, Bits a, Bits b) {
  const auto first = static_cast<std::int64_t>(a);
  switch (operation) {
    case '|':
      return a | b;
    case '^':
      return a ^ b;
    case '&':
      return a & b;
    case '<':
      return a << (b % 64);
    case '>':
      return first >> (b % 64);
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    default:
      if (static_cast<std::int64_t>(b) <= 0) {
        throw Unsupported("PTX that divides a constant by one that is not positive");
      }
      return first / static_cast<std::int64_t>(b);
  }
}

// Precedence climbing. A name may only be given an offset, or be paired with another by `|`.
Term parse_expression(Lexer& lexer, int depth, int weakest) {
  Term term = parse_primary(lexer, depth);
  for (int precedence = 0; (precedence = precedence_of(lexer.peek())) >= weakest;) {
    const std::string_view operation = lexer.take();
    if (operation == "<" || operation == ">") {
      lexer.expect(operation);
    }
    const Term right = parse_expression(lexer, depth + 1, precedence + 1);
    if (operation == "|" && term.kind != Term::Kind::integer) {
      return {.kind = Term::Kind::list, .items = {term, right}};
    }
    const bool is_offset = term.kind == Term::Kind::name && (operation == "+" || operation == "-");
    if (right.kind != Term::Kind::integer || (term.kind != Term::Kind::integer && !is_offset)) {
      throw Unsupported("PTX with arithmetic on operands that are not integer constants");
    }
    term.value = fold_constants(operation[0], term.value, right.value);
  }
  return term;
}

Term parse_term(Lexer& lexer, int depth) {
  return parse_expression(lexer, depth, 1);
}

// Attributes may be joined, as in `.reg.b32`.
void read_attributes(Lexer& lexer, std::string_view word, Declaration& declaration,
                     std::size_t& vector_size) {
  while (word.size() > 1) {
    const std::size_t end = std::min(word.find('.', 1), word.size());
    const std::string_view name = word.substr(1, end - 1);
    word.remove_prefix(end);
    if (const std::optional<Type> type = type_named(name)) {
      declaration.type = *type;
    } else if (const std::optional<StateSpace> space = space_named(name)) {
      // A pointer parameter names a second space, which is that of what it points to.
      declaration.space = declaration.space == StateSpace::generic ? *space : declaration.space;
    } else if (name == "align") {
      // And its alignment follows its type.
      const std::size_t alignment = take_integer(lexer);
      declaration.alignment = declaration.type.bits == 0 ? alignment : declaration.alignment;
    } else if (name == "v2" || name == "v4") {
      vector_size = name[1] - '0';
    } else if (name == "b128") {
      declaration.type = {.bits = 64};
      vector_size = 2;
    } else if (name == "attribute") {
      declaration.is_managed =
          std::ranges::count(parse_term(lexer).items, ".managed", &Term::name) > 0;
    }
  }
}

// Up to the name.
Declaration parse_declaration_start(Lexer& lexer) {
  Declaration declaration{.space = StateSpace::generic, .type = {.bits = 0}};
  std::size_t vector_size = 1;
  while (lexer.peek().starts_with('.')) {
    read_attributes(lexer, lexer.take(), declaration, vector_size);
  }
  declaration.elements = vector_size;
  declaration.bytes = declaration.type.bytes() * vector_size;
  declaration.alignment = std::max({declaration.alignment, declaration.bytes, std::size_t{1}});
  return declaration;
}

void flatten(Term term, std::vector<Term>& terms) {
  if (term.kind != Term::Kind::list) {
    terms.push_back(std::move(term));
    return;
  }
  for (Term& item : term.items) {
    flatten(std::move(item), terms);
  }
}

Declaration parse_declarator(Lexer& lexer, Declaration declaration) {
  declaration.name = lexer.take();
  if (lexer.take_if("<")) {
    declaration.count = take_integer(lexer);
    lexer.expect(">");
  }
  while (lexer.take_if("[")) {
    declaration.bytes *= lexer.peek() == "]" ? 0 : take_integer(lexer);
    lexer.expect("]");
  }
  if (lexer.take_if("=")) {
    flatten(parse_term(lexer), declaration.initialiser);
    declaration.bytes =
        std::max(declaration.bytes, declaration.initialiser.size() * declaration.type.bytes());
  }
  return declaration;
}

std::vector<Declaration> parse_declarations(Lexer& lexer) {
  const Declaration start = parse_declaration_start(lexer);
  std::vector<Declaration> declarations;
  do {
    declarations.push_back(parse_declarator(lexer, start));
  } while (lexer.take_if(","));
  lexer.expect(";");
  return declarations;
}

std::vector<Declaration> parse_parameters(Lexer& lexer) {
  std::vector<Declaration> parameters;
  for (bool is_open = lexer.take_if("("); is_open && !lexer.take_if(")"); lexer.take_if(",")) {
    const Declaration start = parse_declaration_start(lexer);
    parameters.push_back(parse_declarator(lexer, start));
  }
  return parameters;
}

void skip_line(Lexer& lexer) {
  while (!lexer.peek().empty() && !lexer.starts_line()) {
    lexer.take();
  }
}

void skip_statement(Lexer& lexer) {
  while (lexer.take() != ";") {
  }
}

FunctionSyntax parse_function(Lexer& lexer) {
  FunctionSyntax function{.is_kernel = lexer.take() == ".entry"};
  function.results = parse_parameters(lexer);
  function.name = lexer.take();
  function.parameters = parse_parameters(lexer);
  for (std::string_view token = lexer.take(); token != ";"; token = lexer.take()) {
    if (token == "{") {
      function.body = lexer.take_block();
      break;
    }
    if (token == ".pragma") {
      skip_statement(lexer);
    } else if (token == ".maxntid" || token == ".reqntid") {
      function.most_threads = take_integer(lexer);
      while (lexer.take_if(",")) {
        function.most_threads *= take_integer(lexer);
      }
    }
    function.has_clusters |= token == ".explicitcluster" || token == ".reqnctapercluster";
  }
  return function;
}

// nvcc writes the bytes of a path that are not ASCII in octal.
std::string unquoted(std::string_view literal) {
  std::string text;
  for (std::size_t i = 1; i + 1 < literal.size(); ++i) {
    if (literal[i] == '\\' && starts_number(literal.substr(i + 1))) {
      text += static_cast<char>(number_from<unsigned>(literal.substr(i + 1, 3), 8));
      i += 3;
    } else {
      i += literal[i] == '\\' ? 1 : 0;
      text += literal[i];
    }
  }
  return text;
}

void parse_module_item(Lexer& lexer, ModuleSyntax& module) {
  const bool is_external = lexer.take_if(".extern");
  for (const std::string_view linkage : {".visible", ".weak", ".common"}) {
    lexer.take_if(linkage);
  }
  const std::string_view token = lexer.peek();
  if (token == ".entry" || token == ".func") {
    FunctionSyntax function = parse_function(lexer);
    if (FunctionSyntax& known = module.functions[function.name]; !known.body) {
      known = std::move(function);
    }
  } else if (token.starts_with('.') && space_named(token.substr(1, token.find('.', 1) - 1))) {
    for (Declaration& variable : parse_declarations(lexer)) {
      variable.is_external = is_external;
      module.variables[variable.name] = variable;
    }
  } else if (lexer.take_if(".file")) {
    const int number = static_cast<int>(take_integer(lexer));
    module.files[number] = unquoted(lexer.take());
    skip_line(lexer);
  } else if (lexer.take_if(".section")) {
    lexer.take();
    lexer.expect("{");
    lexer.take_block();
  } else {
    lexer.take();
    skip_line(lexer);
  }
}

class BodyParser {
 public:
  explicit BodyParser(std::string_view text) : lexer_(text) {}

  Body parse() {
    while (!lexer_.peek().empty()) {
      parse_item();
    }
    return std::move(body_);
  }

 private:
  using SourcePoint = std::tuple<int, int, int>;  // The file, line and column.

  void parse_item() {
    const std::string_view token = lexer_.peek();
    if (lexer_.take_if("{")) {
      body_.scopes.push_back({.parent = scope_});
      scope_ = static_cast<int>(body_.scopes.size()) - 1;
    } else if (lexer_.take_if("}")) {
      scope_ = std::max(0, body_.scopes[scope_].parent);
    } else if (lexer_.take_if(".loc")) {
      parse_location();
    } else if (lexer_.take_if(".pragma")) {
      parse_pragma();
    } else if (token == ".callprototype" || token == ".calltargets" || token == ";") {
      skip_statement(lexer_);
    } else if (token.starts_with('.')) {
      for (Declaration& declaration : parse_declarations(lexer_)) {
        body_.scopes[scope_].declarations.push_back(std::move(declaration));
      }
    } else {
      parse_statement();
    }
  }

  void parse_pragma() {
    constexpr std::string_view start = "\"used_bytes_mask ";
    if (const std::string_view text = lexer_.peek();
        text.starts_with(start) && text.size() > start.size() + 1) {
      unused_bytes_ =
          ~parse_number(text.substr(start.size(), text.size() - start.size() - 1)).value;
    }
    skip_statement(lexer_);
  }

  SourcePoint take_source_point() {
    const auto take = [&] { return static_cast<int>(take_integer(lexer_)); };
    return {take(), take(), take()};
  }

  // `inlined_at` means the latest location at that point.
  void parse_location() {
    const SourcePoint point = take_source_point();
    int inlined_at = 0;
    while (lexer_.take_if(",")) {
      if (lexer_.take() == "inlined_at") {
        const SourcePoint call = take_source_point();
        inlined_at = latest_.contains(call) ? latest_[call] : location_of(call, 0);
      } else {
        parse_term(lexer_);
      }
    }
    location_ = latest_[point] = location_of(point, inlined_at);
  }

  int location_of(SourcePoint point, int inlined_at) {
    const auto [entry, is_new] =
        numbers_.try_emplace({point, inlined_at}, static_cast<int>(body_.locations.size()));
    if (is_new) {
      body_.locations.push_back({std::get<0>(point), std::get<1>(point), inlined_at});
    }
    return entry->second;
  }

  void parse_statement() {
    Statement statement{
        .scope = scope_, .location = location_, .unused_bytes = std::exchange(unused_bytes_, 0)};
    if (lexer_.take_if("@")) {
      statement.guard = parse_primary(lexer_, 0);
    }
    const std::string_view word = lexer_.take();
    const bool is_label = lexer_.take_if(":");
    (is_label ? statement.label : statement.opcode) = word;
    if (!is_label || lexer_.take_if(".branchtargets")) {
      statement.operands = parse_list(lexer_, Term::Kind::list, ";", 0).items;
    }
    body_.statements.push_back(std::move(statement));
  }

  Lexer lexer_;
  Body body_{.scopes = {Scope()}, .locations = {Location()}};
  int scope_ = 0;
  int location_ = 0;
  std::uint32_t unused_bytes_ = 0;
  std::map<SourcePoint, int> latest_;
  std::map<std::pair<SourcePoint, int>, int> numbers_;
};

}  // namespace

ModuleSyntax parse_module(std::string_view text) {
  ModuleSyntax module;
  for (Lexer lexer(text); !lexer.peek().empty();) {
    parse_module_item(lexer, module);
  }
  return module;
}

Body parse_body(std::string_view text) {
  return BodyParser(text).parse();
}

}  // namespace gpusim::ptx
