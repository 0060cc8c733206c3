#include "image/compiler/parser.h"

#include <string.h>

#include "image/compiler/number.h"
#include "image/compiler/scanner.h"

enum { NAMED_PRIMITIVE = 117, PRIMITIVE_MAX = 32767 };

typedef struct {
  Job *job;
  const Source *source;
  Token token;
  unsigned nesting;
} Parser;

static Node *parse_expression(Parser *p);
static Literal *parse_literal(Parser *p);

static void resume_at(Parser *p, size_t offset) {
  p->token = scanner_token_at(p->job, p->source, offset);
}

static Token advance(Parser *p) {
  Token token = p->token;
  resume_at(p, token.end);
  return token;
}

static _Noreturn void fail_expecting(const Parser *p, const char *what) {
  const Token *token = &p->token;
  const char *found = token->kind == TOKEN_LITERAL ? "a literal" : "the end";
  if (token->text[0] != 0) found = job_format(p->job, "'%s'", token->text);
  source_fail(p->job, p->source, token->start, "expected %s, found %s", what, found);
}

static bool at(const Parser *p, const char *text) { return strcmp(p->token.text, text) == 0; }

static bool accept_token(Parser *p, const char *text) {
  if (!at(p, text)) return false;
  advance(p);
  return true;
}

// Takes one character from the front of a binary token, as in `[:a || b | ]` or `<a><b>`.
static bool accept_character(Parser *p, char character) {
  if (p->token.kind != TOKEN_BINARY || p->token.text[0] != character) return false;
  resume_at(p, p->token.start + 1);
  return true;
}

static void enter(Parser *p) {
  if (++p->nesting > PARSER_NESTING_LIMIT) {
    source_fail(p->job, p->source, p->token.start, "nesting exceeds the limit of %d levels",
                PARSER_NESTING_LIMIT);
  }
}

static size_t open_bracket(Parser *p) {
  enter(p);
  return advance(p).start;
}

static void close_bracket(Parser *p, size_t opening, const char *closer) {
  if (p->token.kind == TOKEN_END) {
    source_fail(p->job, p->source, opening, "this bracket has no closing '%s'", closer);
  }
  if (!accept_token(p, closer)) fail_expecting(p, job_format(p->job, "'%s'", closer));
  p->nesting--;
}

// Literals

static bool at_negative_number(const Parser *p) {
  char next = p->source->text[p->token.end];
  return at(p, "-") && next >= '0' && next <= '9';
}

static Literal *constant_named(Job *job, const char *name) {
  if (strcmp(name, "nil") == 0) return literal_new(job, LITERAL_NIL);
  if (strcmp(name, "true") == 0) return literal_new(job, LITERAL_TRUE);
  return strcmp(name, "false") == 0 ? literal_new(job, LITERAL_FALSE) : NULL;
}

static Literal *parse_byte_array(Parser *p) {
  size_t opening = open_bracket(p);
  Buffer bytes = {0};
  while (p->token.kind != TOKEN_END && !at(p, "]")) {
    const Literal *byte = p->token.literal;
    if (byte == NULL || byte->kind != LITERAL_INTEGER || (uint64_t)byte->integer > UINT8_MAX) {
      source_fail(p->job, p->source, p->token.start, "expected an integer from 0 to 255");
    }
    buffer_add_byte(p->job, &bytes, (unsigned)byte->integer);
    advance(p);
  }
  close_bracket(p, opening, "]");
  return literal_bytes(p->job, LITERAL_BYTE_ARRAY, (const char *)bytes.bytes, bytes.size);
}

// Inside an array or a pragma, names and selectors need no #.
static Literal *parse_bare_symbol(Parser *p) {
  Token first = advance(p);
  Token last = first;
  while (last.kind == TOKEN_KEYWORD && p->token.kind == TOKEN_KEYWORD &&
         p->token.start == last.end) {
    last = advance(p);
  }
  const char *text = p->source->text + first.start;
  return literal_symbol(p->job, job_copy_text(p->job, text, last.end - first.start));
}

static Literal *parse_array(Parser *p) {
  size_t opening = open_bracket(p);
  Literal *array = literal_new(p->job, LITERAL_ARRAY);
  while (p->token.kind != TOKEN_END && !at(p, ")")) {
    Literal *element = at(p, "(") ? parse_array(p) : parse_literal(p);
    list_add(p->job, &array->elements, element != NULL ? element : parse_bare_symbol(p));
  }
  close_bracket(p, opening, ")");
  return array;
}

// NULL if no literal starts here.
static Literal *parse_literal(Parser *p) {
  if (p->token.kind == TOKEN_LITERAL) return advance(p).literal;
  if (at(p, "#(")) return parse_array(p);
  if (at(p, "#[")) return parse_byte_array(p);
  size_t end = p->token.end;
  Literal *literal = at_negative_number(p) ? number_scan(p->job, p->source, &end, true)
                                           : constant_named(p->job, p->token.text);
  if (literal != NULL) resume_at(p, end);
  return literal;
}

// Declarations

static bool is_reserved(Job *job, const char *name) {
  return strcmp(name, "self") == 0 || strcmp(name, "super") == 0 ||
         strcmp(name, "thisContext") == 0 || strcmp(name, "thisProcess") == 0 ||
         constant_named(job, name) != NULL;
}

static bool declares(const List *variables, const char *name) {
  for (size_t i = 0; i < variables->count; i++) {
    if (strcmp(((const Variable *)variables->items[i])->name, name) == 0) return true;
  }
  return false;
}

static Variable *declare(Parser *p, Scope *scope, Token name, bool is_argument) {
  if (is_reserved(p->job, name.text)) {
    source_fail(p->job, p->source, name.start, "'%s' is a reserved name", name.text);
  }
  if (declares(&scope->arguments, name.text) || declares(&scope->temporaries, name.text)) {
    source_fail(p->job, p->source, name.start, "'%s' is declared twice", name.text);
  }
  List *variables = is_argument ? &scope->arguments : &scope->temporaries;
  size_t limit = is_argument ? PARSER_ARGUMENT_LIMIT : PARSER_VARIABLE_LIMIT;
  if (variables->count == limit) {
    source_fail(p->job, p->source, name.start, "more than the limit of %zu %s", limit,
                is_argument ? "arguments" : "temporaries");
  }
  Variable *variable = JOB_NEW(p->job, Variable);
  *variable = (Variable){
      .name = name.text, .offset = name.start, .scope = scope, .is_argument = is_argument};
  list_add(p->job, variables, variable);
  return variable;
}

static void parse_argument(Parser *p, Scope *scope) {
  if (p->token.kind == TOKEN_KEYWORD) {  // [:a:b | ]
    p->token.end--;
    p->token.text = job_copy_text(p->job, p->token.text, p->token.end - p->token.start);
  } else if (p->token.kind != TOKEN_NAME) {
    fail_expecting(p, "the name of an argument");
  }
  declare(p, scope, advance(p), true);
}

static void parse_temporaries(Parser *p, Scope *scope) {
  if (!accept_character(p, '|')) return;
  while (p->token.kind == TOKEN_NAME) declare(p, scope, advance(p), false);
  if (!accept_character(p, '|')) fail_expecting(p, "a name or '|'");
}

// Expressions

static Node *new_node(Parser *p, NodeKind kind, size_t offset) {
  Node *node = JOB_NEW(p->job, Node);
  node->kind = kind;
  node->offset = offset;
  return node;
}

static Node *adopt(Parser *p, Node *parent, Node *child) {
  if (child->height >= parent->height) parent->height = child->height + 1;
  if (parent->height > PARSER_CHAIN_LIMIT) {
    source_fail(p->job, p->source, parent->offset,
                "the expression exceeds the limit of %d chained messages", PARSER_CHAIN_LIMIT);
  }
  return child;
}

static Node *new_return(Parser *p, size_t offset, Node *value) {
  Node *node = new_node(p, NODE_RETURN, offset);
  node->operand = adopt(p, node, value);
  return node;
}

static void parse_statements(Parser *p, Node *parent, List *statements) {
  for (;;) {
    while (at(p, ".")) advance(p);
    if (p->token.kind == TOKEN_END || at(p, "]") || at(p, "}")) return;
    size_t offset = p->token.start;
    Node *statement =
        accept_token(p, "^") ? new_return(p, offset, parse_expression(p)) : parse_expression(p);
    list_add(p->job, statements, adopt(p, parent, statement));
    if (!at(p, ".")) return;
  }
}

static Node *parse_block(Parser *p) {
  Node *block = new_node(p, NODE_BLOCK, open_bracket(p));
  Scope *scope = block->scope = JOB_NEW(p->job, Scope);
  scope->offset = block->offset;
  while (accept_token(p, ":")) parse_argument(p, scope);
  if (scope->arguments.count > 0 && !at(p, "]") && !accept_character(p, '|')) {
    fail_expecting(p, "'|' after the block's arguments");
  }
  parse_temporaries(p, scope);
  parse_statements(p, block, &scope->statements);
  close_bracket(p, block->offset, "]");
  return block;
}

static Node *parse_primary(Parser *p) {
  size_t offset = p->token.start;
  Literal *literal = parse_literal(p);
  if (literal != NULL) {
    Node *node = new_node(p, NODE_LITERAL, offset);
    node->literal = literal;
    return node;
  }
  if (p->token.kind == TOKEN_NAME) {
    Node *node = new_node(p, NODE_VARIABLE, offset);
    node->is_super = at(p, "super");
    node->name = advance(p).text;
    return node;
  }
  if (at(p, "[")) return parse_block(p);
  if (at(p, "{")) {
    Node *brace = new_node(p, NODE_BRACE, open_bracket(p));
    parse_statements(p, brace, &brace->children);
    close_bracket(p, offset, "}");
    return brace;
  }
  if (!at(p, "(")) fail_expecting(p, "an expression");
  open_bracket(p);
  Node *inner = parse_expression(p);
  close_bracket(p, offset, ")");
  return inner;
}

static Node *begin_message(Parser *p, Node *receiver) {
  Node *message = new_node(p, NODE_MESSAGE, p->token.start);
  message->name = p->token.text;
  message->operand = adopt(p, message, receiver);
  return message;
}

static Node *parse_unary_messages(Parser *p, Node *receiver) {
  for (; p->token.kind == TOKEN_NAME; advance(p)) receiver = begin_message(p, receiver);
  return receiver;
}

static Node *parse_binary_messages(Parser *p, Node *receiver) {
  receiver = parse_unary_messages(p, receiver);
  while (p->token.kind == TOKEN_BINARY) {
    receiver = begin_message(p, receiver);
    advance(p);
    Node *argument = parse_unary_messages(p, parse_primary(p));
    list_add(p->job, &receiver->children, adopt(p, receiver, argument));
  }
  return receiver;
}

static void add_keyword(Parser *p, Buffer *selector, size_t argument_count) {
  if (argument_count == PARSER_ARGUMENT_LIMIT) {
    source_fail(p->job, p->source, p->token.start, "more than the limit of %d arguments",
                PARSER_ARGUMENT_LIMIT);
  }
  Token keyword = advance(p);
  buffer_add(p->job, selector, keyword.text, keyword.end - keyword.start);
}

static Node *parse_messages(Parser *p, Node *receiver) {
  receiver = parse_binary_messages(p, receiver);
  if (p->token.kind != TOKEN_KEYWORD) return receiver;
  Node *message = begin_message(p, receiver);
  Buffer selector = {0};
  while (p->token.kind == TOKEN_KEYWORD) {
    add_keyword(p, &selector, message->children.count);
    Node *argument = parse_binary_messages(p, parse_primary(p));
    list_add(p->job, &message->children, adopt(p, message, argument));
  }
  message->name = (const char *)selector.bytes;
  return message;
}

static Node *parse_cascade(Parser *p, Node *first) {
  Node *cascade = new_node(p, NODE_CASCADE, p->token.start);
  Node *receiver = new_node(p, NODE_CASCADE_RECEIVER, first->offset);
  receiver->is_super = first->operand->is_super;
  cascade->operand = first->operand;
  first->operand = receiver;
  list_add(p->job, &cascade->children, adopt(p, cascade, first));
  while (accept_token(p, ";")) {
    Node *message = parse_messages(p, receiver);
    if (message == receiver) fail_expecting(p, "a message after ';'");
    list_add(p->job, &cascade->children, adopt(p, cascade, message));
  }
  return cascade;
}

static Node *parse_assignment(Parser *p, Node *target) {
  if (target->kind != NODE_VARIABLE || is_reserved(p->job, target->name)) {
    source_fail(p->job, p->source, target->offset, "only a variable can be assigned");
  }
  enter(p);
  advance(p);
  target->kind = NODE_ASSIGNMENT;
  target->operand = adopt(p, target, parse_expression(p));
  p->nesting--;
  return target;
}

static Node *parse_expression(Parser *p) {
  Node *primary = parse_primary(p);
  if (at(p, ":=")) return parse_assignment(p, primary);
  Node *node = parse_messages(p, primary);
  if (!at(p, ";")) return node;
  if (node == primary) fail_expecting(p, "a message before the cascade");
  return parse_cascade(p, node);
}

// Methods

static bool is_text(const Literal *literal) {
  return literal->kind == LITERAL_STRING || literal->kind == LITERAL_SYMBOL;
}

static Literal *primitive_name(Job *job, const Literal *name, const Literal *module) {
  Literal *array = literal_new(job, LITERAL_ARRAY);
  array->is_written = true;
  list_add(job, &array->elements,
           module == NULL ? literal_new(job, LITERAL_NIL) : literal_symbol(job, module->bytes));
  list_add(job, &array->elements, literal_symbol(job, name->bytes));
  list_add(job, &array->elements, literal_integer(job, 0));
  list_add(job, &array->elements, literal_integer(job, 0));
  return array;
}

// Answers false for a pragma that does not declare a primitive.
static bool take_primitive(Parser *p, MethodNode *method, const Literal *pragma) {
  static const struct {
    const char *selector;
    size_t module;  // Argument indices, with 0 for none
    size_t error;
  } kForms[] = {{"primitive:", 0, 0},
                {"primitive:error:", 0, 1},
                {"primitive:module:", 1, 0},
                {"primitive:module:error:", 1, 2},
                {"primitive:error:module:", 2, 1}};
  for (size_t i = 0; i < sizeof kForms / sizeof *kForms; i++) {
    if (strcmp(pragma->bytes, kForms[i].selector) != 0) continue;
    void **arguments = pragma->elements.items;
    const Literal *which = arguments[0];
    const Literal *module = kForms[i].module == 0 ? NULL : arguments[kForms[i].module];
    const Literal *error = kForms[i].error == 0 ? NULL : arguments[kForms[i].error];
    bool is_numbered = which->kind == LITERAL_INTEGER && which->integer > 0 &&
                       which->integer <= PRIMITIVE_MAX && module == NULL;
    if (method->primitive != 0 || !(is_numbered || is_text(which)) ||
        (module != NULL && !is_text(module)) || (error != NULL && !is_text(error))) {
      source_fail(p->job, p->source, pragma->offset,
                  "a method may declare one primitive, by its number or its name");
    }
    method->primitive = is_numbered ? (unsigned)which->integer : NAMED_PRIMITIVE;
    if (!is_numbered) method->primitive_name = primitive_name(p->job, which, module);
    if (error != NULL) {
      Token name = {.start = pragma->offset, .text = error->bytes};
      method->error_code = declare(p, method->scope, name, false);
    }
    return true;
  }
  return false;
}

static void parse_pragma_argument(Parser *p, Literal *pragma) {
  Literal *argument = parse_literal(p);
  if (argument == NULL && p->token.kind != TOKEN_NAME) fail_expecting(p, "a literal");
  list_add(p->job, &pragma->elements, argument != NULL ? argument : parse_bare_symbol(p));
}

static void parse_pragma(Parser *p, MethodNode *method) {
  Literal *pragma = literal_new(p->job, LITERAL_PRAGMA);
  pragma->offset = p->token.start;
  if (p->token.kind == TOKEN_NAME) {
    pragma->bytes = advance(p).text;
  } else {
    if (p->token.kind != TOKEN_KEYWORD) fail_expecting(p, "a pragma");
    Buffer selector = {0};
    do {
      add_keyword(p, &selector, pragma->elements.count);
      parse_pragma_argument(p, pragma);
    } while (p->token.kind == TOKEN_KEYWORD);
    pragma->bytes = (const char *)selector.bytes;
  }
  pragma->size = strlen(pragma->bytes);
  if (!accept_character(p, '>')) fail_expecting(p, "'>'");
  if (!take_primitive(p, method, pragma)) list_add(p->job, &method->pragmas, pragma);
}

static const char *parse_pattern(Parser *p, Scope *scope) {
  if (p->token.kind == TOKEN_NAME) return advance(p).text;
  if (p->token.kind == TOKEN_BINARY) {
    const char *selector = advance(p).text;
    parse_argument(p, scope);
    return selector;
  }
  if (p->token.kind != TOKEN_KEYWORD) fail_expecting(p, "a message pattern");
  Buffer selector = {0};
  while (p->token.kind == TOKEN_KEYWORD) {
    add_keyword(p, &selector, scope->arguments.count);
    parse_argument(p, scope);
  }
  return (const char *)selector.bytes;
}

static MethodNode *parse(Job *job, const Source *source, bool has_pattern) {
  Parser p = {.job = job, .source = source};
  resume_at(&p, 0);
  MethodNode *method = JOB_NEW(job, MethodNode);
  Scope *scope = method->scope = JOB_NEW(job, Scope);
  scope->offset = p.token.start;
  method->selector = has_pattern ? parse_pattern(&p, scope) : "DoIt";
  while (accept_character(&p, '<')) parse_pragma(&p, method);
  parse_temporaries(&p, scope);
  while (accept_character(&p, '<')) parse_pragma(&p, method);
  Node root = {0};
  parse_statements(&p, &root, &scope->statements);
  if (p.token.kind != TOKEN_END) fail_expecting(&p, "a message, a period or the end");
  if (!has_pattern && scope->statements.count > 0) {
    void **last = &scope->statements.items[scope->statements.count - 1];
    Node *value = *last;
    if (value->kind != NODE_RETURN) *last = new_return(&p, value->offset, value);
  }
  return method;
}

MethodNode *parser_parse_method(Job *job, const Source *source) { return parse(job, source, true); }

MethodNode *parser_parse_expression(Job *job, const Source *source) {
  return parse(job, source, false);
}
