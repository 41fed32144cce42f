// What the manual's C takes for granted.
#pragma once

#include <kola/interop/c.h>

#include <cstdio>

namespace manual {

extern kola_context* context;
extern kola_matrix* matrix;
extern kola_solver* solver;
extern void* stream;
extern int n, entries, *offsets, *columns;
extern double *values, *x, *b;

}  // namespace manual
