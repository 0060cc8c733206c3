// Decides which messages are inlined, binds names to temporaries, and lays out every frame.
//
// A closure copies the outer variables that it uses. One that may change after being copied
// lives instead in a temp vector, an Array made on entering its scope, and closures copy that.
#ifndef IMAGE_COMPILER_SCOPES_H_
#define IMAGE_COMPILER_SCOPES_H_

#include "image/compiler/source.h"
#include "image/compiler/syntax.h"

enum { SMALL_FRAME_SLOTS = 16, LARGE_FRAME_SLOTS = 56 };

void scopes_analyze(Job *job, const Source *source, MethodNode *method, bool may_inline);

// The index of `variable` among the slots of `frame`, or -1.
int scopes_slot(const Scope *frame, const Variable *variable);

#endif  // IMAGE_COMPILER_SCOPES_H_
