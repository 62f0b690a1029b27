/* Reads and changes any object in a heap that is standing still. objects.rs, code.rs and threads.rs describe each call,
** and check its arguments. No collection runs meanwhile and no allocation is refused, so nothing here raises an error or
** needs to anchor what it makes.
**
** A prototype is never a table key, so its `hash` is free to hold its serial number. */

#define LUA_CORE
#include "lprefix.h"

#include <stdint.h>
#include <string.h>

#include "lua.h"

#include "heap.h"
#include "ldebug.h"
#include "ldo.h"
#include "lfunc.h"
#include "lgc.h"
#include "lobject.h"
#include "lopcodes.h"
#include "lstate.h"
#include "lstring.h"
#include "ltable.h"
#include "lundump.h"

/* objects.rs has the same numbers and layout. */
enum { NIL, BOOLEAN, INTEGER, FLOAT, POINTER, CFUNCTION, STRING, TABLE, CLOSURE, CCLOSURE, USERDATA, THREAD, CELL, CODE };

typedef struct Raw {
  uint64_t bits;
  int kind;
} Raw;

typedef void (*Visit)(void *context, Raw first, Raw second);

#define objectof(raw) ((GCObject *)(uintptr_t)(raw).bits)
#define protoof(raw) gco2p(objectof(raw))
#define iscall(i) (GET_OPCODE(i) == OP_CALL || GET_OPCODE(i) == OP_TAILCALL)

static const Raw nil = {0, NIL};

static Raw rawobject(const void *object) {
  Raw raw = {(uintptr_t)object, STRING};
  switch (object == NULL ? LUA_VNIL : ((const GCObject *)object)->tt) {
    case LUA_VNIL: return nil;
    case LUA_VTABLE: raw.kind = TABLE; break;
    case LUA_VLCL: raw.kind = CLOSURE; break;
    case LUA_VCCL: raw.kind = CCLOSURE; break;
    case LUA_VUSERDATA: raw.kind = USERDATA; break;
    case LUA_VTHREAD: raw.kind = THREAD; break;
    case LUA_VUPVAL: raw.kind = CELL; break;
    case LUA_VPROTO: raw.kind = CODE; break;
  }
  return raw;
}

static Raw rawvalue(const TValue *value) {
  if (iscollectable(value))
    return rawobject(gcvalue(value));
  if (ttisnumber(value))
    return (Raw){(uint64_t)val_(value).i, ttisinteger(value) ? INTEGER : FLOAT};
  if (ttislcf(value))
    return (Raw){(uintptr_t)fvalue(value), CFUNCTION};
  if (ttislightuserdata(value))
    return (Raw){(uintptr_t)pvalue(value), POINTER};
  return ttisboolean(value) ? (Raw){ttistrue(value), BOOLEAN} : nil;
}

static TValue valueof(lua_State *L, Raw raw) {
  TValue value;
  val_(&value).i = (lua_Integer)raw.bits;
  switch (raw.kind) {
    case NIL: setnilvalue(&value); break;
    case BOOLEAN: settt_(&value, raw.bits ? LUA_VTRUE : LUA_VFALSE); break;
    case INTEGER: settt_(&value, LUA_VNUMINT); break;
    case FLOAT: settt_(&value, LUA_VNUMFLT); break;
    case POINTER: setpvalue(&value, (void *)(uintptr_t)raw.bits); break;
    case CFUNCTION: setfvalue(&value, (lua_CFunction)(uintptr_t)raw.bits); break;
    default: setgcovalue(L, &value, objectof(raw));
  }
  return value;
}

void sconce_raw_push(lua_State *L, Raw raw) {
  TValue value = valueof(L, raw);
  setobj2s(L, L->top.p, &value);
  L->top.p++;
}

Raw sconce_raw_pop(lua_State *L) {
  return rawvalue(s2v(--L->top.p));
}

/* `pace` keeps the collector's state and the size of heap at which it takes its next step, which a stop would lose. */
void sconce_raw_stop(lua_State *L, int64_t pace[2]) {
  pace[0] = G(L)->gcstp;
  pace[1] = G(L)->totalbytes;
  G(L)->gcstp |= GCSTPGC;
  G(L)->gcstopem = 1;
}

void sconce_raw_go(lua_State *L, const int64_t pace[2]) {
  G(L)->gcstp = cast_byte(pace[0]);
  G(L)->gcstopem = 0;
  luaE_setdebt(G(L), (l_mem)gettotalbytes(G(L)) - (l_mem)pace[1]);
}

void sconce_raw_endloading(lua_State *L) {
  G(L)->sconce.loading = 0;
  G(L)->sconce.mark &= ~SCONCE_RANLOADING;
}

void sconce_raw_beginplay(lua_State *L) {
  G(L)->sconce.mark |= SCONCE_RANPLAYING;
}

void sconce_raw_holdspares(lua_State *L, int holds) {
  G(L)->sconce.holdsspares = holds;
}

Raw sconce_raw_registry(lua_State *L) {
  return rawvalue(&G(L)->l_registry);
}

/* Leaves out the closures that have been outgrown, and Rust's own thread. */
void sconce_raw_all(lua_State *L, unsigned int kinds, Visit visit, void *context) {
  GCObject *o, *const lists[] = {G(L)->allgc, G(L)->finobj};
  for (int list = 0; list < 2; list++) {
    for (o = lists[list]; o != NULL; o = o->next) {
      Raw raw = rawobject(o);
      if ((kinds >> raw.kind & 1) && !isdead(G(L), o) && !(raw.kind == CLOSURE && gco2lcl(o)->p == NULL) &&
          !(raw.kind == THREAD && (gco2th(o) == G(L)->sconce.references || gco2th(o) == G(L)->mainthread)))
        visit(context, raw, nil);
    }
  }
}

/* Strings and userdata */

Raw sconce_raw_newstring(lua_State *L, const char *bytes, size_t length) {
  return rawobject(luaS_newlstr(L, bytes, length));
}

Raw sconce_raw_newuserdata(lua_State *L, const char *bytes, size_t length) {
  Udata *userdata = luaS_newudata(L, length, 0);
  memcpy(getudatamem(userdata), bytes, length);
  return rawobject(userdata);
}

char *sconce_raw_bytes(Raw raw, size_t *length) {
  *length = raw.kind == STRING ? tsslen(gco2ts(objectof(raw))) : gco2u(objectof(raw))->len;
  return raw.kind == STRING ? getstr(gco2ts(objectof(raw))) : getudatamem(gco2u(objectof(raw)));
}

/* Tables */

Raw sconce_raw_newtable(lua_State *L, unsigned int entries, unsigned int fields) {
  Table *table = luaH_new(L);
  luaH_resize(L, table, entries, fields);
  return rawobject(table);
}

Raw sconce_raw_get(lua_State *L, Raw table, Raw key) {
  TValue value = valueof(L, key);
  return rawvalue(luaH_get(gco2t(objectof(table)), &value));
}

void sconce_raw_set(lua_State *L, Raw table, Raw key, Raw value) {
  sconce_raw_push(L, table);
  sconce_raw_push(L, key);
  sconce_raw_push(L, value);
  lua_rawset(L, -3);
  L->top.p--;
}

void sconce_raw_pairs(lua_State *L, Raw raw, Visit visit, void *context) {
  Table *table = gco2t(objectof(raw));
  unsigned int i, count;
  for (i = 0, count = luaH_realasize(table); i < count; i++)
    if (!isempty(&table->array[i]))
      visit(context, (Raw){i + 1, INTEGER}, rawvalue(&table->array[i]));
  for (i = 0, count = allocsizenode(table); i < count; i++) {
    TValue key;
    if (isempty(gval(gnode(table, i))))
      continue;
    getnodekey(L, &key, gnode(table, i));
    visit(context, rawvalue(&key), rawvalue(gval(gnode(table, i))));
  }
}

Raw sconce_raw_metatable(lua_State *L, Raw raw) {
  if (raw.kind == TABLE || raw.kind == USERDATA)
    return rawobject(raw.kind == TABLE ? gco2t(objectof(raw))->metatable : gco2u(objectof(raw))->metatable);
  return rawobject(raw.kind == STRING ? G(L)->mt[LUA_TSTRING] : NULL);
}

void sconce_raw_setmetatable(lua_State *L, Raw raw, Raw metatable) {
  sconce_raw_push(L, raw);
  sconce_raw_push(L, metatable);
  lua_setmetatable(L, -2);
  L->top.p--;
}

unsigned int *sconce_raw_lineage(Raw table) {
  return &gco2t(objectof(table))->lineage;
}

/* Gives the last stamp of a lineage, and takes it off. A constructor's number is the last that it gives. */
unsigned int sconce_raw_ascend(lua_State *L, unsigned int *lineage, int *isfirst) {
  lua_Integer step = *lineage;
  *isfirst = step <= MAXARG_Ax;
  if (!*isfirst)
    step = ivalue(luaH_getint(G(L)->sconce.lineages, -step));
  *lineage = (unsigned int)(step >> 32);
  return (unsigned int)step;
}

/* The parts of a cell, a closure, a userdata or a thread */

int sconce_raw_countparts(Raw raw) {
  GCObject *o = objectof(raw);
  switch (raw.kind) {
    case CELL: return 1;
    case CLOSURE: return gco2lcl(o)->nupvalues;
    case CCLOSURE: return gco2ccl(o)->nupvalues;
    case USERDATA: return gco2u(o)->nuvalue;
    case THREAD: return cast_int(gco2th(o)->top.p - gco2th(o)->stack.p);
    case CODE: return gco2p(o)->sizep;
    default: return 0;
  }
}

static TValue *partof(Raw raw, int index) {
  GCObject *o = objectof(raw);
  switch (raw.kind) {
    case CELL: return gco2upv(o)->v.p;
    case CCLOSURE: return &gco2ccl(o)->upvalue[index];
    case USERDATA: return &gco2u(o)->uv[index].uv;
    default: return s2v(gco2th(o)->stack.p + index);
  }
}

Raw sconce_raw_part(lua_State *L, Raw raw, int index) {
  if (raw.kind == CLOSURE) {
    UpVal *cell = gco2lcl(objectof(raw))->upvals[index];
    return cell == G(L)->sconce.lost ? nil : rawobject(cell);
  }
  return raw.kind == CODE ? rawobject(protoof(raw)->p[index]) : rawvalue(partof(raw, index));
}

void sconce_raw_setpart(lua_State *L, Raw raw, int index, Raw part) {
  TValue value = valueof(L, part);
  if (raw.kind == CLOSURE) {
    UpVal *cell = part.kind == CELL ? gco2upv(objectof(part)) : G(L)->sconce.lost;
    gco2lcl(objectof(raw))->upvals[index] = cell;
    luaC_objbarrier(L, objectof(raw), cell);
    return;
  }
  setobj(L, partof(raw, index), &value);
  if (raw.kind != THREAD)
    luaC_barrier(L, objectof(raw), &value);
}

Raw sconce_raw_newcell(lua_State *L) {
  GCObject *o = luaC_newobj(L, LUA_VUPVAL, sizeof(UpVal));
  gco2upv(o)->v.p = &gco2upv(o)->u.value;
  setnilvalue(gco2upv(o)->v.p);
  return rawobject(o);
}

Raw sconce_raw_cfunction(Raw closure) {
  return (Raw){(uintptr_t)gco2ccl(objectof(closure))->f, CFUNCTION};
}

Raw sconce_raw_newcclosure(lua_State *L, Raw function) {
  lua_pushnil(L);
  lua_pushcclosure(L, (lua_CFunction)(uintptr_t)function.bits, 1);
  return sconce_raw_pop(L);
}

/* Code */

/* code.rs has the same layout. */
typedef struct About {
  unsigned int serial;
  int ran, upvalues, parameters, isvararg, registers;
} About;

/* The one function here that is called while the heap is not still. */
void sconce_raw_setreloadable(lua_State *L, int reloadable) {
  SconceState *state = &G(L)->sconce;
  if (state->lost == NULL && reloadable) {
    Raw lost;
    lua_newtable(L);
    state->lineages = hvalue(s2v(L->top.p - 1));
    lua_rawsetp(L, LUA_REGISTRYINDEX, &state->lineages);
    sconce_raw_push(L, lost = sconce_raw_newcell(L));
    lua_rawsetp(L, LUA_REGISTRYINDEX, &state->lost);
    state->lost = gco2upv(objectof(lost));
  }
  state->reloadable = reloadable;
}

Raw sconce_raw_code(Raw closure) {
  return rawobject(gco2lcl(objectof(closure))->p);
}

About sconce_raw_about(Raw code) {
  const Proto *p = protoof(code);
  return (About){p->hash, p->traces.ran, p->sizeupvalues, p->numparams, p->is_vararg, p->maxstacksize};
}

void sconce_raw_markran(Raw code, int ran) {
  protoof(code)->traces.ran |= cast_byte(ran);
}

Raw sconce_raw_upvalue(Raw code, int index, int *spare) {
  *spare = protoof(code)->upvalues[index].spare;
  return rawobject(protoof(code)->upvalues[index].name);
}

void sconce_raw_label(Raw code, unsigned int serial, SconceTraces traces, const unsigned int *tables, size_t count) {
  Proto *p = protoof(code);
  Instruction *i;
  p->hash = serial;
  p->traces = traces;
  for (i = p->code; i < p->code + p->sizecode; i++) {
    OpCode op = GET_OPCODE(*i);
    if (op == OP_NEWTABLE && count > 0) {
      if (!TESTARG_k(*i) && *tables <= MAXARG_Ax)
        SETARG_Ax(i[1], *tables);
      tables++, count--;
    } else if (traces.role == SCONCE_RETURNSOBJECT && op >= OP_TAILCALL && op <= OP_RETURN1) {
      /* Only the returns that close upvalues have the hook. */
      SET_OPCODE(*i, op == OP_TAILCALL ? op : OP_RETURN);
      SETARG_k(*i, 1);
    }
  }
}

/* Gives each call's place, and its register with the count of results that it wants. */
void sconce_raw_calls(Raw code, Visit visit, void *context) {
  const Proto *p = protoof(code);
  for (int pc = 0; pc < p->sizecode; pc++) {
    Instruction i = p->code[pc];
    uint64_t results = GET_OPCODE(i) == OP_CALL ? GETARG_C(i) : 0;
    if (iscall(i))
      visit(context, (Raw){pc, INTEGER}, (Raw){results << 8 | GETARG_A(i), INTEGER});
  }
}

void sconce_raw_locals(Raw code, int pc, Visit visit, void *context) {
  const Proto *p = protoof(code);
  for (int i = 0; i < p->sizelocvars && p->locvars[i].startpc <= pc; i++)
    if (pc < p->locvars[i].endpc)
      visit(context, rawobject(p->locvars[i].varname), (Raw){i, INTEGER});
}

int sconce_raw_sameinstructions(Raw one, Raw other) {
  const Proto *a = protoof(one), *b = protoof(other);
  int pc = 0;
  while (pc < a->sizecode && a->sizecode == b->sizecode && a->code[pc] == b->code[pc])
    pc++;
  return pc == a->sizecode && a->maxstacksize == b->maxstacksize && a->numparams == b->numparams;
}

void sconce_raw_dump(lua_State *L, Raw code, lua_Writer writer, void *context) {
  luaU_dump(L, protoof(code), writer, context, 0);
}

static LClosure *newclosure(lua_State *L, Proto *p, int room) {
  LClosure *closure = luaF_newLclosure(L, room);
  closure->p = p;
  closure->nupvalues = cast_byte(p->sizeupvalues);
  for (int i = 0; i < p->sizeupvalues; i++)
    closure->upvals[i] = G(L)->sconce.lost;
  return closure;
}

Raw sconce_raw_newclosure(lua_State *L, Raw code) {
  return rawobject(newclosure(L, protoof(code), protoof(code)->sizeupvalues));
}

/* Lua relies on `nupvalues` being its function's, so the two change together. `room` is what it was made with. */
int sconce_raw_recode(lua_State *L, Raw raw, Raw code, const Raw *cells) {
  LClosure *closure = gco2lcl(objectof(raw)), *target = closure;
  Proto *p = protoof(code);
  if (closure->room < p->sizeupvalues) {
    target = newclosure(L, p, p->sizeupvalues);
    target->hash = closure->hash;
    closure->p = (Proto *)target;
  }
  target->p = p;
  target->nupvalues = cast_byte(p->sizeupvalues);
  luaC_objbarrier(L, target, p);
  for (int i = 0; i < p->sizeupvalues; i++)
    sconce_raw_setpart(L, rawobject(target), i, cells[i]);
  return target != closure;
}

void sconce_raw_forward(lua_State *L, const Raw *outgrown, size_t count) {
  sconce_heap_forward(L, NULL);
  for (size_t i = 0; i < count; i++)
    gco2lcl(objectof(outgrown[i]))->p = NULL;
}

/* Threads */

/* threads.rs has the same layout. Places on the stack count from its start. */
typedef struct Frame {
  int func, top;
  int pc; /* of the instruction that is under way, or -1 in a C function */
  int extraarguments, results, status;
  int callee; /* of a `pcall`, or else whatever Lua keeps in its place */
  int handler;
  lua_KFunction continuation;
  lua_KContext context;
} Frame;

/* Gives the innermost calls of reloadable code that led to the engine's, as far out as a file's. Each is a serial number,
** and the place of an instruction or, if `counted`, how many calls come before that. */
int sconce_raw_callers(lua_State *L, unsigned int (*callers)[2], int most, int counted) {
  int count = 0, looked = 0;
  for (CallInfo *ci = G(L)->sconce.caller->ci; ci != NULL && count < most && looked++ < 4 * most; ci = ci->previous) {
    const Proto *p = isLua(ci) ? ci_func(ci)->p : NULL;
    int pc, before = 0;
    if (p == NULL || p->hash == 0)
      continue;
    for (pc = counted ? pcRel(ci->u.l.savedpc, p) : 0; pc > 0; pc--)
      before += iscall(p->code[pc - 1]);
    callers[count][0] = p->hash;
    callers[count++][1] = counted ? before : pcRel(ci->u.l.savedpc, p);
    if (p->traces.role == SCONCE_FILE)
      break;
  }
  return count;
}

Raw sconce_raw_newthread(lua_State *L) {
  lua_newthread(L);
  return sconce_raw_pop(L);
}

/* Gives the count of calls, and with `frames` fills them in, the outermost first. */
int sconce_raw_frames(Raw raw, Frame *frames, int *status, int *handler, int *mustclose) {
  lua_State *thread = gco2th(objectof(raw));
  const int slot = sizeof(StackValue);
  int count = 0;
  *status = thread->status;
  *handler = cast_int(thread->errfunc / slot);
  *mustclose = thread->tbclist.p != thread->stack.p;
  for (CallInfo *ci = &thread->base_ci; ci != thread->ci; count++) {
    Frame frame = {0};
    ci = ci->next;
    frame.func = cast_int(ci->func.p - thread->stack.p);
    frame.top = cast_int(ci->top.p - thread->stack.p);
    frame.results = ci->nresults;
    frame.status = ci->callstatus;
    frame.pc = isLua(ci) ? pcRel(ci->u.l.savedpc, ci_func(ci)->p) : -1;
    if (isLua(ci)) {
      frame.extraarguments = ci_func(ci)->p->is_vararg ? ci->u.l.nextraargs : 0;
      frame.callee = ci->u2.nres;
    } else {
      frame.callee = ci->callstatus & CIST_YPCALL ? ci->u2.funcidx / slot : 0;
      frame.handler = ci->callstatus & CIST_YPCALL ? cast_int(ci->u.c.old_errfunc / slot) : 0;
      frame.continuation = ci->u.c.k;
      frame.context = ci->u.c.k != NULL ? ci->u.c.ctx : 0;
    }
    if (frames != NULL)
      frames[count] = frame;
  }
  return count;
}

/* Gives each open cell with its place, the highest first. */
void sconce_raw_opencells(Raw raw, Visit visit, void *context) {
  lua_State *thread = gco2th(objectof(raw));
  for (UpVal *cell = thread->openupval; cell != NULL; cell = cell->u.open.next)
    visit(context, rawobject(cell), (Raw){uplevel(cell) - thread->stack.p, INTEGER});
}

/* Replaces a thread's stack and calls, and closes its cells. */
void sconce_raw_rewrite(lua_State *L, Raw raw, const Raw *stack, int height, const Frame *frames, int count, int handler) {
  lua_State *thread = gco2th(objectof(raw));
  const int slot = sizeof(StackValue);
  int i, needed = height;
  luaF_closeupval(thread, thread->stack.p);
  for (i = 0; i < count; i++)
    needed = frames[i].top > needed ? frames[i].top : needed;
  if (needed + LUA_MINSTACK > stacksize(thread))
    luaD_reallocstack(thread, needed + LUA_MINSTACK, 0);
  for (i = 0; i < stacksize(thread); i++) {
    TValue value = valueof(L, i < height ? stack[i] : nil);
    setobj2s(L, thread->stack.p + i, &value);
  }
  thread->top.p = thread->stack.p + height;
  thread->errfunc = (ptrdiff_t)handler * slot;
  thread->status = count > 0 ? LUA_YIELD : LUA_OK;
  thread->ci = &thread->base_ci;
  for (i = 0; i < count; i++) {
    const Frame *frame = &frames[i];
    CallInfo *ci = thread->ci = thread->ci->next != NULL ? thread->ci->next : luaE_extendCI(thread, 1);
    ci->func.p = thread->stack.p + frame->func;
    ci->top.p = thread->stack.p + frame->top;
    ci->nresults = (short)frame->results;
    ci->callstatus = (unsigned short)frame->status;
    if (frame->pc >= 0) {
      ci->u.l.savedpc = ci_func(ci)->p->code + frame->pc + 1;
      ci->u.l.trap = 0;
      ci->u.l.nextraargs = frame->extraarguments;
      ci->u2.nres = frame->callee;
    } else {
      ci->u2.funcidx = frame->callee * slot;
      ci->u.c.old_errfunc = (ptrdiff_t)frame->handler * slot;
      ci->u.c.k = frame->continuation;
      ci->u.c.ctx = frame->context;
    }
  }
}

void sconce_raw_movecall(Raw raw, int depth, int pc) {
  CallInfo *ci = gco2th(objectof(raw))->base_ci.next;
  while (depth-- > 0)
    ci = ci->next;
  ci->u.l.savedpc = ci_func(ci)->p->code + pc + 1;
}

/* Makes a closed cell the variable at a place, which must be above those that the thread has open. */
void sconce_raw_opencell(lua_State *L, Raw raw, int place, Raw closed) {
  lua_State *thread = gco2th(objectof(raw));
  UpVal *cell = gco2upv(objectof(closed));
  if (upisopen(cell))
    return;
  cell->v.p = s2v(thread->stack.p + place);
  cell->u.open.next = thread->openupval;
  cell->u.open.previous = &thread->openupval;
  if (thread->openupval != NULL)
    thread->openupval->u.open.previous = &cell->u.open.next;
  thread->openupval = cell;
  resetbit(cell->marked, BLACKBIT); /* an open cell is never black */
  if (!isintwups(thread)) {
    thread->twups = G(L)->twups;
    G(L)->twups = thread;
  }
}
