#include "image/compiler/compiler.h"

#include "image/compiler/generator.h"
#include "image/compiler/parser.h"
#include "image/compiler/scopes.h"

static CompileResult attempt(Job *job, const CompileRequest *request, bool may_inline) {
  const Source *source = &request->source;
  MethodNode *method = request->is_expression ? parser_parse_expression(job, source)
                                              : parser_parse_method(job, source);
  scopes_analyze(job, source, method, may_inline);
  return (CompileResult){method->selector, generator_generate(job, request, method),
                         method->pragmas};
}

CompileResult compiler_compile(Job *job, const CompileRequest *request) {
  CompileResult result = attempt(job, request, true);
  // Where a jump cannot reach, real blocks and sends do the same work without any.
  if (result.code == NULL) result = attempt(job, request, false);
  if (result.code == NULL) source_fail(job, &request->source, 0, "a block is too long");
  return result;
}
