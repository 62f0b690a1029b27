/* Lets a tool look at a script as it runs. It is called only while the interrupt flag asks for that, and raw/probe.rs
** has the rest. */

#define LUA_CORE
#include "lprefix.h"

#include "lua.h"

#include "ldebug.h"
#include "ldo.h"
#include "lfunc.h"
#include "lobject.h"
#include "lopcodes.h"
#include "lstate.h"

/* Written in Rust. `left` is the source of a function that has just returned, or NULL. */
void sconce_sample(lua_State *L, int skipped, const char *left, int leftline);
unsigned int sconce_watch(const char *source, int first, int last);
int sconce_reached(lua_State *L, unsigned int tag, int line, int isentry);
void sconce_halted(lua_State *L, lua_Debug *frame);

static int isnewline(const Proto *p, int previous, int pc) {
  if (previous < p->is_vararg || pc <= previous)
    return 1;
  if (p->lineinfo == NULL || (pc == previous + 1 && p->lineinfo[pc] == 0))
    return 0;
  return luaG_getfuncline(p, previous) != luaG_getfuncline(p, pc);
}

/* As a line hook is called, so that the tool can run Lua. */
static void halt(lua_State *L, const Instruction *pc, int line) {
  lua_Hook hook = L->hook;
  if (!isIT(*pc))
    L->top.p = L->ci->top.p;
  L->hook = sconce_halted;
  luaD_hook(L, LUA_HOOKLINE, line, 0, 0);
  L->hook = hook;
}

/* Before the instruction at `pc`. Says whether to call it before the next one too. */
int sconce_attend(lua_State *L, const Instruction *pc) {
  CallInfo *ci = L->ci;
  Proto *p = ci_func(ci)->p;
  int flag = G(L)->sconce.interrupted, now = (int)(pc - p->code), previous = pcRel(ci->u.l.savedpc, p);
  unsigned int round = (unsigned int)flag >> SCONCE_ROUNDSHIFT;
  ci->u.l.savedpc = pc + 1;
  /* The time before a function's first instruction was its caller's. */
  if (flag & SCONCE_SAMPLE)
    sconce_sample(L, now <= p->is_vararg, NULL, 0);
  if (round == 0)
    return 0;
  if (p->traces.round != round) {
    p->traces.round = round;
    p->traces.tag = p->source == NULL ? 0 : sconce_watch(getstr(p->source), p->linedefined, p->lastlinedefined);
  }
  if (p->traces.tag == 0)
    return 0;
  if (isnewline(p, previous, now) && sconce_reached(L, p->traces.tag, luaG_getfuncline(p, now), previous < p->is_vararg))
    halt(L, pc, luaG_getfuncline(p, now));
  return 1;
}

/* A function with no loop and no call is seen only as it returns. */
void sconce_returned(lua_State *L, const Proto *p) {
  if (G(L)->sconce.interrupted & SCONCE_SAMPLE && p->source != NULL)
    sconce_sample(L, 0, getstr(p->source), p->linedefined);
}

/* The coroutine that a thread has resumed and is waiting for, if there is one. */
lua_State *sconce_resumed(lua_State *L) {
  const TValue *function = s2v(L->ci->func.p), *thread = s2v(L->ci->func.p + 1);
  if (L->ci == &L->base_ci || isLua(L->ci))
    return NULL;
  if (ttisCclosure(function))
    thread = &clCvalue(function)->upvalue[0];
  else if (L->ci->func.p + 1 >= L->top.p)
    return NULL;
  return ttisthread(thread) && thvalue(thread) != L && thvalue(thread)->ci != &thvalue(thread)->base_ci
             ? thvalue(thread)
             : NULL;
}

lua_State *sconce_mainthread(lua_State *L) {
  return G(L)->mainthread;
}

int sconce_countcalls(const lua_State *L) {
  const CallInfo *ci;
  int count = 0;
  for (ci = L->ci; ci != &L->base_ci; ci = ci->previous)
    count++;
  return count;
}

/* Whether an upvalue of the function on top of the stack is a spare, or has been let go. */
int sconce_upvaluekind(lua_State *L, int index) {
  const LClosure *closure = clLvalue(s2v(L->top.p - 1));
  return closure->upvals[index] == G(L)->sconce.lost ? 2 : closure->p->upvalues[index].spare != 0;
}
