/* A part of Lua's debug library, which keeps it to what is the game's own.
**
** The engine's C functions trust their upvalues, its Lua keeps its state in them, and the virtual machine trusts
** the temporaries on a stack. So a script sees the variables of its own functions alone, and only those with names. */

#include "lfunc.h"
#include "lstate.h"

/* Whether this is a Lua function that is not the engine's. frames.rs has the same prefix. */
static int isgames(const TValue *function) {
  static const char engine[] = "=[sconce] ";
  const TString *source = ttisLclosure(function) ? clLvalue(function)->p->source : NULL;
  return source != NULL && strncmp(getstr(source), engine, sizeof(engine) - 1) != 0;
}

static const TValue *argument(lua_State *L, int position) {
  return s2v(L->ci->func.p + position);
}

/* Where the function in an argument keeps what plain Lua would call its nth upvalue, from 1; or 0. See spares.h. */
static int upvalueslot(lua_State *L, int position, int n) {
  const Proto *p = n > 0 && isgames(argument(L, position)) ? clLvalue(argument(L, position))->p : NULL;
  int i;
  for (i = 0; p != NULL && i < p->sizeupvalues; i++)
    if (p->upvalues[i].rank == n)
      return i + 1;
  return 0;
}

/* A number in place of the address, which would differ from run to run. */
static void *upvalueid(lua_State *L, int position, int n) {
  int slot = upvalueslot(L, position, n);
  UpVal *cell = slot > 0 ? clLvalue(argument(L, position))->upvals[slot - 1] : NULL;
  return cell != NULL ? (void *)(size_t)sconce_number(G(L), cell) : NULL;
}

/* A negative `n` is one of `...`. With no frame, Lua gives only a parameter's name. */
static int haslocal(const lua_Debug *frame, int n) {
  const CallInfo *ci = frame != NULL ? frame->i_ci : NULL;
  const Proto *p;
  const char *name;
  if (ci == NULL || !isgames(s2v(ci->func.p)))
    return ci == NULL;
  p = clLvalue(s2v(ci->func.p))->p;
  name = n > 0 ? luaF_getlocalname(p, n, (int)(ci->u.l.savedpc - p->code) - 1) : NULL;
  return n < 0 || name != NULL;
}

/* A loop's own state, such as "(for state)", can be read but not changed. */
static const char *setlocal(lua_State *L, const lua_Debug *frame, int n) {
  const char *name = haslocal(frame, n) && lua_checkstack(L, 1) ? lua_getlocal(L, frame, n) : NULL;
  if (name == NULL)
    return NULL;
  lua_pop(L, 1);
  return n < 0 || name[0] != '(' ? lua_setlocal(L, frame, n) : NULL;
}

/* A hook runs only where the game's code could: in it, or as it calls a C function. */
static int mayhook(const lua_Debug *frame) {
  const CallInfo *ci = frame->i_ci;
  return isgames(s2v((isLua(ci) ? ci : ci->previous)->func.p));
}

static int hidden(lua_State *L) {
  return luaL_error(L, "this function only stands for one of the engine's");
}

/* Some of mlua's C functions trust their arguments. So `getinfo` gives a stand-in for a C function on the stack, unless
** it is one of Lua's own that the game has called. */
static void hidefunction(lua_State *L, const lua_Debug *frame) {
  const TValue *function = s2v(frame->i_ci->func.p);
  const lua_CFunction *known = G(L)->sconce.functions;
  size_t i;
  if (ttisLclosure(function))
    return;
  for (i = 0; ttislcf(function) && i < sizeof(G(L)->sconce.functions) / sizeof(*known); i++)
    if (known[i] == fvalue(function) && mayhook(frame))
      return;
  lua_pushcfunction(L, hidden);
  lua_setfield(L, -2, "func");
}

/* Taking a hook away leaves the one that measures coverage. */
static void sethook(lua_State *L, lua_Hook hook, int mask, int count) {
  if (mask == 0)
    sconce_clearhook(L);
  else
    lua_sethook(L, hook, mask, count);
}

static int setmetatable(lua_State *L, int position) {
  luaL_argcheck(L, lua_type(L, position) != LUA_TUSERDATA, position, "the engine's objects keep their metatables");
  return lua_setmetatable(L, position);
}

#define lua_getupvalue(L, f, n) lua_getupvalue(L, f, upvalueslot(L, f, n))
#define lua_setupvalue(L, f, n) lua_setupvalue(L, f, upvalueslot(L, f, n))
#define lua_upvaluejoin(L, f, n, g, m) lua_upvaluejoin(L, f, upvalueslot(L, f, n), g, upvalueslot(L, g, m))
#define lua_upvalueid upvalueid
#define lua_getlocal(L, frame, n) (haslocal(frame, n) ? lua_getlocal(L, frame, n) : NULL)
#define lua_setlocal setlocal
#define lua_sethook sethook
#define lua_setmetatable setmetatable
/* What the engine keeps beside its objects is not a script's. */
#define lua_getiuservalue(L, position, n) ((void)(n), lua_pushnil(L), LUA_TNONE)
#define lua_setiuservalue(L, position, n) ((void)(n), 0)
