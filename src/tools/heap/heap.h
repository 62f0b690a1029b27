/* What heap.c and objects.c share. */

#define foreachobject(L, list, o) \
  for (o = G(L)->list; o != NULL; o = o->next) \
    if (!isdead(G(L), o))

/* Replaces each object that `successors` has by address, or without that table each closure whose `p` has been pointed
** at a larger copy. Allocates nothing. */
void sconce_heap_forward(lua_State *L, struct Table *successors);
