/* Changes the code of live closures, through Lua's private structures. mod.rs describes each call.
**
** A closure changes in place, so whatever holds it runs the new code and its identity stays. Two things can stand in
** the way, and are first put right in ways that no script can see: a closure with too few slots for upvalues is
** replaced throughout the heap by a larger copy, and a call that is part-way through the old code gets its own copy.
**
** Lua relies on `nupvalues` being the `sizeupvalues` of a closure's function, so the two always change together. `room`
** is the number of slots that it was made with.
**
** A prototype is never a table key, so its `hash` is free to hold a tag: the id of its function in the source.
** A walk that allocates keeps its current object on the stack, where an emergency collection cannot free it. */

#define LUA_CORE
#include "lprefix.h"

#include <string.h>

#include "lua.h"

#include "lauxlib.h"
#include "ldebug.h"
#include "lfunc.h"
#include "lgc.h"
#include "lobject.h"
#include "lstate.h"
#include "lstring.h"
#include "ltable.h"
#include "lvm.h"

/* Proto.ran, which every call sets to RAN_IN_PLAY. */
enum { NEVER_RAN, RAN_AT_START, RAN_IN_PLAY };

#define tagof(p) ((p)->hash)
#define argument(L, n) s2v((L)->ci->func.p + (n))

#define foreachobject(L, list, o) \
  for (o = G(L)->list; o != NULL; o = o->next) \
    if (!isdead(G(L), o))

#define foreachluaframe(thread, ci) \
  for (ci = (thread)->ci; ci != &(thread)->base_ci; ci = ci->previous) \
    if (isLua(ci))

static void pushobject(lua_State *L, GCObject *object) {
  setgcovalue(L, s2v(L->top.p), object);
  L->top.p++;
}

static LClosure *closureat(const Table *list, lua_Integer index) {
  return clLvalue(luaH_getint((Table *)list, index));
}

static int iscell(const TValue *value) {
  return ttisLclosure(value) && clLvalue(value)->nupvalues > 0;
}

/* What a table whose keys are addresses has for an object, or NULL. */
static GCObject *lookup(Table *map, void *address) {
  TValue key;
  const TValue *found;
  setpvalue(&key, address);
  found = luaH_get(map, &key);
  return iscollectable(found) ? gcvalue(found) : NULL;
}

static LClosure *pushclosure(lua_State *L, Proto *p, int slots) {
  LClosure *closure = luaF_newLclosure(L, slots);
  lua_assert(p->sizeupvalues <= slots);
  closure->p = p;
  closure->nupvalues = cast_byte(p->sizeupvalues);
  pushobject(L, obj2gco(closure));
  return closure;
}

static void setcell(lua_State *L, LClosure *closure, int slot, UpVal *cell) {
  closure->upvals[slot] = cell;
  if (cell != NULL)
    luaC_objbarrier(L, closure, cell);
}

static LClosure *pushcopy(lua_State *L, LClosure *original, int slots) {
  LClosure *copy = pushclosure(L, original->p, slots);
  int i;
  for (i = 0; i < original->p->sizeupvalues; i++)
    setcell(L, copy, i, original->upvals[i]);
  return copy;
}

static int samename(TString *a, TString *b) {
  return a == b || (a->tt == LUA_VLNGSTR && b->tt == LUA_VLNGSTR && luaS_eqlngstr(a, b));
}

static UpVal *cellnamed(const LClosure *closure, TString *name) {
  int i;
  for (i = 0; i < closure->p->sizeupvalues; i++)
    if (samename(closure->p->upvalues[i].name, name))
      return closure->upvals[i];
  return NULL;
}

/* A scope maps a name to a closure that has an upvalue of that name, or whose only upvalue stands for it. */
static void bindscope(lua_State *L, LClosure *closure, Table *scope) {
  int i;
  for (i = 0; i < closure->p->sizeupvalues; i++) {
    TString *name = closure->p->upvalues[i].name;
    const TValue *entry = luaH_getstr(scope, name);
    if (iscell(entry)) {
      UpVal *cell = cellnamed(clLvalue(entry), name);
      setcell(L, closure, i, cell != NULL ? cell : clLvalue(entry)->upvals[0]);
    }
  }
}

static void tagchildren(Proto *p, Table *tags, lua_Integer *count) {
  int i;
  for (i = 0; i < p->sizep; i++) {
    const TValue *tag = luaH_getint(tags, ++*count);
    tagof(p->p[i]) = ttisinteger(tag) ? (unsigned int)ivalue(tag) : 0;
    tagchildren(p->p[i], tags, count);
  }
}

int sconce_heap_adopt(lua_State *L) {
  LClosure *body = clLvalue(argument(L, 1));
  lua_Integer count = 0;
  /* A main chunk is defined at line 0. The first instruction's line is relative to that. */
  body->p->lineinfo[0] += body->p->linedefined;
  body->p->linedefined = body->p->lastlinedefined = 0;
  tagchildren(body->p, hvalue(argument(L, 2)), &count);
  bindscope(L, body, hvalue(argument(L, 3)));
  if ((lua_Unsigned)count != lua_rawlen(L, 2))
    return luaL_error(L, "the reloader and Lua disagree about the functions in a file");
  return 0;
}

int sconce_heap_tag(lua_State *L) {
  const TValue *value = argument(L, 1);
  lua_pushinteger(L, ttisLclosure(value) ? tagof(clLvalue(value)->p) : 0);
  return 1;
}

int sconce_heap_assign(lua_State *L) {
  lua_settop(L, 2);
  luaL_argexpected(L, iscell(argument(L, 1)), 1, "cell");
  lua_setupvalue(L, 1, 1);
  return 0;
}

/* A model is a closure that is never called. It has the file-level cells, and NULL for an enclosing function's. */
static void addmodel(lua_State *L, Proto *p, const LClosure *parent, Table *scope, int models) {
  LClosure *model = pushclosure(L, p, p->sizeupvalues);
  int i;
  if (parent == NULL)
    bindscope(L, model, scope);
  for (i = 0; parent != NULL && i < p->sizeupvalues; i++)
    setcell(L, model, i, p->upvalues[i].instack ? NULL : parent->upvals[p->upvalues[i].idx]);
  lua_rawseti(L, models, tagof(p));
  for (i = 0; i < p->sizep; i++)
    addmodel(L, p->p[i], model, NULL, models);
}

int sconce_heap_models(lua_State *L) {
  Proto *body = clLvalue(argument(L, 1))->p;
  int i;
  for (i = 0; i < body->sizep; i++) {
    const TValue *scope = luaH_getint(hvalue(argument(L, 2)), tagof(body->p[i]));
    if (ttistable(scope))
      addmodel(L, body->p[i], NULL, hvalue(scope), 3);
  }
  return 0;
}

/* Whether a call that is part-way through one could go on in the other. Lines and inner functions may differ. */
static int samecode(const Proto *a, const Proto *b) {
  int i;
  if (a->sizecode != b->sizecode || a->sizek != b->sizek || a->sizeupvalues != b->sizeupvalues ||
      a->numparams != b->numparams || a->is_vararg != b->is_vararg || a->maxstacksize != b->maxstacksize ||
      memcmp(a->code, b->code, a->sizecode * sizeof(Instruction)) != 0)
    return 0;
  for (i = 0; i < a->sizek; i++)
    if (ttypetag(&a->k[i]) != ttypetag(&b->k[i]) || !luaV_rawequalobj(&a->k[i], &b->k[i]))
      return 0;
  for (i = 0; i < a->sizeupvalues; i++)
    if (!samename(a->upvalues[i].name, b->upvalues[i].name))
      return 0;
  return 1;
}

/* The stack of sconce_heap_plan. */
enum { MODELS = 1, FILECELLS, CLOSURES, REPLACEMENTS, OBSTACLES };

static const TValue *modelof(lua_State *L, const Proto *p) {
  return luaH_getint(hvalue(argument(L, MODELS)), tagof(p));
}

static void planclosure(lua_State *L, LClosure *closure, lua_Integer *count) {
  const TValue *entry = modelof(L, closure->p);
  LClosure *model, *replacement;
  int i, slots;
  if (ttisfalse(entry)) {
    lua_pushboolean(L, 1);
    lua_rawseti(L, OBSTACLES, tagof(closure->p));
  }
  if (!ttisLclosure(entry) || clLvalue(entry)->p == closure->p)
    return;
  model = clLvalue(entry);
  slots = model->nupvalues > closure->p->sizeupvalues ? model->nupvalues : closure->p->sizeupvalues;
  replacement = pushcopy(L, model, slots);
  for (i = 0; i < model->nupvalues; i++) {
    if (model->upvals[i] == NULL) {
      TString *name = model->p->upvalues[i].name;
      UpVal *cell = cellnamed(closure, name);
      if (cell == NULL || lookup(hvalue(argument(L, FILECELLS)), cell) != NULL) {
        replacement->p = NULL;
        pushobject(L, obj2gco(name));
        lua_rawseti(L, OBSTACLES, tagof(closure->p));
        return;
      }
      setcell(L, replacement, i, cell);
    }
  }
  lua_rawseti(L, REPLACEMENTS, ++*count);
  pushobject(L, obj2gco(closure));
  lua_rawseti(L, CLOSURES, *count);
}

static void planthread(lua_State *L, lua_State *thread) {
  CallInfo *ci;
  foreachluaframe(thread, ci) {
    const Proto *p = ci_func(ci)->p;
    const TValue *model = modelof(L, p);
    if (!ttisLclosure(model))
      continue;
    if (thread->status == LUA_OK) /* the interpreter has its closure in a register */
      luaL_error(L, "cannot reload a function while it runs");
    if (thread->status == LUA_YIELD && !samecode(p, clLvalue(model)->p)) {
      lua_pushinteger(L, luaG_getfuncline(p, pcRel(ci->u.l.savedpc, p)));
      lua_rawseti(L, OBSTACLES, tagof(p));
    }
  }
}

int sconce_heap_plan(lua_State *L) {
  Table *filecells;
  GCObject *o;
  lua_Integer i, count = 0;
  /* From a list of closures that each hold one cell, to a set of the cells' addresses. */
  lua_settop(L, FILECELLS);
  filecells = hvalue(argument(L, FILECELLS));
  lua_newtable(L);
  for (i = luaH_getn(filecells); i > 0; i--) {
    pushobject(L, obj2gco(closureat(filecells, i)));
    lua_rawsetp(L, -2, closureat(filecells, i)->upvals[0]);
  }
  lua_replace(L, FILECELLS);
  while (lua_gettop(L) < OBSTACLES)
    lua_newtable(L);

  foreachobject(L, allgc, o) {
    if (o->tt == LUA_VLCL && gco2lcl(o)->p != NULL && tagof(gco2lcl(o)->p) != 0) {
      pushobject(L, o);
      planclosure(L, gco2lcl(o), &count);
      lua_settop(L, OBSTACLES);
    } else if (o->tt == LUA_VTHREAD) {
      pushobject(L, o);
      planthread(L, gco2th(o));
      lua_settop(L, OBSTACLES);
    } else if (o->tt == LUA_VPROTO && ttisLclosure(modelof(L, gco2p(o)))) {
      Proto *successor = clLvalue(modelof(L, gco2p(o)))->p;
      if (successor->ran < gco2p(o)->ran)
        successor->ran = gco2p(o)->ran;
    }
  }
  return 3;
}

/* Replaces each object that `successors` has by address, or without that table each closure whose `p` has been pointed
** at a larger copy. */
typedef struct Forwarding {
  lua_State *L;
  Table *successors;
} Forwarding;

static void forwardslot(const Forwarding *f, GCObject *owner, Value *slot, int tag) {
  GCObject *successor;
  if (f->successors != NULL)
    successor = tag == ctb(LUA_VTABLE) || tag == ctb(LUA_VLCL) ? lookup(f->successors, slot->gc) : NULL;
  else
    successor = tag == ctb(LUA_VLCL) ? (GCObject *)gco2lcl(slot->gc)->p : NULL;
  if (successor == NULL || ctb(successor->tt) != tag)
    return;
  slot->gc = successor;
  if (owner->tt != LUA_VTHREAD) /* stacks need no barrier */
    luaC_objbarrier(f->L, owner, successor);
}

#define forwardvalue(f, owner, value) forwardslot(f, owner, &val_(value), rawtt(value))

static void forwardobject(const Forwarding *f, GCObject *o) {
  unsigned int i, count;
  StkId slot;
  switch (o->tt) {
    case LUA_VTABLE:
      for (i = 0, count = luaH_realasize(gco2t(o)); i < count; i++)
        forwardvalue(f, o, &gco2t(o)->array[i]);
      for (i = 0, count = allocsizenode(gco2t(o)); i < count; i++) {
        Node *node = gnode(gco2t(o), i);
        forwardvalue(f, o, gval(node));
        if (f->successors == NULL) /* a larger copy of a closure hashes as the original does */
          forwardslot(f, o, &keyval(node), keytt(node));
      }
      break;
    case LUA_VUPVAL:
      forwardvalue(f, o, gco2upv(o)->v.p);
      break;
    case LUA_VCCL:
      for (i = 0; i < gco2ccl(o)->nupvalues; i++)
        forwardvalue(f, o, &gco2ccl(o)->upvalue[i]);
      break;
    case LUA_VUSERDATA:
      for (i = 0; i < gco2u(o)->nuvalue; i++)
        forwardvalue(f, o, &gco2u(o)->uv[i].uv);
      break;
    case LUA_VTHREAD:
      for (slot = gco2th(o)->stack.p; slot != NULL && slot < gco2th(o)->top.p; slot++)
        forwardvalue(f, o, s2v(slot));
      break;
  }
}

/* Allocates nothing. */
static void forward(lua_State *L, Table *successors) {
  Forwarding f = {L, successors};
  GCObject *o;
  foreachobject(L, allgc, o) forwardobject(&f, o);
  foreachobject(L, finobj, o) forwardobject(&f, o);
  foreachobject(L, tobefnz, o) forwardobject(&f, o);
}

static void makeroom(lua_State *L, Table *closures, Table *others, lua_Integer count) {
  lua_Integer i, grown = 0;
  LClosure **outgrown = lua_newuserdatauv(L, (size_t)count * sizeof(LClosure *), 0);
  lua_newtable(L);
  for (i = 1; i <= count; i++) {
    LClosure *closure = closureat(closures, i);
    int needed = closureat(others, i)->p->sizeupvalues;
    if (closure->room < needed) {
      pushcopy(L, closure, needed)->hash = closure->hash;
      outgrown[grown++] = closure;
      lua_rawseti(L, -2, grown);
    }
  }
  for (i = 0; i < grown; i++)
    outgrown[i]->p = (Proto *)closureat(hvalue(s2v(L->top.p - 1)), i + 1);
  if (grown > 0)
    forward(L, NULL);
  for (i = 0; i < grown; i++)
    outgrown[i]->p = NULL;
  lua_pop(L, 2);
}

/* Pushes a list of all coroutines, and a map from each closure that one of them is in to itself. */
static void findcalls(lua_State *L) {
  GCObject *o;
  CallInfo *ci;
  lua_Integer count = 0;
  lua_newtable(L);
  lua_newtable(L);
  foreachobject(L, allgc, o) {
    if (o->tt != LUA_VTHREAD)
      continue;
    pushobject(L, o);
    foreachluaframe(gco2th(o), ci) {
      pushobject(L, obj2gco(ci_func(ci)));
      lua_rawsetp(L, -3, ci_func(ci));
    }
    lua_rawseti(L, -3, ++count);
  }
}

static void sparecalls(lua_State *L, lua_State *thread, int successors) {
  CallInfo *ci;
  foreachluaframe(thread, ci) {
    lua_pushnil(L);
    lua_rawsetp(L, successors, ci_func(ci));
  }
}

int sconce_heap_redirect(lua_State *L) {
  GCObject *o;
  lua_settop(L, 1);
  lua_newtable(L);
  for (lua_Integer i = (lua_Integer)lua_rawlen(L, 1); i > 0; i -= 2) {
    lua_rawgeti(L, 1, i - 1);
    lua_rawgeti(L, 1, i);
    lua_rawsetp(L, 2, lua_topointer(L, -2));
    lua_pop(L, 1);
  }
  /* A call cannot change its closure part-way. */
  sparecalls(L, G(L)->mainthread, 2);
  foreachobject(L, allgc, o) {
    if (o->tt == LUA_VTHREAD)
      sparecalls(L, gco2th(o), 2);
  }
  forward(L, hvalue(argument(L, 2)));
  return 0;
}

/* Either copies the closure of each call that cannot go on in its partner's code, or moves those that can. */
static void settlecalls(lua_State *L, Table *threads, Table *partners, int move) {
  lua_Integer i;
  CallInfo *ci;
  for (i = luaH_getn(threads); i > 0; i--) {
    foreachluaframe(thvalue(luaH_getint(threads, i)), ci) {
      LClosure *closure = ci_func(ci);
      GCObject *partner = lookup(partners, closure);
      if (partner != NULL && move) {
        ci->u.l.savedpc = gco2lcl(partner)->p->code + (ci->u.l.savedpc - closure->p->code);
      } else if (partner != NULL && !samecode(closure->p, gco2lcl(partner)->p)) {
        LClosure *copy = pushcopy(L, closure, closure->p->sizeupvalues);
        setclLvalue2s(L, ci->func.p, copy);
        lua_pop(L, 1);
      }
    }
  }
}

static void setcontents(lua_State *L, LClosure *closure, Proto *p, UpVal *const *cells) {
  int i;
  lua_assert(p->sizeupvalues <= closure->room);
  closure->p = p;
  closure->nupvalues = cast_byte(p->sizeupvalues);
  luaC_objbarrier(L, closure, p);
  for (i = 0; i < closure->nupvalues; i++) {
    lua_assert(cells[i] != NULL);
    setcell(L, closure, i, cells[i]);
  }
}

static void swapcontents(lua_State *L, LClosure *a, LClosure *b) {
  Proto *p = a->p;
  UpVal *cells[MAXUPVAL];
  memcpy(cells, a->upvals, a->nupvalues * sizeof(UpVal *));
  setcontents(L, a, b->p, b->upvals);
  setcontents(L, b, p, cells);
}

int sconce_heap_exchange(lua_State *L) {
  Table *closures = hvalue(argument(L, 1)), *others = hvalue(argument(L, 2)), *threads, *partners;
  lua_Integer i, count = (lua_Integer)lua_rawlen(L, 1);
  makeroom(L, closures, others, count);
  findcalls(L);
  threads = hvalue(s2v(L->top.p - 2));
  partners = hvalue(s2v(L->top.p - 1));
  for (i = 1; i <= count; i++) {
    if (lookup(partners, closureat(closures, i)) != NULL) {
      pushobject(L, obj2gco(closureat(others, i)));
      lua_rawsetp(L, -2, closureat(closures, i));
    }
  }
  settlecalls(L, threads, partners, 0);
  /* Nothing allocates from here on, so nothing can fail half-way. */
  settlecalls(L, threads, partners, 1);
  for (i = 1; i <= count; i++)
    swapcontents(L, closureat(closures, i), closureat(others, i));
  return 0;
}

int sconce_heap_discard(lua_State *L) {
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1))
    if (ttisLclosure(s2v(L->top.p - 1)))
      clLvalue(s2v(L->top.p - 1))->p = NULL;
  return 0;
}

/* The amount of memory at which the collector takes its next step. Stopping the collector loses it. */
int sconce_heap_threshold(lua_State *L) {
  lua_pushinteger(L, G(L)->totalbytes);
  return 1;
}

int sconce_heap_setthreshold(lua_State *L) {
  luaE_setdebt(G(L), (l_mem)gettotalbytes(G(L)) - (l_mem)lua_tointeger(L, 1));
  return 0;
}

int sconce_heap_endstart(lua_State *L) {
  GCObject *o;
  foreachobject(L, allgc, o) {
    if (o->tt == LUA_VPROTO && gco2p(o)->ran == RAN_IN_PLAY)
      gco2p(o)->ran = RAN_AT_START;
  }
  return 0;
}

int sconce_heap_ranonlyatstart(lua_State *L) {
  lua_pushboolean(L, clLvalue(argument(L, 1))->p->ran == RAN_AT_START);
  return 1;
}

int sconce_heap_hasrun(lua_State *L) {
  lua_pushboolean(L, !ttisLclosure(argument(L, 1)) || clLvalue(argument(L, 1))->p->ran != NEVER_RAN);
  return 1;
}

int sconce_heap_subclasses(lua_State *L) {
  GCObject *o;
  TString *base;
  lua_Integer count = 0;
  lua_settop(L, 0);
  lua_pushliteral(L, "_base");
  base = tsvalue(s2v(L->top.p - 1));
  lua_newtable(L);
  foreachobject(L, allgc, o) {
    if (o->tt == LUA_VTABLE && ttistable(luaH_getshortstr(gco2t(o), base))) {
      pushobject(L, o);
      lua_rawseti(L, 2, ++count);
    }
  }
  return 1;
}
