/* The functions of sconce.h that need Lua's private headers. */

#define LUA_CORE
#include "lprefix.h"

#include <stdio.h>

#include "lua.h"

#include "lauxlib.h"
#include "ldebug.h"
#include "lobject.h"
#include "lstate.h"

SconceState *sconce_state(lua_State *L) {
  return &G(L)->sconce;
}

/* What tostring and "%p" show in place of an address. */
const void *sconce_identity(lua_State *L, int index) {
  const void *address = lua_topointer(L, index);
  GCObject *object;
  lua_pushvalue(L, index);
  object = iscollectable(s2v(L->top.p - 1)) ? gcvalue(s2v(L->top.p - 1)) : NULL;
  lua_pop(L, 1);
  if (object == NULL && lua_iscfunction(L, index)) /* its place in the executable */
    return (const void *)(((size_t)address - (size_t)&lua_newstate) & 0xfffffff);
  if (object == NULL)
    return address;
  if (novariant(object->tt) == LUA_TSTRING)
    return (const void *)(size_t)object->hash;
  return (const void *)((size_t)0x10000000 + sconce_number(G(L), object));
}

/* For loops in C that a script can make endless. */
void sconce_poll(lua_State *L) {
  if (G(L)->sconce.interrupted)
    luaL_error(L, "interrupted");
}

/* Notes the innermost line of a file that is running. Allocates nothing. */
void sconce_noteoutofmemory(lua_State *L) {
  SconceState *state = &G(L)->sconce;
  lua_Debug frame;
  int level;
  for (level = 0; level < 32 && lua_getstack(L, level, &frame); level++) {
    lua_getinfo(L, "Sl", &frame);
    if (frame.source[0] == '@') {
      snprintf(state->memoryfile, sizeof(state->memoryfile), "%s", frame.source + 1);
      state->memoryline = frame.currentline;
      return;
    }
  }
}
