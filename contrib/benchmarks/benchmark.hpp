// What the contestants of the benchmark share.
#pragma once

#include <array>
#include <functional>
#include <kola/gallery/gallery.hpp>
#include <kola/kola.hpp>
#include <string>
#include <vector>

namespace kola::benchmark {

template <class T>
View<T> upload(const std::string& label, const std::vector<T>& items) {
  View<T> view(label, items.size());
  Kokkos::deep_copy(view,
                    Kokkos::View<const T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>(items.data(), items.size()));
  return view;
}

/// A problem as CSR arrays on the device, which is where every clock starts.
struct System {
  explicit System(const gallery::Problem& problem);

  SparseMatrix<double> wrap(const Context& context = {}) const {
    return SparseMatrix<double>::wrap(rows, rows, offsets, columns, values, Triangle::general, context);
  }

  Index rows;
  bool symmetric;
  View<Offset> offsets;
  View<Index> columns;
  View<double> values;
  Vector<double> rhs;
};

/// Computes y = A x.
struct Multiplier {
  std::string name;
  std::function<std::function<void()>(const System&, const Vector<double>& x, Vector<double>& y)> prepare;
};

struct Outcome {
  double setup_seconds = 0;
  double solve_seconds = 0;
  int iterations = 0;
  std::size_t peak_bytes = 0;  ///< Beside the System's arrays and x.
};

/// Sets up, and solves from x = 0 to a relative residual of 1e-8.
struct Contestant {
  std::string name;
  std::function<Outcome(const System&, Vector<double>& x)> solve;
};

/// Waits for the device before and after `work`.
double seconds_of(const std::function<void()>& work);

/// ‖b − A x‖² and ‖b‖² over the problem's rows, by a plain loop on the host that shares no code with any contestant.
std::array<double, 2> squared_norms(const gallery::Problem& problem, const std::vector<double>& x,
                                    const std::vector<double>& b);

Multiplier kokkos_kernels_multiplier();

/// Only in builds with cuSPARSE.
Multiplier cusparse_multiplier();
std::vector<Contestant> cusparse_contestants();

/// Runs `work`, then prints the time under each kernel label. Every kernel is fenced, so short ones read long.
void profile(const std::function<void()>& work);

/// Prints speed-ups on 1, 2, 4, … of all ranks, then what an iteration sends. Collective. Only in builds with MPI.
void measure_scaling(const Communicator& world, const std::string& problem, const Options& options);

}  // namespace kola::benchmark
