// One report for a solve that takes several attempts.
#pragma once

#include <kola/krylov/control.hpp>
#include <kola/krylov/report.hpp>

#include "base/deadline.hpp"

namespace kola::detail {

/// Continues the report of failed attempts, which may be an empty one, with that of the next.
void append(Report& whole, Report next);

/// Whether an attempt has run, and no other may follow it.
bool is_final(const Report& whole, const Control& control);

/// For the attempt after those of `whole`. It refers to the caller's control.
Control control_for_rest(const Control& callers, const Report& whole, const Deadline& deadline);

/// For a failed attempt whose successor the time limit has cut off.
void mark_out_of_time(Report& report);

/// The tenfold gains of a residual that ends at `reached`, from 0 to the 16 that `double` allows.
double decades_between(double start, double reached);

}  // namespace kola::detail
