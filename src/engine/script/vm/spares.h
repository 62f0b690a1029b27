/* A part of Lua's parser, for source that is compiled to be reloaded.
**
** A closure can be given new code, but not a variable that has ended. So each one captures more than it uses:
** - first, the cell in which its file's locals will be listed when the file has run (see traces.c);
** - then every other local that it can see. Until its code uses one, that upvalue is a spare.
** `inherited` counts both kinds. `rank` is the number that plain Lua would give an upvalue, or 0 if it would have none. */

/* Leaves the rest of Lua's 255 for the upvalues that a function uses. */
#define MAXSPARES 48

static void rank(FuncState *fs, int index) {
  Upvaldesc *upvalues = fs->f->upvalues;
  int i, count = 0;
  if (upvalues[index].rank != 0)
    return;
  for (i = 0; i < fs->nups; i++)
    count += upvalues[i].rank != 0;
  upvalues[index].rank = cast_byte(count + 1);
}

static void addfilecell(FuncState *fs) {
  Upvaldesc *cell;
  rank(fs, 0);
  if (!G(fs->ls->L)->sconce.reloadable)
    return;
  cell = allocupvalue(fs);
  cell->instack = cell->idx = 0;
  cell->kind = VDKREG;
  cell->name = luaX_newstring(fs->ls, "(file)", 6);
  luaC_objbarrier(fs->ls->L, fs->f, cell->name);
  fs->needclose = 1;
}

static void inherit(FuncState *fs, int index, int spare) {
  expdesc variable;
  init_exp(&variable, VUPVAL, index);
  index = newupvalue(fs, fs->prev->f->upvalues[index].name, &variable);
  fs->f->upvalues[index].spare = cast_byte(spare);
}

/* How many of a function's locals are file-level. */
static int countfilelocals(const FuncState *fs) {
  const BlockCnt *block;
  int count = fs->nactvar;
  for (block = fs->bl; block->previous != NULL; block = block->previous)
    count = block->nactvar;
  return fs->prev == NULL ? count : 0;
}

static void addspares(FuncState *fs) {
  FuncState *maker = fs->prev;
  int i, first = countfilelocals(maker);
  if (!G(fs->ls->L)->sconce.reloadable)
    return;
  inherit(fs, maker->prev == NULL ? 1 : 0, 0);
  for (i = maker->nactvar - 1; i >= first && fs->nups <= MAXSPARES; i--) {
    TString *name = getlocalvardesc(maker, i)->vd.name;
    if (getstr(name)[0] != '(' && searchupvalue(fs, name) < 0) {
      expdesc variable;
      init_var(maker, &variable, i);
      markupval(maker, i);
      newupvalue(fs, name, &variable);
      fs->f->upvalues[fs->nups - 1].spare = 1;
    }
  }
  for (i = 1; i < maker->f->inherited && fs->nups <= MAXSPARES; i++)
    if (searchupvalue(fs, maker->f->upvalues[i].name) < 0)
      inherit(fs, i, 1);
  fs->f->inherited = fs->nups;
}

/* An upvalue that is used is no spare, here or in the functions that it comes through. */
static void usespare(FuncState *fs, int index) {
  for (; rank(fs, index), fs->f->upvalues[index].spare; fs = fs->prev) {
    Upvaldesc *upvalue = &fs->f->upvalues[index];
    upvalue->spare = 0;
    if (upvalue->instack)
      return;
    index = upvalue->idx;
  }
}
