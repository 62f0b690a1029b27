/* What Sconce adds to Lua. lua.h includes this file, and patch.rs puts it to use. */

#ifndef sconce_h
#define sconce_h

#include <math.h>
#include <stdlib.h>
#include <time.h>

/* The same string hashes and sort pivots on every run. */
#define luai_makeseed(L) 0u
#define l_randomizePivot() 0u

/* Why Lua raised an error, where the engine has more to say. vm/mod.rs has the same numbers. */
enum { SCONCE_OTHER, SCONCE_TOODEEP, SCONCE_NILGLOBAL, SCONCE_MISUSEDLOCAL, SCONCE_NILFIELD };

/* Lives in global_State. vm/mod.rs has the same layout, as far as `functions`. */
typedef struct SconceState {
  volatile int interrupted; /* what Lua code is to do at its next jump or call: see SCONCE_STOP */
  unsigned int serial;      /* the last number given to an object */
  lua_State *caller;        /* the thread whose call of the engine is running, or NULL while Lua code runs */
  const void *runtime;      /* the engine's Runtime, or NULL once that has gone */
  lua_State *references;    /* the thread on whose stack mlua keeps the values that Rust holds */
  int cause;                /* of the error that was raised last */
  int nextcause;            /* of the one that is about to be */
  int variablecause;        /* what a type error about the variable that Lua last described would be */
  char variable[64];        /* its name */
  int memoryline;           /* where memory last ran out */
  int memorydepth;          /* how many calls were running then */
  char memoryfile[256];
  lua_CFunction functions[256]; /* the C functions that have a number, in its order */
  int reloadable;           /* 1 while source is being compiled to be reloaded */
  int loading;              /* how many such files are running */
  int mark;                 /* what a call adds to its function's `ran`, besides SCONCE_RAN */
  struct Table *lineages;   /* see traces.c; NULL until such source has been compiled, as is `lost` */
  struct UpVal *lost;       /* takes the place of a spare upvalue that the collector has let go */
  int isfullcollection, holdsspares, sparesareweak;
  int countslines;          /* whether coverage is being measured */
} SconceState;

/* The bits of `interrupted`, as in watchdog.rs: raise an error; give a tool a sample; and a number that is not 0 while a
** tool watches lines, and is another whenever it watches others. */
enum { SCONCE_STOP = 1, SCONCE_SAMPLE = 2 | 4, SCONCE_ROUNDSHIFT = 3 };

enum { SCONCE_RAN = 1, SCONCE_RANLOADING = 2, SCONCE_RANPLAYING = 4 };

/* What a function does to leave traces. tools/heap/code.rs has the same numbers. */
enum { SCONCE_PLAIN, SCONCE_MAYINITIALISE, SCONCE_INITIALISES, SCONCE_RETURNSOBJECT, SCONCE_FILE };

/* Lives in Proto. */
typedef struct SconceTraces {
  unsigned int stamp;    /* what it adds to the lineage of the table that it sets up */
  unsigned char role;
  unsigned char subject; /* the local that holds that table, if it returns it */
  unsigned char ran;
  unsigned int round, tag; /* when a tool last said whether it watches the function's lines, and what it said */
} SconceTraces;

#if defined(__EMSCRIPTEN__)
/* No other thread can set the flag, so Lua gives the host a turn after so many jumps and calls. */
extern int sconce_fuel;
int sconce_refuel(void);
#define sconce_interrupted(L) \
  ((void)(luai_unlikely(--sconce_fuel < 0) && (sconce_fuel = sconce_refuel())), G(L)->sconce.interrupted)
#else
#define sconce_interrupted(L) (G(L)->sconce.interrupted)
#endif

/* Zero means that an object has no number yet, so the count skips it when it wraps. Numbers need not be unique. */
#define sconce_nextserial(s) (++(s)->serial != 0 ? (s)->serial : ++(s)->serial)
#define sconce_number(g, o) ((o)->hash != 0 ? (o)->hash : ((o)->hash = sconce_nextserial(&(g)->sconce)))

/* At each call of a Lua closure, and at each return from one that may have upvalues to close. */
#define sconce_enter(L, cl, func) \
  (lua_assert((cl)->nupvalues == (cl)->p->sizeupvalues), (cl)->p->traces.ran |= SCONCE_RAN | G(L)->sconce.mark, \
   (cl)->p->traces.role != SCONCE_PLAIN ? sconce_entered(L, func) : (void)0)
#define sconce_leave(L, cl) ((cl)->p->traces.role >= SCONCE_RETURNSOBJECT ? sconce_leaving(L) : (void)0)

#if defined(__EMSCRIPTEN__)
/* No tool looks at a script in a browser. */
#define sconce_return(L, cl, trap) ((void)0)
#define sconce_isattended(L, pc) 0
#else
/* Once a Lua function has returned: its caller may be watched. */
#define sconce_return(L, cl, trap) \
  (luai_unlikely(G(L)->sconce.interrupted) ? (sconce_returned(L, (cl)->p), (void)((trap) = 1)) : (void)0)
#define sconce_isattended(L, pc) (G(L)->sconce.interrupted && sconce_attend(L, pc))
#endif

#define sconce_isweakspare(g, cl, i) \
  ((g)->sconce.sparesareweak && (cl)->p != NULL && (i) < (cl)->p->inherited && (cl)->p->upvalues[i].spare)

/* What a dead key leaves in its node's unused value, to be known by later. */
#define sconce_keymark(o) ((lua_Integer)(o)->tt << 32 | (o)->hash)

SconceState *sconce_state(lua_State *L);
const void *sconce_identity(lua_State *L, int index);
int sconce_functionnumber(lua_State *L, lua_CFunction function);
void sconce_pushcells(lua_State *L, const int *pairs, int count);
void sconce_describe(lua_State *L, const char *kind, const char *name);
void sconce_samecause(lua_State *L);
void sconce_poll(lua_State *L);
void sconce_noteoutofmemory(lua_State *L);
struct CallInfo;
void sconce_unwind(lua_State *L, struct CallInfo *catcher);
int sconce_adoptreferences(lua_State *L);
int sconce_countreferences(lua_State *L);
void sconce_overwrite(lua_State *L, void (*write)(const void *), const void *data);
void sconce_countlines(lua_State *L);
void sconce_clearhook(lua_State *L);
int sconce_undodebug(lua_State *L);
const void *sconce_listlines(lua_State *L);

/* traces.c */
struct global_State;
struct GCObject;
struct Proto;
union StackValue;
unsigned int sconce_descend(lua_State *L, unsigned int lineage, unsigned int stamp);
void sconce_entered(lua_State *L, union StackValue *func);
void sconce_leaving(lua_State *L);
int sconce_countused(const struct Proto *p);
void sconce_weighspares(struct global_State *g);
void sconce_settlespares(struct global_State *g, void (*mark)(struct global_State *, struct GCObject *));

/* probe.c */
int sconce_attend(lua_State *L, const unsigned int *pc);
void sconce_returned(lua_State *L, const struct Proto *p);

/* portable.c, in place of what C libraries do in different ways. */
int sconce_formatfloat(char *buffer, size_t size, const char *format, double number);
int sconce_formatpointer(char *buffer, size_t size, const char *format, const void *pointer);
double sconce_onenan(double number);
#undef lua_number2str
#undef lua_number2strx
#undef lua_pointer2str
#define lua_number2str(buffer, size, n) sconce_formatfloat(buffer, size, LUA_NUMBER_FMT, n)
#define lua_number2strx(L, buffer, size, format, n) ((void)L, sconce_formatfloat(buffer, size, format, n))
#define lua_pointer2str(buffer, size, p) sconce_formatpointer(buffer, size, "%p", p)

#if defined(loslib_c)
struct tm *sconce_gmtime(const time_t *time, struct tm *date);
size_t sconce_strftime(char *buffer, size_t size, const char *conversion, const struct tm *date);
#define l_gmtime sconce_gmtime
#define strftime sconce_strftime
#if defined(_WIN32)
#define l_localtime(time, date) ((void)(date), localtime(time)) /* whose result is the thread's own */
#else
#define l_localtime localtime_r
#endif
/* dates.lua works the time out, and has Lua only check the fields. */
#define mktime(date) 0
#endif

/* Written in Rust. */
void sconce_coroutinefailed(lua_State *L, lua_State *coroutine);
void sconce_unwound(lua_State *L, void *block, size_t length);
void sconce_linehascode(int line);
void sconce_lineran(const void *chunkname, int line);

/* The C library's results vary with the CPU and the system; the libm crate's do not. */
#if defined(lmathlib_c) || defined(lvm_c) || defined(lobject_c)
double sconce_sin(double), sconce_cos(double), sconce_tan(double);
double sconce_asin(double), sconce_acos(double), sconce_atan2(double, double);
double sconce_sinh(double), sconce_cosh(double), sconce_tanh(double);
double sconce_exp(double), sconce_pow(double, double);
double sconce_log(double), sconce_log2(double), sconce_log10(double);
#define sin sconce_sin
#define cos sconce_cos
#define tan sconce_tan
#define asin sconce_asin
#define acos sconce_acos
#define atan2 sconce_atan2
#define sinh sconce_sinh
#define cosh sconce_cosh
#define tanh sconce_tanh
#define exp sconce_exp
#define pow sconce_pow
#define log sconce_log
#define log2 sconce_log2
#define log10 sconce_log10
#endif

#endif
