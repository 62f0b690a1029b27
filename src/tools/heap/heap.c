/* Replaces objects throughout the heap, through Lua's private structures. mod.rs describes each call. */

#define LUA_CORE
#include "lprefix.h"

#include "lua.h"

#include "heap.h"
#include "ldebug.h"
#include "lgc.h"
#include "lobject.h"
#include "lstate.h"
#include "ltable.h"

#define argument(L, n) s2v((L)->ci->func.p + (n))

#define foreachluaframe(thread, ci) \
  for (ci = (thread)->ci; ci != &(thread)->base_ci; ci = ci->previous) \
    if (isLua(ci))

/* What a table whose keys are addresses has for an object, or NULL. */
static GCObject *lookup(Table *map, void *address) {
  TValue key;
  const TValue *found;
  setpvalue(&key, address);
  found = luaH_get(map, &key);
  return iscollectable(found) ? gcvalue(found) : NULL;
}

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

void sconce_heap_forward(lua_State *L, Table *successors) {
  Forwarding f = {L, successors};
  GCObject *o;
  foreachobject(L, allgc, o) forwardobject(&f, o);
  foreachobject(L, finobj, o) forwardobject(&f, o);
  foreachobject(L, tobefnz, o) forwardobject(&f, o);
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
  sconce_heap_forward(L, hvalue(argument(L, 2)));
  return 0;
}

int sconce_heap_hasrun(lua_State *L) {
  lua_pushboolean(L, !ttisLclosure(argument(L, 1)) || clLvalue(argument(L, 1))->p->traces.ran != 0);
  return 1;
}
