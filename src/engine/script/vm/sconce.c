/* The functions of sconce.h that need Lua's private headers. */

#define LUA_CORE
#include "lprefix.h"

#include <stdio.h>
#include <string.h>

#include "lua.h"

#include "lauxlib.h"
#include "ldebug.h"
#include "lfunc.h"
#include "lgc.h"
#include "lmem.h"
#include "lobject.h"
#include "lopcodes.h"
#include "lstate.h"
#include "ltable.h"

#if defined(__EMSCRIPTEN__)
int sconce_fuel;
#endif

SconceState *sconce_state(lua_State *L) {
  return &G(L)->sconce;
}

/* The libraries' functions are numbered as they are installed, and the few others as they are first shown. */
int sconce_functionnumber(lua_State *L, lua_CFunction function) {
  lua_CFunction *known = G(L)->sconce.functions;
  const int last = sizeof(G(L)->sconce.functions) / sizeof(*known) - 1;
  int number = 0;
  while (number < last && known[number] != NULL && known[number] != function)
    number++;
  known[number] = function;
  return number;
}

/* What tostring and "%p" show in place of an address. */
const void *sconce_identity(lua_State *L, int index) {
  const void *address = lua_topointer(L, index);
  GCObject *object;
  lua_pushvalue(L, index);
  object = iscollectable(s2v(L->top.p - 1)) ? gcvalue(s2v(L->top.p - 1)) : NULL;
  lua_pop(L, 1);
  if (object == NULL && lua_iscfunction(L, index))
    return (const void *)((size_t)0x1000000 + sconce_functionnumber(L, lua_tocfunction(L, index)));
  if (object == NULL)
    return address;
  if (novariant(object->tt) == LUA_TSTRING)
    return (const void *)(size_t)object->hash;
  return (const void *)((size_t)0x10000000 + sconce_number(G(L), object));
}

/*
** Pushes a list of { x = a + 1, y = b + 1 }, one for each pair of numbers. Every table is a copy of one model's two
** nodes, which takes half the time of storing its keys.
*/
void sconce_pushcells(lua_State *L, const int *pairs, int count) {
  Table *list, *model;
  int i, x;
  lua_createtable(L, count, 0);
  list = hvalue(s2v(L->top.p - 1));
  lua_createtable(L, 0, 2);
  model = hvalue(s2v(L->top.p - 1));
  lua_pushinteger(L, 0);
  lua_setfield(L, -2, "x");
  lua_pushinteger(L, 1);
  lua_setfield(L, -2, "y");
  x = ivalue(gval(gnode(model, 0))) == 0 ? 0 : 1;
  for (i = 0; i < count; i++, pairs += 2) {
    Table *cell = luaH_new(L);
    /* The next allocation may collect garbage, so the list holds the table first. The model holds the keys. */
    sethvalue(L, &list->array[i], cell);
    luaC_objbarrierback(L, obj2gco(list), cell);
    cell->node = memcpy(luaM_newvector(L, 2, Node), model->node, 2 * sizeof(Node));
    cell->lsizenode = model->lsizenode;
    cell->lastfree = cell->node + (model->lastfree - model->node);
    cell->flags = model->flags;
    setivalue(gval(gnode(cell, x)), (lua_Integer)pairs[0] + 1);
    setivalue(gval(gnode(cell, 1 - x)), (lua_Integer)pairs[1] + 1);
    luaC_objbarrierback(L, obj2gco(cell), gckey(gnode(cell, 0)));
    luaC_objbarrierback(L, obj2gco(cell), gckey(gnode(cell, 1)));
  }
  lua_pop(L, 1);
  luaC_checkGC(L);
}

/* For loops in C that a script can make endless. */
void sconce_poll(lua_State *L) {
  if (sconce_interrupted(L) & SCONCE_STOP)
    luaL_error(L, "interrupted");
}

/* Notes the variable that an error is about. `kind` is as `lua_Debug.namewhat`, or NULL. */
void sconce_describe(lua_State *L, const char *kind, const char *name) {
  SconceState *state = &G(L)->sconce;
  state->variablecause = SCONCE_OTHER;
  if (kind == NULL)
    return;
  if (strcmp(kind, "global") == 0)
    state->variablecause = SCONCE_NILGLOBAL;
  else if (strcmp(kind, "field") == 0)
    state->variablecause = SCONCE_NILFIELD;
  else if (strcmp(kind, "local") == 0 || strcmp(kind, "upvalue") == 0)
    state->variablecause = SCONCE_MISUSEDLOCAL;
  snprintf(state->variable, sizeof(state->variable), "%s", name);
}

/* The error that is about to be raised is the last one, passed on. */
void sconce_samecause(lua_State *L) {
  G(L)->sconce.nextcause = G(L)->sconce.cause;
}

/* Notes the innermost line of a file that is running. Allocates nothing. */
void sconce_noteoutofmemory(lua_State *L) {
  SconceState *state = &G(L)->sconce;
  lua_Debug frame;
  CallInfo *ci;
  int level;
  state->memorydepth = 0;
  for (ci = L->ci; ci != NULL && state->memorydepth < 100000; ci = ci->previous)
    state->memorydepth++;
  for (level = 0; level < 32 && lua_getstack(L, level, &frame); level++) {
    lua_getinfo(L, "Sl", &frame);
    if (frame.source[0] == '@') {
      snprintf(state->memoryfile, sizeof(state->memoryfile), "%s", frame.source + 1);
      state->memoryline = frame.currentline;
      return;
    }
  }
}

/* The end of the values that the innermost call is using. Registers beyond it hold what earlier calls left there. */
static StkId endinuse(lua_State *L) {
  CallInfo *ci = L->ci;
  const Proto *p;
  int pc, count;
  if (!isLua(ci))
    return L->top.p;
  p = ci_func(ci)->p;
  pc = pcRel(ci->u.l.savedpc, p);
  count = pc >= 0 && GETARG_A(p->code[pc]) < p->maxstacksize ? GETARG_A(p->code[pc]) : 0;
  while (count < p->maxstacksize && luaF_getlocalname(p, count + 1, pc) != NULL)
    count++;
  return ci->func.p + 1 + count;
}

/* Shows Rust each userdata that is held by the calls which an error is about to end. Allocates nothing. */
void sconce_unwind(lua_State *L, CallInfo *catcher) {
  StkId slot, end;
  if (L->ci == catcher)
    return;
  for (slot = catcher->next->func.p, end = endinuse(L); slot < end; slot++)
    if (ttisfulluserdata(s2v(slot)))
      sconce_unwound(L, getudatamem(uvalue(s2v(slot))), uvalue(s2v(slot))->len);
}

/* Finds mlua's thread, and moves its stack out of the heap. Gives 0 if it cannot. */
int sconce_adoptreferences(lua_State *L) {
  lua_State *thread = NULL;
  StkId old, moved;
  int size;
  for (lua_pushnil(L); lua_next(L, LUA_REGISTRYINDEX); lua_pop(L, 1))
    if (lua_isthread(L, -1) && lua_tothread(L, -1) != L)
      thread = lua_tothread(L, -1);
  if (thread == NULL)
    return 0;
  old = thread->stack.p;
  size = stacksize(thread) + EXTRA_STACK;
  if ((moved = malloc(size * sizeof(StackValue))) == NULL)
    return 0;
  thread->stack.p = memcpy(moved, old, size * sizeof(StackValue));
  thread->top.p = moved + (thread->top.p - old);
  thread->stack_last.p = moved + (thread->stack_last.p - old);
  thread->tbclist.p = moved + (thread->tbclist.p - old);
  thread->base_ci.func.p = moved + (thread->base_ci.func.p - old);
  thread->base_ci.top.p = moved + (thread->base_ci.top.p - old);
  luaM_freearray(L, old, size);
  G(L)->sconce.references = thread;
  return 1;
}

/* How many values Rust holds, or -1 while Lua is running. */
int sconce_countreferences(lua_State *L) {
  const lua_State *thread = G(L)->sconce.references;
  StkId slot;
  int count = 0;
  if (L->ci != &L->base_ci || lua_gettop(L) != 0)
    return -1;
  for (slot = thread->stack.p; slot < thread->top.p; slot++)
    count += !ttisnil(s2v(slot));
  return count;
}

/* Lets `write` replace the whole heap, and leaves mlua's thread with the stack that it has now. */
void sconce_overwrite(lua_State *L, void (*write)(const void *), const void *data) {
  lua_State *thread = G(L)->sconce.references;
  const lua_State now = *thread;
  write(data);
  thread->stack = now.stack;
  thread->top = now.top;
  thread->stack_last = now.stack_last;
  thread->tbclist = now.tbclist;
  thread->base_ci = now.base_ci;
}

static void linehook(lua_State *L, lua_Debug *frame) {
  sconce_lineran(ci_func(L->ci)->p->source, frame->currentline);
}

/* Coroutines made from now on inherit the hook. */
void sconce_countlines(lua_State *L) {
  G(L)->sconce.countslines = 1;
  sconce_clearhook(L);
}

/* Takes a script's hook off a thread. */
void sconce_clearhook(lua_State *L) {
  lua_sethook(L, linehook, G(L)->sconce.countslines ? LUA_MASKLINE : 0, 0);
}

/* Forgets the hook and the metatables of whole types, which a game may have set through `debug`. */
int sconce_undodebug(lua_State *L) {
  sconce_clearhook(G(L)->mainthread);
  memset(G(L)->mt, 0, sizeof(G(L)->mt));
  return 0;
}

/* Leaves out the opening of a vararg function, which fires no hook, and the closing return, which may be dead. */
static void listlines(const Proto *p) {
  int i;
  for (i = p->is_vararg ? 1 : 0; i < p->sizecode - 1; i++)
    sconce_linehascode(luaG_getfuncline(p, i));
  for (i = 0; i < p->sizep; i++)
    listlines(p->p[i]);
}

/* Lists the lines with code in the function on top of the stack, and returns what the hook knows its chunk by. */
const void *sconce_listlines(lua_State *L) {
  const TValue *function = s2v(L->top.p - 1);
  if (!ttisLclosure(function))
    return NULL;
  listlines(clLvalue(function)->p);
  return clLvalue(function)->p->source;
}
