/* What code that is compiled to be reloaded notes as it runs. No script can see any of it.
**
** A table's *lineage* says what made it: the number of its constructor, then that of each function that set it up. One
** with no such function is just the constructor's number, which is in the instruction. The table `lineages` numbers the
** rest: it maps a lineage and a stamp, as one integer, to the longer lineage, and the negative of that back to them. */

#define LUA_CORE
#include "lprefix.h"

#include "lua.h"

#include "ldebug.h"
#include "lfunc.h"
#include "lgc.h"
#include "lobject.h"
#include "lopcodes.h"
#include "lstate.h"
#include "ltable.h"

#define MAXLINEAGES 100000

/* In a heap that is larger than this, a spare upvalue keeps nothing alive. */
#define SPAREROOM (64 << 20)

static lua_Integer getnumber(Table *table, lua_Integer key) {
  const TValue *value = luaH_getint(table, key);
  return ttisinteger(value) ? ivalue(value) : 0;
}

static void setnumber(lua_State *L, Table *table, lua_Integer key, lua_Integer number) {
  TValue value;
  setivalue(&value, number);
  luaH_setint(L, table, key, &value);
}

/* The lineage with the stamp added, unless it has that already. */
unsigned int sconce_descend(lua_State *L, unsigned int lineage, unsigned int stamp) {
  Table *known = G(L)->sconce.lineages;
  lua_Integer step = (lua_Integer)lineage << 32 | stamp, longer = getnumber(known, step), earlier = lineage, count;
  if (longer != 0)
    return (unsigned int)longer;
  while (earlier > MAXARG_Ax && (unsigned int)getnumber(known, -earlier) != stamp)
    earlier = getnumber(known, -earlier) >> 32;
  count = getnumber(known, 0);
  if (count == MAXLINEAGES)
    return lineage;
  longer = earlier > MAXARG_Ax ? lineage : MAXARG_Ax + 1 + count;
  setnumber(L, known, 0, count + 1);
  if (longer != lineage)
    setnumber(L, known, -longer, step);
  setnumber(L, known, step, longer);
  return (unsigned int)longer;
}

static void stamp(lua_State *L, const Proto *p, const TValue *subject) {
  if (ttistable(subject))
    hvalue(subject)->lineage = sconce_descend(L, hvalue(subject)->lineage, p->traces.stamp);
}

static int isblankobject(const TValue *value) {
  return ttistable(value) && isdummy(hvalue(value)) && hvalue(value)->alimit == 0 && hvalue(value)->metatable != NULL;
}

void sconce_entered(lua_State *L, StkId func) {
  const Proto *p = clLvalue(s2v(func))->p;
  if (p->traces.role == SCONCE_FILE) {
    G(L)->sconce.loading++;
    G(L)->sconce.mark |= SCONCE_RANLOADING;
  } else if (func + 1 < L->top.p && p->traces.role != SCONCE_RETURNSOBJECT) {
    if (p->traces.role == SCONCE_INITIALISES || isblankobject(s2v(func + 1)))
      stamp(L, p, s2v(func + 1));
  }
}

/* A name's second local is listed as "name#2". */
static void listlocal(lua_State *L, Table *locals, TString *name, UpVal *cell) {
  TValue value;
  int count = 1;
  setsvalue2s(L, L->top.p, name);
  L->top.p++;
  while (!isempty(luaH_get(locals, s2v(L->top.p - 1)))) {
    L->top.p--;
    luaO_pushfstring(L, "%s#%d", getstr(name), ++count);
  }
  setgcovalue(L, &value, obj2gco(cell));
  luaH_set(L, locals, s2v(L->top.p - 1), &value);
  luaC_barrierback(L, obj2gco(locals), s2v(L->top.p - 1));
  luaC_barrierback(L, obj2gco(locals), &value);
  L->top.p--;
}

/* Lists a file's locals, as cells by name, or stamps the object that a function returns. */
void sconce_leaving(lua_State *L) {
  LClosure *closure = ci_func(L->ci);
  const Proto *p = closure->p;
  StkId base = L->ci->func.p + 1, local = base;
  Table *locals = NULL;
  int i, pc = pcRel(L->ci->u.l.savedpc, p);
  if (p->traces.role == SCONCE_FILE) {
    if (--G(L)->sconce.loading <= 0)
      G(L)->sconce.loading = 0, G(L)->sconce.mark &= ~SCONCE_RANLOADING;
    locals = luaH_new(L);
    sethvalue(L, closure->upvals[1]->v.p, locals);
    luaC_objbarrier(L, closure->upvals[1], locals);
    listlocal(L, locals, p->upvalues[0].name, closure->upvals[0]);
  }
  /* Only the locals of the outermost block last to the end of the code. */
  for (i = 0; i < p->sizelocvars && p->locvars[i].startpc <= pc; i++) {
    if (p->locvars[i].endpc < p->sizecode)
      continue;
    if (locals != NULL)
      listlocal(L, locals, p->locvars[i].varname, luaF_findupval(L, local));
    else if (local == base + p->traces.subject)
      stamp(L, p, s2v(local));
    local++;
  }
}

/* How many upvalues the function would have in a shipped game. */
int sconce_countused(const Proto *p) {
  int i, count = p->sizeupvalues - (p->inherited > 0 || p->traces.role == SCONCE_FILE);
  for (i = 0; i < p->inherited; i++)
    count -= p->upvalues[i].spare;
  return count;
}

/* As a collection starts. Spares must never be why memory runs out, or why `collectgarbage` leaves something behind. */
void sconce_weighspares(global_State *g) {
  SconceState *state = &g->sconce;
  state->sparesareweak =
      state->lost != NULL && !state->holdsspares && (state->isfullcollection || gettotalbytes(g) > SPAREROOM);
}

/* Once all else is marked: keeps each spare whose value is plain or alive anyway, and lets the others go. */
void sconce_settlespares(global_State *g, void (*mark)(global_State *, GCObject *)) {
  GCObject *o;
  int i;
  for (o = g->sconce.sparesareweak ? g->allgc : NULL; o != NULL; o = o->next) {
    for (i = 0; o->tt == LUA_VLCL && !iswhite(o) && i < gco2lcl(o)->nupvalues; i++) {
      UpVal *cell = gco2lcl(o)->upvals[i];
      if (cell == NULL || !iswhite(cell))
        continue;
      if (iscollectable(cell->v.p) && !ttisstring(cell->v.p) && iswhite(gcvalue(cell->v.p)))
        gco2lcl(o)->upvals[i] = g->sconce.lost;
      else
        mark(g, obj2gco(cell));
    }
  }
  g->sconce.sparesareweak = 0;
}
