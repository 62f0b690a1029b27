//! The edits that `compile.rs` makes to Lua's sources. `sconce.h` declares what they call.

/// Each edit is a file, text that occurs once in it, and its replacement, in which `$0` is that text.
pub const EDITS: &[(&str, &str, &str)] = &[
    // Objects hash by a serial number, given when they are first used as a key, and not by their address.
    // The number takes the place in the header that a string's hash has.
    ("lobject.h", "struct GCObject *next; lu_byte tt;", "struct GCObject *next; unsigned int hash; lu_byte tt;"),
    ("lobject.h", "  unsigned int hash;\n", ""),
    ("lgc.c", "  o->tt = tt;\n", "$0  o->hash = 0;\n"),
    ("lstate.h", "  void *ud_warn; ", "  SconceState sconce;\n$0"),
    ("lstate.c", "  g->ud_warn = NULL;\n", "$0  memset(&g->sconce, 0, sizeof(g->sconce));\n  L->hash = 0;\n"),
    ("ltable.c", "      return hashpointer(t, o);", "      return hashmod(t, o->hash);"),
    ("ltable.c", "      return hashpointer(t, f);", "      return hashmod(t, ((void)f, 0));"),
    // The compiler's stand-in key for nil would take a number each time that a chunk is compiled.
    ("lcode.c", "  sethvalue(fs->ls->L, &k, fs->ls->h);", "  setpvalue(&k, fs->ls->h);"),
    ("lauxlib.c", "lua_topointer(L, idx)", "sconce_identity(L, idx)"),
    ("lstrlib.c", "lua_topointer(L, arg)", "sconce_identity(L, arg)"),
    ("lauxlib.c", "      lua_pushcclosure(L, l->func, nup);", "      sconce_functionnumber(L, l->func);\n$0"),
    // Every system has the Lua of 64-bit Linux. portable.c has the rest of this.
    ("luaconf.h", "#define LUA_USE_WINDOWS ", "#undef LUA_USE_WINDOWS "),
    ("lstrlib.c", "l_sprintf(buff, maxitem, form, (LUAI_UACNUMBER)n)", "sconce_formatfloat(buff, maxitem, form, n)"),
    ("lstrlib.c", "l_sprintf(buff, maxitem, form, p)", "sconce_formatpointer(buff, maxitem, form, p)"),
    ("lstrlib.c", "sizeof(long); return Kint;", "8; return Kint;"),
    ("lstrlib.c", "sizeof(long); return Kuint;", "8; return Kuint;"),
    ("lstrlib.c", "sizeof(size_t); return Kuint;", "8; return Kuint;"),
    ("lstrlib.c", "getnumlimit(h, fmt, sizeof(size_t))", "getnumlimit(h, fmt, 8)"),
    ("lstrlib.c", "size_t len = (size_t)unpackint(", "lua_Unsigned len = (lua_Unsigned)unpackint("),
    ("lstrlib.c", "static int str_pack (", "#define luaL_checknumber(L, i) sconce_onenan(luaL_checknumber(L, i))\n$0"),
    // A key that is removed and stored again takes its old place, whether or not a collection came between.
    // Otherwise the order of `pairs` would depend on the collector's timing.
    (
        "lgc.c",
        "  if (keyiscollectable(n))\n    setdeadkey(n);",
        "  if (keyiscollectable(n))\n    val_(gval(n)).i = sconce_keymark(gckey(n)), setdeadkey(n);",
    ),
    (
        "ltable.c",
        "  mp = mainpositionTV(t, key);\n  if (!isempty(gval(mp)) ||",
        "  if (iscollectable(key) && !ttisstring(key))
    sconce_number(G(L), gcvalue(key));
  mp = mainpositionTV(t, key);
  if (iscollectable(key)) {
    Node *n = mp;
    for (;; n += gnext(n)) {
      if (keyisdead(n) && val_(gval(n)).i == sconce_keymark(gcvalue(key))) { mp = n; break; }
      if (gnext(n) == 0) break;
    }
  }
  if (!isempty(gval(mp)) ||",
    ),
    // Another thread can interrupt any coroutine, finaliser or pattern match by setting one flag.
    ("lvm.c", "(trap = ci->u.l.trap)", "(trap = ci->u.l.trap | sconce_interrupted(L))"),
    ("lvm.c", " startfunc:\n  trap = L->hookmask", "$0 | sconce_interrupted(L)"),
    (
        "ldebug.c",
        "  int counthook;\n",
        "$0  if (G(L)->sconce.interrupted & SCONCE_STOP) {
    ci->u.l.savedpc = pc + 1;
    if (L->top.p < ci->top.p) L->top.p = ci->top.p;
    luaG_runerror(L, \"interrupted\");
  }\n",
    ),
    // By the same flag a tool takes samples and watches lines. probe.c has the rest of this.
    (
        "ldebug.c",
        "/* no hooks? */\n    ci->u.l.trap = 0;",
        "\n    if (sconce_isattended(L, pc)) return ci->u.l.trap = 1;\n    ci->u.l.trap = 0;",
    ),
    ("lvm.c", "       ret:  /* return from a Lua function */\n", "$0        sconce_return(L, cl, trap);\n"),
    ("lstrlib.c", "  if (l_unlikely(ms->matchdepth-- == 0))\n", "  sconce_poll(ms->L);\n$0"),
    ("ltablib.c", "static int tmove (", "#define lua_geti(L, t, i) (sconce_poll(L), lua_geti(L, t, i))\n$0"),
    // Lua calls no message handler when memory runs out, and none inside a coroutine, so note the place here.
    ("lmem.h", "luaD_throw(L, LUA_ERRMEM)", "(sconce_noteoutofmemory(L), $0)"),
    ("lauxlib.c", "    lua_pushliteral(L, \"not enough memory\");", "    sconce_noteoutofmemory(L);\n$0"),
    ("lapi.c", "    luaM_error(L);", "    luaD_throw(L, LUA_ERRMEM);"),
    ("lvm.c", "        t = luaH_new(L); ", "        savepc(L);\n$0"),
    (
        "lcorolib.c",
        "    lua_xmove(co, L, 1);  /* move error message */\n    return -1;",
        "    sconce_coroutinefailed(L, co);\n$0",
    ),
    // The engine is told why an error was raised, so that it need not read the message.
    (
        "ldebug.c",
        "l_noret luaG_errormsg (lua_State *L) {\n",
        "$0  G(L)->sconce.cause = G(L)->sconce.nextcause;\n  G(L)->sconce.nextcause = SCONCE_OTHER;\n",
    ),
    ("ldo.c", "luaG_runerror(L, \"stack overflow\")", "(G(L)->sconce.nextcause = SCONCE_TOODEEP, $0)"),
    ("lstate.c", "luaG_runerror(L, \"C stack overflow\")", "(G(L)->sconce.nextcause = SCONCE_TOODEEP, $0)"),
    ("ldo.c", "  L->top.p -= narg;  /* remove args", "  G(L)->sconce.cause = SCONCE_OTHER;\n$0"),
    (
        "ldo.c",
        "return resume_error(L, \"C stack overflow\", nargs);",
        "return resume_error(L, \"C stack overflow\", nargs), G(L)->sconce.cause = SCONCE_TOODEEP, LUA_ERRRUN;",
    ),
    ("lcorolib.c", "    return lua_error(L);", "    sconce_samecause(L);\n$0"),
    ("ldebug.c", "  if (kind == NULL)\n    return \"\";", "  sconce_describe(L, kind, name);\n$0"),
    (
        "ldebug.c",
        "  luaG_runerror(L, \"attempt to %s a %s value%s\"",
        "  if (ttisnil(o) || G(L)->sconce.variablecause == SCONCE_MISUSEDLOCAL)
    G(L)->sconce.nextcause = G(L)->sconce.variablecause;\n$0",
    ),
    // Source that is nested too deeply is a syntax error, with its line.
    (
        "lparser.c",
        "#define enterlevel(ls)\tluaE_incCstack(ls->L)",
        "#define enterlevel(ls) (getCcalls(ls->L) + 1 == LUAI_MAXCCALLS \\
  ? luaX_syntaxerror(ls, \"brackets or blocks are nested too deeply\") : luaE_incCstack(ls->L))",
    ),
    // `load` returns its errors, so they are no business of the message handler further out.
    ("ldo.c", "f_parser, &p, savestack(L, L->top.p), L->errfunc)", "f_parser, &p, savestack(L, L->top.p), 0)"),
    // No script may load compiled code, which Lua does not check.
    ("lbaselib.c", "luaL_optstring(L, 3, \"bt\")", "strchr($0, 't') ? \"t\" : \"\""),
    // `debug` reaches only what is the game's own. guarded.h has the rest of this.
    ("ldblib.c", "#include \"lualib.h\"\n", "$0#include \"guarded.h\"\n"),
    (
        "ldblib.c",
        "  if (lua_rawget(L, -2) == LUA_TFUNCTION) {",
        "  if (lua_rawget(L, -2) == LUA_TFUNCTION && mayhook(ar)) {",
    ),
    (
        "ldblib.c",
        "  if (strchr(options, 'f'))\n    treatstackoption(L, L1, \"func\");\n",
        "$0  if (strchr(options, 'f') && options[0] != '>')\n    hidefunction(L, &ar);\n",
    ),
    // Code that is compiled to be reloaded leaves traces of its run. traces.c has the rest of this.
    ("lobject.h", "  lu_byte is_vararg;\n", "$0  lu_byte inherited;\n  SconceTraces traces;\n"),
    ("lfunc.c", "  f->is_vararg = 0;\n", "$0  f->inherited = 0;\n  f->traces = (SconceTraces){0};\n"),
    (
        "ldo.c",
        "      checkstackGCp(L, fsize - delta, func);\n",
        "$0      sconce_enter(L, clLvalue(s2v(func)), func);\n",
    ),
    ("ldo.c", "      checkstackGCp(L, fsize, func);\n", "$0      sconce_enter(L, clLvalue(s2v(func)), func);\n"),
    ("lvm.c", "          luaF_closeupval(L, base);  /* close upvalues from", "          sconce_leave(L, cl);\n$0"),
    ("lvm.c", "          luaF_close(L, base, CLOSEKTOP, 1);", "          sconce_leave(L, cl);\n$0"),
    ("lobject.h", "  TValue *array;  /* array part */", "  unsigned int lineage;\n$0"),
    ("ltable.c", "  t->metatable = NULL;\n", "$0  t->lineage = 0;\n"),
    ("lvm.c", "        lua_assert((!TESTARG_k(i)) == (GETARG_Ax(*pc) == 0));\n", ""),
    ("lvm.c", "        sethvalue2s(L, ra, t);\n", "$0        t->lineage = TESTARG_k(i) ? 0 : GETARG_Ax(pc[-1]);\n"),
    // Its closures capture variables that an edit may come to use. spares.h has the rest of this.
    ("lobject.h", "  lu_byte kind;  /* kind of corresponding variable */\n", "$0  lu_byte spare, rank;\n"),
    (
        "lundump.c",
        "    f->upvalues[i].kind = loadByte(S);\n",
        "$0    f->upvalues[i].spare = 0;\n    f->upvalues[i].rank = cast_byte(i + 1);\n",
    ),
    (
        "lparser.c",
        "  return &f->upvalues[fs->nups++];",
        "  f->upvalues[fs->nups].spare = f->upvalues[fs->nups].rank = 0;\n$0",
    ),
    ("lparser.c", "static void singlevaraux (", "#include \"spares.h\"\n$0"),
    ("lparser.c", "      init_exp(var, VUPVAL, idx);", "      usespare(fs, idx);\n$0"),
    ("lparser.c", "  open_func(ls, &new_fs, &bl);\n", "$0  addspares(&new_fs);\n"),
    ("lparser.c", "  luaX_next(ls);  /* read first token */", "  addfilecell(fs);\n$0"),
    ("lparser.c", "luaF_newLclosure(L, 1);", "luaF_newLclosure(L, 1 + G(L)->sconce.reloadable);"),
    ("lparser.c", "funcstate.nups == 1 &&", "funcstate.nups == cl->nupvalues &&"),
    ("lparser.c", "  if (nvars == nexps &&  /* no adjustments? */\n", "$0      !G(ls->L)->sconce.reloadable &&\n"),
    ("ldebug.c", "0 : f->c.nupvalues;", "0 : LuaClosure(f) ? sconce_countused(f->l.p) : f->c.nupvalues;"),
    ("lgc.c", "    markobjectN(g, uv);  /* mark upvalue */", "    if (!sconce_isweakspare(g, cl, i))\n  $0"),
    ("lgc.c", "static void restartcollection (global_State *g) {\n", "$0  sconce_weighspares(g);\n"),
    ("lgc.c", "  /* remove dead objects from weak tables */\n", "  sconce_settlespares(g, reallymarkobject);\n$0"),
    ("lgc.c", "  g->gcemergency = isemergency;  /* set flag */\n", "$0  g->sconce.isfullcollection = 1;\n"),
    ("lgc.c", "    fullgen(L, g);\n  g->gcemergency = 0;\n", "$0  g->sconce.isfullcollection = 0;\n"),
    // Lua relies on a closure having exactly its function's upvalues. A reload can leave it with fewer than it was made
    // for, so its size is kept apart from their number.
    (
        "lobject.h",
        "  ClosureHeader;\n  struct Proto *p;",
        "  CommonHeader; lu_byte nupvalues, room; GCObject *gclist;\n  struct Proto *p;",
    ),
    ("lfunc.c", "  c->p = NULL;\n", "$0  c->room = cast_byte(nupvals);\n"),
    ("lgc.c", "sizeLclosure(cl->nupvalues)", "sizeLclosure(cl->room)"),
    // A script's finaliser may call the engine, so one that falls due inside an engine call waits for the next cycle.
    (
        "lgc.c",
        "  if (!notm(tm)) {  /* is there a finalizer? */",
        "  if (!notm(tm) && !ttislcf(tm) && g->sconce.caller != NULL)
    luaC_checkfinalizer(L, gcvalue(&v), ttistable(&v) ? hvalue(&v)->metatable : uvalue(&v)->metatable);
  else$0",
    ),
    // The stack of the values that Rust holds is no part of the heap, so neither its size nor its order may reach the
    // collector. It is marked only in the last step of a cycle, where order changes nothing.
    (
        "ldo.c",
        "  newstack = luaM_reallocvector(",
        "  if (L == G(L)->sconce.references)
    newstack = realloc(L->stack.p, (newsize + EXTRA_STACK) * sizeof(StackValue));
  else$0",
    ),
    ("lstate.c", "  luaM_freearray(L, L->stack.p,", "  if (L == G(L)->sconce.references) free(L->stack.p);\n  else$0"),
    (
        "lgc.c",
        "  if (o == NULL)\n    return 1;  /* stack not",
        "  if (th == g->sconce.references) {
    for (; g->gcstate == GCSatomic && o < th->top.p; o++)
      markvalue(g, s2v(o));
    return 1;
  }\n$0",
    ),
    // The engine's objects hear when an error ends the calls that held them.
    ("ldo.c", "/* an error occurred? */\n    L->ci = old_ci;\n", "\n    sconce_unwind(L, old_ci);\n$0"),
    ("ldo.c", "    L->ci = ci;  /* go down", "    sconce_unwind(L, ci);\n$0"),
    (
        "ldo.c",
        "    L->status = cast_byte(status);  /* mark thread as 'dead' */",
        "    sconce_unwind(L, &L->base_ci);\n$0",
    ),
];
