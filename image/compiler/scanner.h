// Splits Smalltalk source into tokens.
#ifndef IMAGE_COMPILER_SCANNER_H_
#define IMAGE_COMPILER_SCANNER_H_

#include "image/compiler/literal.h"
#include "image/compiler/source.h"

typedef enum {
  TOKEN_END,
  TOKEN_NAME,
  TOKEN_KEYWORD,      // With its colon
  TOKEN_BINARY,       // Also |, < and > where they are punctuation
  TOKEN_LITERAL,      // An unsigned number, string, symbol or character
  TOKEN_PUNCTUATION,  // ( ) [ ] { } . ; ^ : := #( #[
} TokenKind;

typedef struct {
  TokenKind kind;
  size_t start;
  size_t end;
  const char *text;  // Empty for a literal
  Literal *literal;
} Token;

// The first token at or after `offset`.
Token scanner_token_at(Job *job, const Source *source, size_t offset);

// The offset of the first character that is neither white space nor in a comment.
size_t scanner_skip_blanks(Job *job, const Source *source, size_t offset);

// The offset after the string or comment that opens at `offset`.
size_t scanner_skip_quoted(Job *job, const Source *source, size_t offset);

#endif  // IMAGE_COMPILER_SCANNER_H_
